// Regular expressions in Python's syntax, in multi-line mode, run by PCRE2.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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

struct ByteRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
  bool operator==(const ByteRange&) const = default;
};

// All offsets are in bytes, into the text that was searched.
struct RegexMatch {
  std::size_t begin = 0;
  std::size_t end = 0;
  // By group number, so groups[0] is the whole match. Empty for a group that took no part.
  std::vector<std::optional<ByteRange>> groups;
};

struct NamedGroup {
  std::string name;
  std::size_t number = 0;

  bool operator==(const NamedGroup&) const = default;
};

// One thread at a time may use a Regex. Searches take over SIGVTALRM for their time limit.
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

  // Like Python's search with `pos`: anchors and look-behinds still see what precedes `start`.
  // Every call reads the whole text, so use for_each_match rather than a loop.
  std::optional<RegexMatch> search(std::string_view text, std::size_t start,
                                   std::chrono::milliseconds limit = kTimeLimit) const;

  // Like Python's re.finditer. `limit` covers the whole walk, `visit` included. `visit` may throw
  // and may search.
  void for_each_match(std::string_view text, const std::function<void(const RegexMatch&)>& visit,
                      std::chrono::milliseconds limit = kTimeLimit) const;

  // Whether it matches empty text. Cheap, and false if that is too hard to find out.
  bool matches_empty_text() const;

  // Not counting group 0.
  std::size_t group_count() const;

  // In the order of their numbers.
  const std::vector<NamedGroup>& named_groups() const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

// Whether `regex`, compiled from `pattern`, matches empty text, apparently by accident: that is,
// without \A or a negative look-around.
bool demands_nothing(const Regex& regex, std::string_view pattern);

// A pattern that matches exactly `text`, also in verbose mode and inside [...].
std::string escape_regex(std::string_view text);

}  // namespace tspec
