#include "runtime/regex/regex.hpp"

#include <fmt/core.h>

#include "runtime/regex/pattern_reader.hpp"
#include "runtime/regex/program.hpp"
#include "runtime/regex/translate.hpp"

namespace tspec {

using regex::Alphabet;

struct Regex::Compiled {
  std::string pattern;
  regex::Program program;
  regex::Program ascii_program;  // made when first needed
  std::size_t group_count = 0;
  std::vector<NamedGroup> named_groups;

  regex::Search begin_search(std::string_view text, std::size_t start,
                             std::chrono::milliseconds limit) {
    regex::Subject subject(text);
    const bool use_ascii =
        subject.alphabet() == Alphabet::Ascii && text.size() > regex::kShortTextBytes;
    return {use_ascii ? program_for_ascii() : program, std::move(subject), start, limit};
  }

  const regex::Program& program_for_ascii() {
    if (ascii_program) return ascii_program;
    try {
      ascii_program =
          regex::compile(regex::translate(pattern, Alphabet::Ascii).pcre_pattern, Alphabet::Ascii);
      return ascii_program;
    } catch (const RegexSyntaxError&) {
      return program;  // the narrowed sets can be a little larger, and so pass the size limit
    }
  }
};

Regex::Regex(std::string_view pattern) : compiled_(std::make_unique<Compiled>()) {
  regex::Translation translation = regex::translate(pattern, Alphabet::Unicode);
  compiled_->pattern = pattern;
  compiled_->program = regex::compile(translation.pcre_pattern, Alphabet::Unicode);
  compiled_->group_count = translation.group_count;
  compiled_->named_groups = std::move(translation.named_groups);
}

Regex::Regex(Regex&&) noexcept = default;
Regex& Regex::operator=(Regex&&) noexcept = default;
Regex::~Regex() = default;

std::optional<RegexMatch> Regex::search(std::string_view text,
                                        std::chrono::milliseconds limit) const {
  return search(text, 0, limit);
}

std::optional<RegexMatch> Regex::search(std::string_view text, std::size_t start,
                                        std::chrono::milliseconds limit) const {
  RegexMatch match;
  if (!compiled_->begin_search(text, start, limit).next(match)) return std::nullopt;
  return match;
}

void Regex::for_each_match(std::string_view text,
                           const std::function<void(const RegexMatch&)>& visit,
                           std::chrono::milliseconds limit) const {
  regex::Search walk = compiled_->begin_search(text, 0, limit);
  for (RegexMatch match; walk.next(match);) visit(match);
}

bool Regex::matches_empty_text() const {
  try {
    return search("", std::chrono::milliseconds(20)).has_value();
  } catch (const RegexGaveUp&) {
    return false;
  }
}

std::size_t Regex::group_count() const { return compiled_->group_count; }

const std::vector<NamedGroup>& Regex::named_groups() const { return compiled_->named_groups; }

bool demands_nothing(const Regex& regex, std::string_view pattern) {
  for (const std::string_view restriction : {R"(\A)", "(?!", "(?<!"}) {
    if (pattern.find(restriction) != std::string_view::npos) return false;
  }
  return regex.matches_empty_text();
}

std::string escape_regex(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ' || byte == 0x7F) {
      pattern += fmt::format("\\x{:02x}", byte);
      continue;
    }
    if (byte < 0x80 && !regex::is_ascii_word(byte)) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

}  // namespace tspec
