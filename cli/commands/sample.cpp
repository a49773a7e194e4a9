// tspec sample
#include "driver/sample.hpp"
#include "base/visible.hpp"
#include "cli/commands/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/stream.hpp"

namespace tspec {
namespace {

int sample(const SampleRequest& request) {
  constexpr std::size_t kBatchBytes = 1 << 16;
  OutputStream& out = standard_output();
  std::string lines;
  const auto failure = draw_samples(request, notices(), [&](const std::string& json) {
    lines += without_ci_markers(json, "\\u0023") + "\n";
    if (lines.size() >= kBatchBytes) out.write(std::exchange(lines, {}));
    return out.failure() == 0;
  });
  out.write(lines);
  if (!failure) return kAllWell;
  standard_error().write(
      render_frame(failure->location, failure->cause, {}, standard_error().palette()));
  notices().error(failure->summary);
  return kTestFailed;
}

}  // namespace

void add_sample(Subcommand top) {
  Subcommand command = top.subcommand("sample", "Print generated values as JSON");
  auto& request = command.make<SampleRequest>();
  command.option("expression", request.expression, "", "A generator, such as 'list(int(0, 9))'")
      .required();
  command.option("paths", request.inputs.paths, "", "Suites whose GENs it may call");
  add_definitions(command, request.inputs);
  command.option("-n", request.count, "N", "How many (default: 10)").not_negative();
  command.option("--seed", request.seed, "N", "Where random numbers start").not_negative();
  command.action([&] { return sample(request); });
}

}  // namespace tspec
