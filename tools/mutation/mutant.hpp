// Finds the mutants of a source file: small changes that its tests should detect.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace tspec::mutation {

inline constexpr std::size_t kLargestSource = std::size_t{1} << 20;
inline constexpr std::string_view kNoTypeChecks = "// @ts-nocheck\n";

enum class Language { Shell, Python, C, Cpp, JavaScript, TypeScript, Tsx, Go, Rust };

// As report viewers spell it.
std::string_view name_of(Language language);
// By the extension, or else by the #! line.
std::optional<Language> language_of(std::string_view path, std::string_view text);
bool is_interpreted(Language language);

class Unreadable : public std::runtime_error {
 public:
  Unreadable(std::size_t where, const std::string& why) : std::runtime_error(why), offset(where) {}

  std::size_t offset;
};

struct Mutant {
  std::string id;   // changes with any byte of the file
  std::string key;  // changes only with its code; names the mutant in stored results
  Span span;
  std::string replacement;
  std::string_view kind;  // "boundary", "equality", ...

  std::string mutated_text() const;
  // Whether it changes more than an operator, a condition, a number or a boolean.
  bool is_structural() const;
};

struct CodeDigest {
  std::string code;                   // leaves out comments and blank lines
  std::vector<std::string> comments;  // of each block of those, with its place in the code
};

struct Analysis {
  std::vector<Mutant> mutants;  // in the order of the file
  std::vector<Span> unparsed;   // the first token of each line that the grammar does not fit
  CodeDigest digest;
};

// These throw Unreadable.
Analysis analyse(const SourceFile& file, Language language);
// The file, changed to still build but fail at once when run. Shows whether any test uses it.
std::string sabotaged(std::string_view text, Language language);

// Means the same and keeps its lines, but no formatter would leave it so.
std::string with_idle_code(std::string_view text, Language language);

// Gains an idle function that runs when the program starts, so that even constants take a probe.
std::string with_start_up_function(std::string_view text, Language language);

// Has the same code, and makes a test fail that takes an expected value from a comment.
std::string with_garbled_comments(std::string_view text, Language language);
// The comments with these digests say nothing, and all else keeps its place.
std::string with_masked_comments(std::string_view text, Language language,
                                 const std::set<std::string>& digests);
// A shell script that adds a byte to this file each time that it starts.
std::string with_counted_starts(std::string_view script, const std::string& path);

// Makes the TypeScript compiler accept the file whatever its types.
std::string without_type_checks(std::string_view text);
// For C, C++ and Rust, switches off the warnings that mutants often cause, which a build may
// refuse.
std::string without_warnings(std::string_view text, Language language);

}  // namespace tspec::mutation
