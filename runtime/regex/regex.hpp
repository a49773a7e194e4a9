// Regular expressions in Python's syntax, in multi-line mode, run by PCRE2.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tspec {

// The pattern is not valid.
class RegexSyntaxError : public std::runtime_error {
 public:
  RegexSyntaxError(const std::string& message, std::size_t at, std::string advice = {})
      : std::runtime_error(message), offset(at), fix(std::move(advice)) {}

  std::size_t offset;  // in bytes, into the pattern as the user wrote it
  std::string fix;     // may be empty
};

// A search ran out of time or memory, so it has no answer.
class RegexGaveUp : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct RegexMatch {
  std::size_t begin = 0;
  std::size_t end = 0;
};

class Regex {
 public:
  static constexpr std::chrono::milliseconds kTimeLimit{5000};

  // Throws RegexSyntaxError.
  explicit Regex(std::string_view pattern);
  Regex(Regex&&) noexcept;
  Regex& operator=(Regex&&) noexcept;
  ~Regex();

  // Like Python's re.search. The text may hold any bytes. Throws RegexGaveUp after `limit` of
  // processor time.
  std::optional<RegexMatch> search(std::string_view text,
                                   std::chrono::milliseconds limit = kTimeLimit) const;

  // Whether it matches empty text. Much cheaper than a first search.
  bool matches_empty_text() const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

// A pattern that matches exactly `text`, also in verbose mode and inside [...].
std::string escape_regex(std::string_view text);

}  // namespace tspec
