// The changes to tokens, for all languages that write expressions as C does, and for Python.
#include <algorithm>
#include <array>

#include "tools/mutation/languages/languages.hpp"

namespace tspec::mutation {
namespace {

using enum Token::Kind;
using enum Language;

struct Swap {
  std::string_view from;
  std::string_view to;
  std::string_view kind;
};

constexpr auto kBinarySwaps = std::to_array<Swap>({
    {"<", "<=", kBoundary},     {"<=", "<", kBoundary},    {">", ">=", kBoundary},
    {">=", ">", kBoundary},     {"==", "!=", kEquality},   {"!=", "==", kEquality},
    {"===", "!==", kEquality},  {"!==", "===", kEquality}, {"+", "-", kArithmetic},
    {"-", "+", kArithmetic},    {"*", "/", kArithmetic},   {"/", "*", kArithmetic},
    {"//", "*", kArithmetic},   {"%", "/", kArithmetic},   {"+=", "-=", kArithmetic},
    {"-=", "+=", kArithmetic},  {"*=", "/=", kArithmetic}, {"/=", "*=", kArithmetic},
    {"//=", "*=", kArithmetic}, {"%=", "/=", kArithmetic}, {"&&", "||", kLogical},
    {"||", "&&", kLogical},     {"and", "or", kLogical},   {"or", "and", kLogical},
});

// Past this many tokens a condition is left alone, so that nested ones cost no more than that.
constexpr int kLongestCondition = 500;

class Mutator {
 public:
  Mutator(const Tokens& tokens, Language language, Findings& found)
      : tokens_(tokens), language_(language), found_(found) {}

  void run() {
    for (int i = 0; i < tokens_.size(); ++i) {
      const Token& token = tokens_[i];
      if (token.is("main") && tokens_[i + 1].is("(") && is_c()) {
        const Token& body = tokens_[tokens_[i + 1].partner + 1];
        if (body.is("{")) end_of_main_ = body.partner;
      }
      if (token.is_inert) continue;
      if (token.kind == Number) number(i);
      if (token.kind == Name && !tokens_[i - 1].is(". ?.") && !is_key(i)) constant(i);
      if (token.kind == Sign || token.kind == Keyword) operation(i);
    }
  }

 private:
  bool is_c() const { return language_ == C || language_ == Cpp; }

  void change(std::string_view original, std::string replacement, std::string_view kind) {
    found_.changes.push_back({original, std::move(replacement), kind});
  }

  // With a blank on either side where it would otherwise merge with its neighbour.
  void replace_sign(int i, std::string_view sign, std::string_view kind) {
    const auto merges = [&](int left, int neighbour) {
      return tokens_[left].text.end() == tokens_[left + 1].text.begin() &&
             tokens_[neighbour].text.find_first_of("+-*/&|<>=") == 0;
    };
    change(tokens_[i].text,
           (merges(i - 1, i - 1) ? " " : "") + std::string(sign) + (merges(i, i + 1) ? " " : ""),
           kind);
  }

  bool is_key(int i) const {
    return language_ == JavaScript && tokens_[i - 1].is("{ ,") && tokens_[i + 1].is(":");
  }

  bool is_exit_code(int i) const {
    if (tokens_[i - 1].is("(") && tokens_[i + 1].is(")"))
      return tokens_[i - 2].is("exit _exit _Exit quick_exit SystemExit");
    if (tokens_[i - 1].is("return")) return i < end_of_main_ && tokens_[i + 1].is(";");
    return tokens_[i - 1].is("=") && tokens_[i - 2].is("exitCode");
  }

  // `do { } while (0)` is no loop.
  bool is_once(int keyword) const {
    return tokens_[keyword].is("while") && tokens_[keyword - 1].is("}") &&
           tokens_[keyword + 2].is("0 false") && tokens_[keyword + 3].is(")");
  }

  void number(int i) {
    const std::string_view text = tokens_[i].text;
    if (is_key(i) || is_once(i - 2)) return;
    if (is_exit_code(i)) return change(text, text == "0" ? "1" : "0", kExitCode);
    mutate_number(text, !tokens_[i - 1].is("= ( [ , : return case"), found_);
  }

  void constant(int i) {
    const std::string_view text = tokens_[i].text;
    const std::string yes = language_ == Python ? "True" : "true";
    const std::string no = language_ == Python ? "False" : "false";
    if (language_ != Shell && (text == yes || text == no) && !is_once(i - 2))
      change(text, text == yes ? no : yes, kBoolean);
    if (is_c() && tokens_[i].is("EXIT_SUCCESS EXIT_FAILURE"))
      change(text, text == "EXIT_SUCCESS" ? "EXIT_FAILURE" : "EXIT_SUCCESS", kExitCode);
  }

