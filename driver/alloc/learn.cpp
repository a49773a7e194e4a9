// tspec alloc ingest and tspec alloc model
#include <fmt/core.h>

#include "base/time.hpp"
#include "driver/alloc/files.hpp"
#include "driver/alloc/settings.hpp"

namespace tspec {
namespace {

using namespace alloc;

Observations only_observations(const std::string& text) {
  Observations observations;
  for_each_document(text, [&](const Json& document) {
    if (!is_observation(document))
      throw BadData("this is no observation, so -o cannot add to the file");
    observations.push_back(read_observation(document));
  });
  put_in_order(observations);
  return observations;
}

Moment read_span(const std::optional<std::string>& written, std::string_view option, Moment usual) {
  if (!written) return usual;
  // A bare number would be seconds, where days are likely meant.
  if (parse_float(*written) > 0)
    throw UserError(fmt::format("{0} {1} needs a unit, as in {0} {1}d", option, *written));
  return std::chrono::ceil<std::chrono::seconds>(read_time(*written, option)).count();
}

}  // namespace

Product alloc_ingest(const ObservationFiles& files, const OutputPath& path, Notices& notices) {
  const OutputFile output(path, "\"at\"");
  std::string text = output.exists() ? read_input(*path) : "";
  const Observations known = output.exists() ? read_data(*path, only_observations) : Observations{};
  const Observations all = load_observations(files, notices);
  // What is there stays as it is, with any fields of the user's own.
  Observations added;
  std::ranges::set_difference(all, known, std::back_inserter(added));
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  return output.write(
      text + observations_text(added),
      fmt::format("{} from {}{}\n", counted(all.size(), "observation"),
                  counted(with_folders_opened(files.paths).size(), "file"),
                  known.empty() ? "" : fmt::format(", {} of them new", added.size())));
}

Product alloc_model(const ModelRequest& request, const OutputPath& path, Notices& notices) {
  const OutputFile output(path, mark_of(kModelKind));
  const Fitting usual;
  const Fitting fitting{read_span(request.half_life, "--half-life", usual.half_life),
                        read_span(request.window, "--window", usual.window),
                        read_span(request.holdout, "--holdout", usual.holdout),
                        request.quantile.value_or(usual.quantile)};
  if (fitting.half_life == 0) throw UserError("--half-life must be more than 0");
  if (fitting.holdout > fitting.window) throw UserError("the holdout must fit into --window");
  const bool is_quantile = fitting.quantile > 0 && fitting.quantile <= 1;
  if (!is_quantile) throw UserError("--quantile takes a number above 0 and up to 1, such as 0.9");

  const Model model = fit(load_joinable(request.observations, notices), fitting);
  return output.write(
      model_text(model),
      fmt::format("{} from {} up to {}; {} held out\n", counted(model.units.size(), "unit"),
                  counted(model.durations, "duration"), format_time(model.fitted_until),
                  model.held_out));
}

}  // namespace tspec
