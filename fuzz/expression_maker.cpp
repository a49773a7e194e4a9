#include "fuzz/expression_maker.hpp"

#include <array>

#include "base/strings.hpp"

namespace tspec::fuzz {
namespace {

// Choices are separated by `|`. Every %T of one is the same type.
struct Grammar {
  std::string_view type;
  std::string_view leaves;
  std::string_view forms;
};

constexpr std::string_view kAnyType =
    "(%T if %b else %T)|[%T, %T][%i]|{a: %T, b: %s}.a|[x for x in [%T] if %b][0]|min(%T, %T)|"
    "[%T for x in %I for y in %S][-1]|(%T if %b else fail(%s))|reverse([%T])[0]";

// In the order of kTypeLetters.
constexpr std::array<Grammar, kTypeLetters.size()> kGrammars = {{
    {"bool", "true|false|(kernel >= \"2.6\")|(today > \"2020-01-01\")",
     "(not %b)|(%b and %b)|(%b or %b)|(%i < %i <= %f)|(%T == %T)|(%T != %T)|(%s >= %s)|(%d > %d)|"
     "(%s in %s)|(%T in [%T])|(%s not in %j)|(%s matches %s)|(%I < %I)|exists(%s)|near(%f, %f)|"
     "all([%b for x in %I])|is_sorted(%R)|(version(%s) < kernel)|(today + %i > date(%s))"},
    {"int", "0|1|2|7|(-1)|64|9223372036854775807|(-9223372036854775807 - 1)|4294967296",
     "(%i + %i)|(%i - %i)|(%i * %i)|(%i // %i)|(%i %% %i)|(-%i)|abs(%i)|len(%s)|len(%R)|len(%j)|"
     "int(%s)|int(%f)|int(%j)|int(%b)|round(%f)|pow(%i, %i)|sum(%I)|%I[%i]|%r.n|find(%s, %s)|"
     "ord(%s)|(%z // %z)|count(%I, %i)|((today + %i) - today)"},
    {"float", "0.0|(-0.0)|0.5|1e308|5e-324|9007199254740993.0|(-2.5)|9.3e18",
     "(%f + %i)|(%f - %f)|(%f * %f)|(%i / %i)|(%f / %f)|(%f // %f)|(%f %% %f)|pow(%f, %f)|log(%f)|"
     "float(%s)|float(%j)|float(%i)|(%d / %d)|seconds(%d)|sum([%f, %f])"},
    {"string",
     R"x(""|"a"|"a b\n"|"12"|"é\xff"|"a.txt"|"**/*"|r"(\w)(b)?"|r"\1"|"1.5s"|"2024-02-29"|ROOT|)x"
     R"x("[1, {\"a\": null}]"|"it's $(a)"|arch|commit_message()|env("HOME"))x",
     "(%s + %s)|(%s * %i)|%s[%i]|%s[%i:%i]|str(%T)|repr(%T)|upper(%s)|lower(%s)|strip(%s, %s)|"
     "join(%S, %s)|sub(%s, %s, %s)|replace(%s, %s, %s)|escape(%s)|chr(%i)|kind(%j)|read(%s)|%r.t|"
     "stem(%s)|dirname(%s)|file_mode(%s)|str(today + %i)|%S[%i]"},
    {"duration", "0s|1ms|2m|1.5h|2000000h",
     "(%d + %d)|(%d - %d)|(%d * %i)|(%f * %d)|(%d / %i)|(%d / %f)|(-%d)|duration(%s)"},
    {"size", "0B|1KB|1.5MB|8000000GB", "(%z + %z)|(%z * %f)|(%z / %i)|size(%s)|file_size(%s)"},
    {"json", R"x(json("null")|json("[1, 2.5]")|json("{\"a\": {\"b\": \"c\"}}"))x",
     "json(%s)|to_json(%T)|%j[%i]|%j[%s]|%j.a|json_object(%S, [%j])"},
    {"{n: int, t: string}", "{n: 1, t: \"a\"}", "{n: %i, t: %s}|%R[%i]"},
    {"list[int]", "[1]|[3, 1, 2]|range(0)|range(3)",
     "[%i, %i]|(%I + %I)|(%I * %i)|%I[%i:]|range(%i, %i, %i)|sorted(%I)|unique(%I)|"
     "[x * %i for x in %I if x != %i]|flatten([%I, [], %I])|[x.index for x in enumerate(%S)]"},
    {"list[string]", "[\"a\"]|[\"b c\", \"\"]|ARGS|glob(\"**\")",
     "[%s, %s]|(%S + %S)|%S[:%i]|split(%s, %s)|split(%s)|lines(%s)|chars(%s)|search(%s, %s)|"
     "findall(%s, %s)|glob(%s)|keys(%j)|sorted(%S)|[x + %s for x in %S]"},
    {"list[{n: int, t: string}]", "[{n: 1, t: \"a\"}]",
     "[%r, %r]|unique(%R)|sorted(%R)|[{n: x.left, t: x.right} for x in zip(%I, %S)]"},
}};

std::string expression(Random& random, char type, std::string_view context, int depth) {
  const Grammar& grammar = kGrammars.at(kTypeLetters.find(type));
  std::string name = type + std::to_string(random.up_to(3));
  if (contains(context, " " + name + " = ") || contains(context, " " + name + " in ")) return name;
  if (depth > 0 && contains(context, "FN f" + name + "("))
    return fill_in(random, "f" + name + "(%i)", context, depth - 1);
  if (depth == 0 || random.up_to(2) == 0)
    return std::string(any_of(random, split(grammar.leaves, "|")));
  const bool is_generic = random.up_to(5) == 0;
  const std::string form(any_of(random, split(is_generic ? kAnyType : grammar.forms, "|")));
  const char letter = is_generic ? type : any_of(random, kTypeLetters);
  return fill_in(random, replace_all(form, "%T", std::string{'%', letter}), context, depth - 1);
}

}  // namespace

std::string fill_in(Random& random, std::string_view pattern, std::string_view context, int depth) {
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '@') {
      text += kGrammars.at(kTypeLetters.find(pattern[++i])).type;
    } else if (pattern[i] == '%' && pattern[++i] != '%') {
      text += expression(random, pattern[i], context, depth);
    } else {
      text += pattern[i];
    }
  }
  return text;
}

}  // namespace tspec::fuzz