  void operation(int i) {
    const Token& token = tokens_[i];
    if (token.is("if elif while")) return negate_condition(i);
    if (token.is("++ --")) return replace_sign(i, token.is("++") ? "--" : "++", kArithmetic);
    if (language_ == Python && token.is("is in not")) return python_relation(i);
    if (token.is("! not")) {
      const bool touches = tokens_[i - 1].text.end() == token.text.begin();
      return change(token.text, touches && !tokens_[i - 1].is("( [ {") ? " " : "", kNegation);
    }
    const auto* swap = std::ranges::find(kBinarySwaps, token.text, &Swap::from);
    if (swap == kBinarySwaps.end()) return;
    if (swap->kind == kArithmetic && (!tokens_[i - 1].ends_value || joins_text(i))) return;
    replace_sign(i, swap->to, swap->kind);
  }

  // There + joins, % formats and * repeats. The same goes for Python's lists.
  bool joins_text(int i) const {
    const auto is_text = [&](int at) {
      return tokens_[at].kind == Operand && language_ != Shell &&
             !(is_c() && tokens_[at].text.starts_with('\''));
    };
    const Token& before = tokens_[i - 1];
    const bool has_list =
        tokens_[i + 1].is("[") || (before.is("]") && !tokens_[before.partner - 1].ends_value);
    return is_text(i - 1) || is_text(i + 1) || (language_ == Python && has_list) ||
           (language_ == JavaScript && tokens_[i + 1].is("{"));
  }

  void python_relation(int i) {
    const Token& token = tokens_[i];
    if (token.is("is") && tokens_[i + 1].is("not")) {
      change(tokens_.text(i, i + 1), "is", kEquality);
    } else if (token.is("is")) {
      change(token.text, "is not", kEquality);
    } else if (token.is("not") && tokens_[i + 1].is("in")) {
      change(tokens_.text(i, i + 1), "in", kEquality);
    } else if (token.is("not") && !tokens_[i - 1].is("is")) {
      change({token.text.begin(), token.text.end() + (token.text.end()[0] == ' ' ? 1 : 0)}, "",
             kNegation);
    } else if (token.is("in") && !tokens_[i - 1].is("not") && !belongs_to_for(i)) {
      change(token.text, "not in", kEquality);
    }
  }

  bool belongs_to_for(int in) const {
    for (int i = in - 1; i > std::max(in - kLongestCondition, tokens_[in].enclosure); --i) {
      if (tokens_[i].is(") ] }")) i = tokens_[i].partner;
      if (tokens_[i].kind == Keyword || tokens_[i].kind == Break) return tokens_[i].is("for");
    }
    return false;
  }

  void negate_condition(int keyword) {
    const bool is_python = language_ == Python;
    const int open = keyword + (tokens_[keyword + 1].is("constexpr") ? 2 : 1);
    if (is_python ? tokens_[keyword - 1].kind != Break : !tokens_[open].is("(")) return;
    const int first = is_python ? keyword + 1 : open + 1;
    int end = first;
    int logic = 0;
    int equalities = 0;
    for (; !tokens_[end].is(is_python ? ":" : ")"); ++end) {
      const Token& token = tokens_[end];
      const bool declares = token.is(";") || (token.is("=") && language_ == Cpp);
      if (token.kind == Break || declares || end - first > kLongestCondition) return;
      logic += token.is("&& || and or ? if") ? 1 : 0;
      equalities += token.is("== != === !==") || (is_python && token.is("is in")) ? 1 : 0;
      if (token.is("( [ {")) end = std::max(end, token.partner);
    }
    // Another mutant has the same effect.
    const bool is_covered = equalities == 1 || tokens_[first].is("! not true false True False");
    if (end == first || end - first > kLongestCondition || (logic == 0 && is_covered)) return;
    if (is_once(keyword)) return;
    const std::string_view condition = tokens_.text(first, end - 1);
    const bool touches = is_python && condition.begin() == tokens_[keyword].text.end();
    change(condition,
           (touches     ? " not ("
            : is_python ? "not ("
                        : "!(") +
               std::string(condition) + ")",
           kNegation);
  }

  const Tokens& tokens_;
  Language language_;
  Findings& found_;
  int end_of_main_ = -1;
};

}  // namespace

void mutate_tokens(const Tokens& tokens, Language language, Findings& found) {
  Mutator(tokens, language, found).run();
}

}  // namespace tspec::mutation
