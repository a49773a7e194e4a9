// Finds the mutants of a source file: small changes that its tests should detect.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace tspec::mutation {

inline constexpr std::size_t kLargestSource = std::size_t{1} << 20;

enum class Language { Shell, Python, C, Cpp, JavaScript };

// As report viewers spell it.
std::string_view name_of(Language language);
// By the extension, or else by the #! line.
std::optional<Language> language_of(std::string_view path, std::string_view text);

// The source cannot be tokenised, so a mutation could land inside a string or a comment.
class Unreadable : public std::runtime_error {
 public:
  Unreadable(std::size_t where, const std::string& why) : std::runtime_error(why), offset(where) {}

  std::size_t offset;
};

struct Mutant {
  std::string id;  // changes with the file
  Span span;
  std::string replacement;
  std::string_view kind;  // "boundary", "equality", ...

  std::string mutated_text() const;
};

// In the order of the file. Throws Unreadable.
std::vector<Mutant> find_mutants(const SourceFile& file, Language language);

// The file, changed to still build but fail at once when run. Shows whether any test uses it.
std::string sabotaged(std::string_view text, Language language);

}  // namespace tspec::mutation
