#include "tools/mutation/results.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/secrets.hpp"
#include "base/state_folder.hpp"
#include "base/strings.hpp"

namespace tspec::mutation {

using Json = nlohmann::json;

void to_json(Json& json, MutantStatus outcome) { json = name_of(outcome); }

void from_json(const Json& json, MutantStatus& outcome) {
  const auto* name = std::ranges::find(kOutcomeNames, json.get<std::string>());
  if (name == kOutcomeNames.end()) throw std::invalid_argument("an unknown outcome");
  outcome = static_cast<MutantStatus>(name - kOutcomeNames.begin());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, outcome, test, reason, was_repeated)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Invocation, settings, modules, arguments, profile, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CodeDigest, code, comments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout::File, mode, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout, files, outputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileResults, key, inputs, passing, is_unused, unreliable,
                                   verdicts, code, tests, build_inputs, killer_inputs)

namespace {

namespace fs = std::filesystem;

// It stored no version.
constexpr const char* kFirstVersion = "0.2.0";

std::string cache_folder() {
  if (auto folder = user_cache_folder()) return std::move(*folder);
  throw std::runtime_error("set XDG_CACHE_HOME to a folder for the results");
}

// A path that is not UTF-8 is read back as another, so its results count as stale.
std::string as_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

// The file names the variable of a secret, whose value is taken from the environment again.
Invocation with_words_mapped(Invocation invocation, const auto& map) {
  for (auto* words : {&invocation.settings, &invocation.arguments})
    std::ranges::transform(*words, words->begin(), map);
  return invocation;
}

}  // namespace

const Verdict* Results::verdict_of(const Mutant& mutant) const {
  const auto file = files.find(mutant.span.file->name());
  if (file == files.end()) return nullptr;
  const auto verdict = file->second.verdicts.find(mutant.key);
  return verdict == file->second.verdicts.end() ? nullptr : &verdict->second;
}

ResultsFile::ResultsFile(const std::string& root)
    : path_(fmt::format("{}/mutation/{}.jsonl", cache_folder(),
                        Digest().add(root).hex().substr(0, 32))) {}

void ResultsFile::lock() {
  const std::string what =
      "cannot keep results in " + path_ + "; XDG_CACHE_HOME names another place";
  std::error_code told_below;
  const fs::path folder = fs::path(path_).parent_path();
  // It holds what was given to --set.
  if (fs::create_directories(folder, told_below)) fs::permissions(folder, fs::perms::owner_all);
  lock_ = Descriptor(
      checked(open((path_ + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), what));
  // This kind of lock does not pass to the jobs, which may outlive a run that is killed.
  if (lockf(lock_.get(), F_TLOCK, 0) != 0)
    throw std::runtime_error("another `tspec mutate run` is at work on this project");
}

Results ResultsFile::load() const {
  if (!fs::exists(path_)) return {};
  return read_results(path_, read_file(path_, 16 * kMaxFileBytes));
}

// The first line holds all that was known when it was written, and each later one a verdict.
Results read_results(const std::string& path, std::string_view text) {
  const std::vector<std::string_view> lines = split(text, "\n");
  Results results;
  try {
    Json first = Json::parse(lines[0]);
    const int format = first.at("format");
    if (format < kFirstResultsFormat || format > kResultsFormat) {
      throw std::runtime_error(
          fmt::format("{} has format {}, and this tspec reads formats up to {}; `tspec mutate run "
                      "--fresh` replaces it",
                      path, format, kResultsFormat));
    }
    if (format == kFirstResultsFormat) {
      for (Json& file : first.at("files")) {
        file["code"] = file["tests"] = file["killer_inputs"] = Json::object();
        file["build_inputs"] = Json::array();
      }
    }
    results = {with_words_mapped(first.at("invocation"), with_secrets), first.at("files"),
               first.value("version", kFirstVersion), format, first.value("layout", Layout{})};
    if (first.contains("machine")) first.at("machine").get_to(results.machine);
    for (const std::string_view line : std::span(lines).subspan(1)) {
      const Json next = Json::parse(line, nullptr, false);
      if (next.is_discarded()) continue;
      results.files.at(next.at("file")).verdicts[next.at("id")] = next.at("verdict");
    }
  } catch (const std::runtime_error&) {
    throw;
  } catch (const std::exception&) {
    throw std::runtime_error(path + " is damaged; `tspec mutate run --fresh` replaces it");
  }
  return results;
}

void ResultsFile::save(const Results& results) {
  const Invocation invocation = with_words_mapped(results.invocation, without_secrets);
  replace_file(path_, as_line({{"format", kResultsFormat},
                               {"invocation", invocation},
                               {"version", results.version},
                               {"layout", results.layout},
                               {"machine", results.machine},
                               {"files", results.files}}));
  end_ = Descriptor(
      checked(open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), "cannot write " + path_));
}

void ResultsFile::append(const Mutant& mutant, const Verdict& verdict) {
  write_all(end_.get(),
            as_line({{"file", mutant.span.file->name()}, {"id", mutant.key}, {"verdict", verdict}}),
            "cannot write " + path_);
}

}  // namespace tspec::mutation
