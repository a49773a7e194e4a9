// The check that compares the output with a text as JSON.
#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/matching/checks.hpp"
#include "runtime/matching/json_reader.hpp"
#include "runtime/matching/text.hpp"

namespace tspec {
namespace {

using namespace matching;

// Hands out the text of each value in turn.
class ValueTexts {
 public:
  ValueTexts(std::string_view text, JsonLayout layout) : rest_(text), layout_(layout) {}

  std::optional<std::string_view> next() {
    if (layout_ == JsonLayout::OneValue) {
      return std::exchange(started_, true) ? std::nullopt : std::optional(rest_);
    }
    while (!rest_.empty()) {
      const std::string_view line = without_newline(take_line(rest_));
      if (!trim(line).empty()) return line;
    }
    return std::nullopt;
  }

  std::size_t count() const {
    std::size_t values = 0;
    for (ValueTexts copy = *this; copy.next();) ++values;
    return values;
  }

 private:
  std::string_view rest_;
  JsonLayout layout_;
  bool started_ = false;
};

// An editor may have put one in a file of expected JSON. A program must not print one.
std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string locate(const InvalidJson& error, std::string_view text) {
  const std::size_t offset = error.where - text.data();
  const Line line = line_at(text, offset);
  return fmt::format("line {}, column {}: {}{}", line.number,
                     count_characters(line.text.substr(0, offset - line.begin)) + 1, error.what(),
                     is_utf8_text(text) ? "" : fmt::format("; {}", kNotUtf8));
}

Mismatch different_value(Output output, std::string_view actual_text, JsonLayout layout,
                         JsonDifference difference) {
  const std::string subject =
      layout == JsonLayout::OneValue
          ? std::string(output.name)
          : fmt::format("line {} of {}",
                        line_at(output.text, actual_text.data() - output.text.data()).number,
                        output.name);
  return {fmt::format("{} differs from the expected JSON at {}", subject, difference.path),
          {{"wanted", std::move(difference.expected)}, {"found", std::move(difference.actual)}},
          std::move(difference.diff)};
}

Mismatch different_count(Output output, std::string_view expected, Note first_unpaired) {
  const std::size_t found = ValueTexts(output.text, JsonLayout::ValuePerLine).count();
  return {
      fmt::format("{} has {} JSON {}, not {}", output.name, found, found == 1 ? "line" : "lines",
                  ValueTexts(expected, JsonLayout::ValuePerLine).count()),
      {std::move(first_unpaired)}};
}

// Throws InvalidJson, about either text.
MaybeMismatch compare_values(Output output, std::string_view expected, JsonLayout layout) {
  ValueTexts expected_texts(expected, layout);
  ValueTexts actual_texts(output.text, layout);
  while (true) {
    const auto expected_text = expected_texts.next();
    const auto actual_text = actual_texts.next();
    if (!expected_text && !actual_text) return std::nullopt;
    if (!actual_text) {
      return different_count(output, expected, {"first missing", clipped(*expected_text, 200)});
    }
    if (!expected_text) {
      read_json(*actual_text);  // an extra line that is not JSON is better reported as that
      return different_count(output, expected, {"first extra", clipped(*actual_text, 200)});
    }
    const nlohmann::json wanted = read_json(*expected_text);
    if (expected_text == actual_text) continue;
    const nlohmann::json found = read_json(*actual_text);
    if (found != wanted) {
      return different_value(output, *actual_text, layout, describe_difference(wanted, found));
    }
  }
}

}  // namespace

std::optional<std::string> json_problem(std::string_view text, JsonLayout layout) {
  text = without_byte_order_mark(text);
  try {
    ValueTexts values(text, layout);
    while (const auto value = values.next()) read_json(*value);
    return std::nullopt;
  } catch (const InvalidJson& error) {
    return locate(error, text);
  }
}

MaybeMismatch expect_json(Output output, std::string_view expected, JsonLayout layout) {
  try {
    return compare_values(output, without_byte_order_mark(expected), layout);
  } catch (const InvalidJson& error) {
    if (auto problem = json_problem(expected, layout)) {
      return Mismatch{"the expected text is not valid JSON", {{"problem", std::move(*problem)}}};
    }
    if (trim(output.text).empty()) {
      return Mismatch{fmt::format("{} is empty, so it is not JSON", output.name)};
    }
    return Mismatch{fmt::format("{} is not valid JSON", output.name),
                    {{"problem", locate(error, output.text)},
                     line_note(output.text, error.where - output.text.data())}};
  }
}

}  // namespace tspec
