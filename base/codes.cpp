#include "base/codes.hpp"

#include <algorithm>
#include <array>

namespace tspec {
namespace {

using enum Code;
using enum Severity;

constexpr auto kCodes = std::to_array<CodeSpec>({
    {UnreadableFile, "unreadable-file", Error,
     "A suite or module is missing, is not readable, or is not an ordinary file.\n"
     "The path of a USE starts at the folder of the file that holds it.",
     "USE \"./no-such-file.tspec\"\n", ""},
    {FileTooLarge, "file-too-large", Error,
     "A suite or module may hold 64 MB. Split it, or move long expected output\n"
     "into files that EXPECT_FILE names.",
     "", ""},
    {NotText, "not-text", Error,
     "Suites are UTF-8 text whose lines end in LF or CRLF. Save the file that way.\n"
     "Other bytes can be written in the escaped form: STDIN= \"\\xff\\r\".",
     "", ""},
    {LimitExceeded, "limit-exceeded", Error,
     "Expressions, definitions, USE and EXTENDS nest at most 256 deep, VARs may\n"
     "expand to 256 MB in all, and a file's first 1,000 errors are shown.",
     "", ""},
    {UnknownDirective, "unknown-directive", Error,
     "A line that starts in column 1 is a comment or an upper-case directive.\n"
     "Text that continues a directive is indented.",
     "NAME greets\nRUN echo hi\nEXPCET hi\n", "NAME greets\nRUN echo hi\nEXPECT hi\n"},
    {BadIndentation, "bad-indentation", Error,
     "An indented line continues the directive above it. Line it up with that\n"
     "directive's text, or indent all such lines alike. Directives are not indented.",
     "NAME counts\nRUN seq 3\nEXPECT_OUTPUT 1\n  2\n    3\n",
     "NAME counts\nRUN seq 3\nEXPECT_OUTPUT 1\n              2\n              3\n"},
    {MisplacedDirective, "misplaced-directive", Error,
     "The directive cannot stand here. Most often a blank line has cut a test in\n"
     "two, or a setting of the whole test comes after its first THEN.",
     "NAME greets\nRUN echo hi\n\nEXPECT hi\n", "NAME greets\nRUN echo hi\nEXPECT hi\n"},
    {RepeatedDirective, "repeated-directive", Error,
     "The directive takes one value in a block. A second command is a THEN, and a\n"
     "second test starts after a blank line.",
     "NAME two\nRUN true\nRUN echo hi\nEXPECT hi\n",
     "NAME two\nRUN true\nTHEN echo hi\nEXPECT hi\n"},
    {ConflictingDirectives, "conflicting-directives", Error,
     "Two directives of one test cannot both hold. Keep one.",
     "NAME fails\nRUN false\nWILL_FAIL\nRETURN_CODE 0\n", "NAME fails\nRUN false\nWILL_FAIL\n"},
    {MissingDirective, "missing-directive", Error,
     "A test needs RUN or PROG, a service needs RUN, and some directives only make\n"
     "sense beside another, such as BEFORE_READY beside BEFORE.",
     "NAME greets\nEXPECT hi\n", "NAME greets\nRUN echo hi\nEXPECT hi\n"},
    {BadArgument, "bad-argument", Error,
     "The text after the keyword does not have the form that the directive takes.",
     "NAME quick\nRUN true\nTIMEOUT soon\nRETURN_CODE 0\n",
     "NAME quick\nRUN true\nTIMEOUT 500ms\nRETURN_CODE 0\n"},
    {NoCheck, "no-check", Error,
     "A test must say what it expects. If success is all that matters, say so with\n"
     "RETURN_CODE 0.",
     "NAME works\nRUN true\n", "NAME works\nRUN true\nRETURN_CODE 0\n"},
    {DuplicateName, "duplicate-name", Error,
     "Two tests have the same id, so filters and reports could not tell them apart.\n"
     "Rename one, or write ALLOW duplicate-name to have them numbered.",
     "NAME a\nRUN true\nRETURN_CODE 0\n\nNAME a\nRUN false\nWILL_FAIL\n",
     "NAME a\nRUN true\nRETURN_CODE 0\n\nNAME b\nRUN false\nWILL_FAIL\n"},
    {UnknownModule, "unknown-module", Error,
     "USE with a bare name loads a module of the standard library. Your own modules\n"
     "are named by their path: USE \"./common.tspec\".",
     "USE nonesuch\n", ""},
    {UnknownName, "unknown-name", Error,
     "No variable, function, type, field, feature, service or suite has this name\n"
     "here. Braces that are meant as text are written \\{{.",
     "NAME greets\nRUN echo {{who}}\nEXPECT you\n",
     "VAR who you\n\nNAME greets\nRUN echo {{who}}\nEXPECT you\n"},
    {AmbiguousName, "ambiguous-name", Error,
     "In an expression, the name could mean your value or the command's result.\n"
     "Rename your value.",
     "NAME greets\nLET output = \"hi\"\nRUN echo hi\nASSERT output in output\n",
     "NAME greets\nLET wanted = \"hi\"\nRUN echo hi\nASSERT wanted in output\n"},
    {DuplicateDefinition, "duplicate-definition", Error,
     "A name is defined twice in one place, or is a built-in. A nearer block may\n"
     "redefine what a farther one defines.",
     "VAR who you\nVAR who me\n", "VAR who you\n"},
    {Cycle, "cycle", Error,
     "Modules, suites, services or variables depend on each other in a circle.\n"
     "Only functions may be recursive.",
     "LET a = b\nLET b = a\n\nNAME t\nRUN echo {{a}}\nEXPECT 1\n",
     "LET a = b\nLET b = 1\n\nNAME t\nRUN echo {{a}}\nEXPECT 1\n"},
    {NotKnownYet, "not-known-yet", Error,
     "The value does not exist at the moment when this directive is used: a capture\n"
     "before its EXPECT, BEFORE_PID without a BEFORE, TMP in a BUILD.",
     "NAME t\nRUN echo {{id}}\nEXPECT (?P<id>\\d+)\n",
     "NAME t\nRUN echo 7\nEXPECT (?P<id>\\d+)\nTHEN echo {{id}}\n"},
    {BadExpression, "bad-expression", Error,
     "The expression cannot be read. Expressions are written as in Python, with\n"
     "true and false in lower case and `name: value` for named arguments.",
     "LET n = (1 +\n", "LET n = (1 + 2)\n"},
    {TypeMismatch, "type-mismatch", Error,
     "A value has the wrong type for its place. Text never turns into a number by\n"
     "itself: convert it with int(), float() or json(), or type the table column.",
     "NAME t\nRUN echo 3\nASSERT output == 3\n", "NAME t\nRUN echo 3\nASSERT int(output) == 3\n"},
    {BadCall, "bad-call", Error, "The arguments do not fit the function's parameters.",
     "FN twice(n: int) -> int = 2 * n\nLET four = twice(m: 2)\n",
     "FN twice(n: int) -> int = 2 * n\nLET four = twice(n: 2)\n"},
    {MisplacedDraw, "misplaced-draw", Error,
     "Generators are called in a FORALL or a GEN, where each draw is recorded for\n"
     "shrinking. Everywhere else an expression has one value.",
     "PROPERTY p\nFORALL a = int(0, 9)\nASSERT a + int(0, 9) >= a\n",
     "PROPERTY p\nFORALL a = int(0, 9)\nFORALL b = int(0, 9)\nASSERT a + b >= a\n"},
    {EvaluationFailed, "evaluation-failed", Error,
     "An EACH, MATRIX or EXCLUDE expression failed, so the list of tests is unknown.",
     "NAME t\nEACH n in [1 // 0]\nRUN true\nRETURN_CODE 0\n",
     "NAME t\nEACH n in [1]\nRUN true\nRETURN_CODE 0\n"},
    {UnsafeValue, "unsafe-value", Error,
     "Values stay data. In backticks, here-documents, ${...}, arithmetic, regex\n"
     "classes and other languages' programs that cannot be guaranteed, so pass the\n"
     "value through the environment.",
     "NAME t\nRUN echo `ls {{TMP}}`\nRETURN_CODE 0\n",
     "NAME t\nENV DIR={{TMP}}\nRUN echo `ls \"$DIR\"`\nRETURN_CODE 0\n"},
    {BadRegex, "bad-regex", Error,
     "The pattern is not a regular expression in Python's syntax. To match text as\n"
     "it stands, use EXPECT_LINE.",
     "NAME t\nRUN echo 'f('\nEXPECT f(\n", "NAME t\nRUN echo 'f('\nEXPECT_LINE f(\n"},
    {MissingFile, "missing-file", Error,
     "An expected file does not exist. Its path starts at the root, not at the\n"
     "suite's folder. `tspec run --update` creates it from the output.",
     "NAME t\nRUN echo hi\nEXPECT_FILE no-such-file.txt\n", ""},
    {BadFixture, "bad-fixture", Error,
     "A FILE's path is relative, stays inside the test's folder, and is declared once.",
     "NAME t\nFILE ../a.txt\n  hi\nRUN cat ../a.txt\nEXPECT hi\n",
     "NAME t\nFILE a.txt\n  hi\nRUN cat a.txt\nEXPECT hi\n"},
    {BadTable, "bad-table", Error,
     "A TABLE has a header of names, each with an optional type, then at least one\n"
     "row with a fitting cell for every column. A | inside a cell is written \\|.",
     "NAME t\nTABLE\n  n:int\n  one\nRUN seq {{n}}\nEXPECT 1\n",
     "NAME t\nTABLE\n  n:int\n  1\nRUN seq {{n}}\nEXPECT 1\n"},
    {NoItems, "no-items", Error,
     "An EACH or MATRIX list is empty, so its test would vanish unnoticed. A glob\n"
     "starts at the root.",
     "NAME t\nEACH f in glob(\"no-such-folder/*\")\nRUN cat {{f}}\nRETURN_CODE 0\n", ""},
    {TooManyTests, "too-many-tests", Error,
     "A run may hold a million tests, counted before EXCLUDE.",
     "NAME t\nMATRIX a = range(2000)\nMATRIX b = range(2000)\nRUN true\nRETURN_CODE 0\n",
     "NAME t\nMATRIX a = range(20)\nMATRIX b = range(20)\nRUN true\nRETURN_CODE 0\n"},
    {NoEffect, "no-effect", Error,
     "Each command starts in a new shell, so a cd, export, source or assignment at\n"
     "the end of one is lost. CWD, ENV and SOURCE hold for the whole test.",
     "NAME t\nRUN export A=1\nTHEN printenv A\nEXPECT 1\n",
     "NAME t\nENV A=1\nRUN printenv A\nEXPECT 1\n"},
    {CannotFail, "cannot-fail", Error,
     "The pattern matches even when the command prints nothing, so it proves\n"
     "nothing. Suites written for another runner can say ALLOW cannot-fail.",
     "NAME t\nRUN echo 7\nEXPECT \\d*\n", "NAME t\nRUN echo 7\nEXPECT \\d+\n"},
    {NotExpanded, "not-expanded", Error,
     "This looks like a substitution but is taken as it stands: $NAME in ENV or\n"
     "a path, or a placeholder in a table cell. If that is meant, say ALLOW\n"
     "not-expanded.",
     "NAME t\nENV PATH=bin:$PATH\nRUN true\nRETURN_CODE 0\n",
     "NAME t\nLET path = env(\"PATH\")\nENV PATH=bin:{{path}}\nRUN true\nRETURN_CODE 0\n"},
    {TakenAsText, "taken-as-text", Warning,
     "An indented line of a TABLE is a row, even if it starts with #. A comment\n"
     "starts in column 1. A placeholder in a test's name is plain text.",
     "NAME t\nTABLE\n  n\n  # small\n  1\nRUN echo {{n}}\nRETURN_CODE 0\n",
     "NAME t\nTABLE\n  n\n# small\n  1\nRUN echo {{n}}\nRETURN_CODE 0\n"},
    {FlakyExpiring, "flaky-expiring", Warning,
     "The `until` of a FLAKY is at most 14 days away. From then on, the test's\n"
     "failures fail the run again.",
     "", ""},
    {UnknownTest, "unknown-test", Warning,
     "An entry of the POLICY names a test, or a FLAKY names a suite, that was renamed\n"
     "or removed, so it has no effect. An id without [values] stands for every row of\n"
     "its test.",
     "", ""},
    {AllExcluded, "all-excluded", Warning,
     "EXCLUDE removed every combination, so the test does not appear at all. SKIP\n"
     "keeps a test in sight.",
     "NAME t\nMATRIX n = [1, 2]\nEXCLUDE n > 0\nRUN true\nRETURN_CODE 0\n",
     "NAME t\nMATRIX n = [1, 2]\nEXCLUDE n > 1\nRUN true\nRETURN_CODE 0\n"},
});

static_assert(kCodes.size() == static_cast<std::size_t>(AllExcluded) + 1);
static_assert(std::ranges::is_sorted(kCodes, {}, &CodeSpec::code));

}  // namespace

std::span<const CodeSpec> all_codes() { return kCodes; }

const CodeSpec& describe(Code code) { return kCodes.at(static_cast<std::size_t>(code)); }

bool can_be_allowed(Code code) {
  return describe(code).severity == Warning || code == DuplicateName || code == CannotFail ||
         code == NotExpanded;
}

}  // namespace tspec
