// A pattern in PCRE2's own syntax, compiled, and the searches that run it.
#pragma once

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "base/linux/cpu_deadline.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/regex/subject.hpp"

namespace tspec::regex {

// Up to this text size, preparing a faster search costs more than it saves.
inline constexpr std::size_t kShortTextBytes = 256;

// From 10.43 on, PCRE2's \w also takes accents and connectors, and Python's does not.
inline constexpr bool kEngineHasWiderWords = PCRE2_MINOR >= 43;

template <typename Object, void (*Release)(Object*)>
struct Releaser {
  void operator()(Object* object) const { Release(object); }
};

template <typename Object, void (*Release)(Object*)>
using Owned = std::unique_ptr<Object, Releaser<Object, Release>>;

using Program = Owned<pcre2_code, pcre2_code_free>;

// Throws RegexSyntaxError.
Program compile(std::string_view pcre_pattern, Alphabet alphabet);

// Successive matches in one text, under one time limit.
class Search {
 public:
  Search(const Program& program, Subject subject, std::size_t start,
         std::chrono::milliseconds limit);

  // Fills in `match` and returns true, until there are no more. Throws RegexGaveUp.
  bool next(RegexMatch& match);

 private:
  int run();
  int run_interpreter();
  int run_machine_code();
  void read_groups(RegexMatch& match);

  pcre2_code* code_;
  Subject subject_;
  std::size_t offset_;
  bool after_empty_match_ = false;
  std::chrono::milliseconds limit_;
  std::optional<CpuDeadline> deadline_;
  Owned<pcre2_match_data, pcre2_match_data_free> data_;
  Owned<pcre2_match_context, pcre2_match_context_free> context_;
  Owned<pcre2_jit_stack, pcre2_jit_stack_free> large_stack_;
};

}  // namespace tspec::regex
