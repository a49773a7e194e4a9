// Puts {{placeholders}} into a new snapshot, for what varies between runs, checkouts and rows.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/strings.hpp"
#include "runtime/attempt/snapshots.hpp"
#include "runtime/matching/diff.hpp"
#include "runtime/matching/text.hpp"

namespace tspec::steps {
namespace {

bool is_name_character(unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; }

// Port 4000 is not in 140000, nor the root /src in /srcs or lib/src. But /a/b is in -I/a/b.
bool stands_at(std::string_view value, bool is_unique, std::string_view text, std::size_t at) {
  if (text[at] != value[0] || !text.substr(at).starts_with(value)) return false;
  const std::size_t end = at + value.size();
  const unsigned char before = at == 0 ? ' ' : text[at - 1];
  const unsigned char after = end == text.size() ? ' ' : text[end];
  if (is_unique) return true;
  if (!value.starts_with('/')) return !std::isdigit(before) && !std::isdigit(after);
  return !is_name_character(after) && (value.rfind('/') > 0 || !is_name_character(before));
}

// What has become of a line of the old text.
struct Successor {
  std::size_t old_begin;
  ByteRange now;  // the same line, or all that took the place of it and its changed neighbours
  bool is_unchanged;
};

std::vector<Successor> successors(std::string_view old, std::string_view output) {
  const auto old_lines = split(old, "\n");
  const auto lines = split(output, "\n");
  std::vector<Successor> found;
  std::size_t line = 0;
  std::size_t change = 0;  // the first of `found` in the current change
  const auto offset = [&] {
    return line < lines.size() ? static_cast<std::size_t>(lines[line].data() - output.data())
                               : output.size();
  };
  for (const char sign : matching::edit_script(old_lines, lines).signs + ' ') {
    if (sign == ' ') {
      for (; change < found.size(); ++change) found[change].now.end = offset();
      ++change;
    }
    if (sign != '+' && found.size() < old_lines.size()) {
      found.push_back({static_cast<std::size_t>(old_lines[found.size()].data() - old.data()),
                       {offset(), output.size()},
                       sign == ' '});
    }
    line += sign == '-' ? 0 : 1;
  }
  return found;
}

bool varies_by_row(const Template& text) {
  return std::ranges::any_of(text.pieces, [](const Piece& piece) {
    return piece.value && piece.value->stage >= kFirstDimension && piece.value->stage <= kExpanded;
  });
}

bool is_constant(const Template& text) {
  return std::ranges::none_of(text.pieces, [](const Piece& piece) { return piece.value; });
}

}  // namespace

void PlaceholderFinder::learn_variables() {
  Execution& execution = execution_;
  variables_ = {{"TMP", execution.folder(), true}};
  const std::string& root = execution.worker().world.root;
  const std::string here(execution.test().procedure->folder);
  if (const std::string home = execution.home(); home.size() > 1 && home != execution.folder())
    variables_.push_back({"HOME", home, home.starts_with(execution.worker().scratch)});
  if (root != "/") variables_.push_back({"ROOT", root});
  if (here.size() > 1 && !(here + "/").starts_with(root + "/"))
    variables_.push_back({"HERE", here});
  if (execution.attempt.has_port())
    variables_.push_back({"PORT", std::to_string(execution.port())});
  for (const auto& [step, address] : execution.attempt.services) {
    const std::string& name = step->service->name;
    if (address.port != 0) variables_.push_back({name + ".port", std::to_string(address.port)});
    if (!address.folder.empty()) variables_.push_back({name + ".tmp", address.folder, true});
  }
  // One folder may be inside another.
  std::ranges::sort(variables_, std::greater(),
                    [](const Variable& variable) { return variable.value.size(); });
}

void PlaceholderFinder::append(std::string_view text, matching::TextWithNames& found) const {
  for (std::size_t at = 0; at < text.size();) {
    const auto variable = std::ranges::find_if(variables_, [&](const Variable& each) {
      return stands_at(each.value, each.is_unique, text, at);
    });
    if (variable == variables_.end()) {
      found.parts.back() += text[at++];
      continue;
    }
    found.names.push_back(variable->name);
    found.parts.emplace_back();
    at += variable->value.size();
  }
}

matching::TextWithNames PlaceholderFinder::find(std::string_view output, const op::Written& old) {
  if (variables_.empty()) learn_variables();
  const std::vector<std::string> values = mapped(old, [&](const op::WrittenPart& part) {
    try {
      return execution_.text(part.text);
    } catch (const EvaluationError&) {
      return std::string();  // a group that was not bound
    }
  });
  const std::vector<Successor> lines =
      old.empty() ? std::vector<Successor>() : successors(join(values, ""), output);
  matching::TextWithNames found;
  std::size_t done = 0;
  std::size_t old_end = 0;
  for (std::size_t i = 0; i < old.size(); ++i) {
    const std::string& value = values[i];
    const std::size_t old_begin = std::exchange(old_end, old_end + value.size());
    if (old[i].name.empty()) continue;
    const Successor& line =
        *std::prev(std::ranges::upper_bound(lines, old_begin, {}, &Successor::old_begin));
    std::size_t at = line.now.begin + (old_begin - line.old_begin);
    if (!line.is_unchanged) {
      at = find_word(output.substr(0, line.now.end + (contains(value, "\n") ? value.size() : 0)),
                     value, std::max(done, line.now.begin));
    }
    if (at != std::string_view::npos && at >= done && output.substr(at).starts_with(value)) {
      append(output.substr(done, at - done), found);
      found.names.push_back(old[i].name);
      found.parts.emplace_back();
      done = at + value.size();
    } else if (varies_by_row(old[i].text)) {
      obstacle = fmt::format("that would lose {{{{{}}}}}; change the row's value", old[i].name);
    } else if (!is_constant(old[i].text) &&
               std::ranges::count(variables_, old[i].name, &Variable::name) == 0) {
      obstacle = fmt::format("that would lose {{{{{}}}}}, which no longer matches", old[i].name);
    }
  }
  append(output.substr(done), found);
  return found;
}

}  // namespace tspec::steps
