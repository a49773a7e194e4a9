#include "tools/mutation/own_compilation.hpp"

#include "tools/mutation/probes.hpp"

namespace tspec::mutation {

namespace {

CauseOfFailure ask_probes(const JobRequest& request, const CandidateTest& test,
                          std::string_view text, std::string_view clean_text, const Source& source,
                          MutantRunner& runner) try {
  using enum CauseOfFailure;
  enum class Run { NotBuilt, NotStarted, Passed, Failed };
  const std::string folder = runner.probe_folder() + "/start";
  if (!Probes::can_name(folder)) return Unknown;
  const auto run_with_probes = [&](std::string_view code) {
    const Probes probes(SourceFile(source.path(), std::string(code)), source.language, std::nullopt,
                        folder, request.source);
    if (probes.instrumented_text() == code) return Run::NotStarted;
    const std::string probed = without_warnings(probes.instrumented_text(), source.language);
    probes.prepare();
    if (runner.install(request.source, probed, request.builds_afresh)) return Run::NotBuilt;
    const bool has_failed = runner.test({&test, 1}).has_value();
    if (probes.take_hits().empty()) return Run::NotStarted;
    return has_failed ? Run::Failed : Run::Passed;
  };
  const Run mutant = run_with_probes(text);
  if (mutant == Run::Passed) return Warning;
  if (mutant == Run::Failed) return Behaviour;
  const bool is_refused = mutant == Run::NotStarted && run_with_probes(clean_text) == Run::Passed;
  return is_refused ? CompilerError : Unknown;
} catch (const Unreadable&) {
  return CauseOfFailure::Unknown;
}

}  // namespace

CauseOfFailure find_cause_of_failure(const JobRequest& request, const CandidateTest& test,
                                     const std::string& text, const Setup& setup,
                                     MutantRunner& runner) {
  using enum CauseOfFailure;
  const Source& source = setup.sources[request.source];
  const std::string_view clean = source.file->text();
  CauseOfFailure cause = ask_probes(request, test, text, clean, source, runner);
  // Only now, since a header may be included where no function can stand.
  if (cause == Unknown) {
    cause = ask_probes(request, test, with_start_up_function(text, source.language),
                       with_start_up_function(clean, source.language), source, runner);
  }
  if (cause != Unknown || runner.install(request.source, clean, request.builds_afresh))
    return cause;
  // A test that does not mind a syntax error only reads the source.
  runner.put(request.source, std::string(clean) + "\n)\n");
  return runner.test({&test, 1}) ? Unknown : Behaviour;
}

}  // namespace tspec::mutation
