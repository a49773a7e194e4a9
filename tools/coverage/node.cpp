// Reads what Node writes to NODE_V8_COVERAGE. V8 counts ranges of text. As in c8, a line gets the
// count of the innermost range that holds all of it.
#include <utf8.h>

#include <boost/algorithm/hex.hpp>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "tools/coverage/folders.hpp"
#include "tools/coverage/readers.hpp"

namespace tspec::coverage {
namespace {

// Empty unless it is a file's URL.
std::string path_of_url(std::string_view url) {
  constexpr std::string_view kScheme = "file://";
  if (!url.starts_with(kScheme)) return "";
  url = url.substr(0, url.find_first_of("?#")).substr(kScheme.size());
  const std::vector<std::string_view> parts = split(url, "%");
  std::string path(parts[0]);
  for (const std::string_view part : std::span(parts).subspan(1)) {
    path += boost::algorithm::unhex(std::string(part.substr(0, 2)));
    path += part.substr(2);
  }
  return path;
}

// Offsets are V8's, in UTF-16 units.
class ScriptLines {
 public:
  explicit ScriptLines(std::string_view bytes) {
    const std::u16string text = utf8::utf8to16(utf8::replace_invalid(std::string(bytes)));
    length_ = text.size();
    has_byte_order_mark_ = text.starts_with(u'\uFEFF');
    const std::size_t last = text.find_last_not_of(u" \t\r\n") + 1;
    for (std::size_t begin = 0; begin < last;) {
      const std::size_t end = std::min(text.find(u'\n', begin), last);
      lines_.push_back({begin, end - (end > begin && text[end - 1] == u'\r' ? 1 : 0)});
      begin = end + 1;
    }
  }

  // Nothing if V8 ran another text than the file's.
  std::optional<LineCounts> counts(const nlohmann::json& functions) const {
    const std::optional<std::size_t> skipped = skipped_units(functions);
    if (!skipped) return std::nullopt;
    std::vector<std::uint64_t> by_index(lines_.size());
    // Outer ranges come first.
    for (const auto& function : functions) {
      for (const auto& range : function.at("ranges")) {
        const std::size_t begin = range.at("startOffset");
        const std::size_t end = range.at("endOffset").get<std::size_t>() + *skipped;
        auto line =
            std::ranges::lower_bound(lines_, begin == 0 ? 0 : begin + *skipped, {}, &Line::begin);
        for (; line != lines_.end() && line->end <= end; ++line)
          by_index[line - lines_.begin()] = range.at("count");
      }
    }
    LineCounts by_number;
    for (std::size_t i = 0; i < by_index.size(); ++i) by_number[i + 1] = by_index[i];
    return by_number;
  }

 private:
  struct Line {
    std::size_t begin;
    std::size_t end;  // without the line break
  };

  // Node drops the byte order mark of a module. The first function spans the whole script, but a
  // process that reports twice leaves it out the second time.
  std::optional<std::size_t> skipped_units(const nlohmann::json& functions) const {
    if (functions.empty() || functions[0].at("functionName") != "") return 0;
    const auto& whole = functions[0].at("ranges").at(0);
    if (whole.at("startOffset") != 0 || whole.at("endOffset") == length_) return 0;
    if (has_byte_order_mark_ && whole.at("endOffset") == length_ - 1) return 1;
    return std::nullopt;
  }

  std::vector<Line> lines_;
  std::size_t length_ = 0;
  bool has_byte_order_mark_ = false;
};

}  // namespace

void read_node_counts(const Layout& layout, ProjectCounts& project) {
  std::map<std::string, ScriptLines> scripts;
  const auto add_script = [&](const nlohmann::json& script) {
    const auto source = project.source_of(path_of_url(script.at("url").get<std::string>()));
    if (!source) return;
    const ScriptLines& lines = scripts.try_emplace(*source, project.text_of(*source)).first->second;
    if (const auto counts = lines.counts(script.at("functions"))) {
      project.add(*source, *counts);
    } else {
      project.leave_unmeasured(*source, "Node ran it transformed, or it has changed since");
    }
  };
  bool is_any_lost = !files_in(layout.node, ".started").empty();
  for (const std::filesystem::path& file : files_in(layout.node, ".json")) {
    if (interrupting_signal() != 0) return;
    try {
      const auto report = nlohmann::json::parse(read_file(file, SIZE_MAX));
      std::ranges::for_each(report.at("result"), add_script);
    } catch (const std::exception&) {
      is_any_lost = true;
    }
  }
  if (is_any_lost && (!scripts.empty() || project.uses(Language::JavaScript)))
    project.warn("a Node process was killed or crashed before it saved its counts");
}

}  // namespace tspec::coverage
