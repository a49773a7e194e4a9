// The table of directives, which feeds the parser, the checker and suggestions.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tspec {

enum class Keyword {
#define DIRECTIVE(keyword, ...) keyword,
#include "grammar/directives.def"
#undef DIRECTIVE
  End,
};

inline constexpr auto kKeywordCount = static_cast<std::size_t>(Keyword::End);

// What may follow a keyword. Only Text, OptionalText and Fixture have an escaped form.
enum class Argument {
  Flag,  // nothing, or `off`
  Line,  // cannot be continued
  OptionalLine,
  Words,  // split as a shell would
  Text,   // may go on in indented lines
  OptionalText,
  Code,  // has a grammar of its own
  OptionalCode,
  Fixture,  // a line, then a body
};

// Bit set of the places where a directive is allowed.
using Places = unsigned;
inline constexpr Places kOutside = 1;  // in a block not started by NAME, SUITE, ...
inline constexpr Places kSuite = 2;
inline constexpr Places kTest = 4;
inline constexpr Places kStep = 8;  // after a THEN
inline constexpr Places kService = 16;
inline constexpr Places kFile = 32;     // anywhere; applies to the whole file
inline constexpr Places kProject = 64;  // the same, but only in project.tspec
inline constexpr Places kProperty = 128;
inline constexpr Places kSubject = 256;
inline constexpr Places kPolicy = 512;
inline constexpr Places kAllocation = 1024;
inline constexpr Places kMutate = 2048;
inline constexpr Places kAction = 4096;
inline constexpr Places kActionStep = 8192;  // after a THEN in an action
inline constexpr Places kWholeAction = kAction | kActionStep;
inline constexpr Places kDefault = kSuite | kTest;  // a test, or its suite as a default
inline constexpr Places kAnyStep = kDefault | kStep;
inline constexpr Places kAnyBlock = kDefault | kService;

enum class Count { Once, Many };

struct DirectiveSpec {
  Keyword keyword;
  std::string_view name;
  Argument argument;
  Places places;
  Count count;
  std::string_view example;
  std::string_view help;

  // "write it like `TIMEOUT 5`"
  std::string advice() const;
};

std::span<const DirectiveSpec> all_directives();
const DirectiveSpec* find_directive(std::string_view name);

}  // namespace tspec
