#include "runtime/regex/flags.hpp"

#include "base/strings.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec::regex {
namespace {

constexpr std::string_view kLetters = "aimsux";

void set_flag(Flags& flags, char letter, bool on) {
  switch (letter) {
    case 'a': flags.ascii = true; break;
    case 'u': flags.ascii = false; break;
    case 'i': flags.ignore_case = on; break;
    case 'm': flags.multi_line = on; break;
    case 's': flags.dot_all = on; break;
    default: flags.verbose = on;
  }
}

}  // namespace

std::string Flags::pcre_letters() const {
  std::string on;
  std::string off;
  (engine_folds_case() ? on : off) += 'i';
  (multi_line ? on : off) += 'm';
  (dot_all ? on : off) += 's';
  return off.empty() ? on : on + "-" + off;
}

Flags FlagGroup::applied_to(Flags flags) const {
  for (const char letter : on) set_flag(flags, letter, true);
  for (const char letter : off) set_flag(flags, letter, false);
  return flags;
}

FlagGroup read_flag_group(PatternReader& reader) {
  const std::size_t start = reader.offset();
  FlagGroup group{.on = std::string(reader.take_run(kLetters))};
  const bool has_minus = reader.take("-");
  if (has_minus) group.off = reader.take_run(kLetters);

  if (!reader.sees_one_of(":)") || (has_minus && group.off.empty())) {
    throw RegexSyntaxError("expected a flag here", reader.offset(),
                           "the flags are a, i, m, s, u and x, as in `(?i)` or `(?s-i:...)`");
  }
  group.is_global = reader.take_character() == ')';
  if (group.is_global && has_minus) {
    throw RegexSyntaxError("a flag can only be turned off for a group", start,
                           "write `(?-" + group.off + ":...)`");
  }
  if (group.off.find_first_of("au") != std::string::npos) {
    throw RegexSyntaxError("the flags a and u cannot be turned off", start,
                           "turn the other one on instead");
  }
  if (contains(group.on, "a") && contains(group.on, "u")) {
    throw RegexSyntaxError("the flags a and u contradict each other", start, "keep one of them");
  }
  if (group.on.find_first_of(group.off) != std::string::npos) {
    throw RegexSyntaxError("a flag is turned both on and off", start);
  }
  return group;
}

}  // namespace tspec::regex
