// Tells the signs in C's and C++'s types from operators. Without the headers that cannot be
// certain, so it also goes by how people write. A wrong guess gives a mutant that does not build,
// or leaves one out.
#include <algorithm>
#include <set>

#include "tools/mutation/languages/languages.hpp"

namespace tspec::mutation {
namespace {

using enum Token::Kind;

constexpr std::string_view kTypeWords =
    "auto bool char const double float int long restrict short signed unsigned void volatile "
    "_Bool FILE DIR";
constexpr int kLongestTemplate = 300;
constexpr int kDeepestTemplate = 12;

class Marker {
 public:
  Marker(Tokens& tokens, Language language) : tokens_(tokens), is_cpp_(language == Language::Cpp) {}

  void run() {
    for (int i = 0; i < tokens_.size(); ++i) {
      if (names_type(i)) types_.insert(tokens_[i].text);
    }
    for (int i = 0; i < tokens_.size(); ++i) {
      const Token& token = tokens_[i];
      if (token.is_inert) continue;
      if (is_in_declaration(i)) {
        mark(i, i);
      } else if (is_cpp_ && token.is("<")) {
        mark(i, end_of_template(i));
      } else if (token.is(")") && is_cast(i)) {
        tokens_.edit(i).ends_value = false;
      }
    }
  }

 private:
  bool is_in_declaration(int i) const {
    const Token& token = tokens_[i];
    if (tokens_[i - 1].kind == Keyword && tokens_[i - 1].is("operator")) return true;
    if (token.is("*") || (is_cpp_ && token.is("&&"))) return is_declarator(i);
    // A pure virtual function.
    return is_cpp_ && token.is("0") && tokens_[i - 1].is("=") &&
           tokens_[i - 2].is(") const noexcept override");
  }

  void mark(int first, int last) {
    for (int i = first; i <= last; ++i) tokens_.edit(i).is_inert = true;
  }

  // Whether nothing stands between this token and the next.
  bool touches_next(int i) const { return tokens_[i].text.end() == tokens_[i + 1].text.begin(); }

  bool names_type(int i) const {
    if (tokens_[i].kind != Name) return false;
    return tokens_[i - 1].is("struct union enum class typename using") ||
           (tokens_[i + 1].kind == Name && tokens_[i + 2].is("; , = ) (")) ||
           (tokens_[i - 1].is("}") && tokens_[i + 1].is(";")) ||
           (tokens_[i + 1].is(";") &&
            (tokens_[i - 2].is("typedef") || tokens_[i - 3].is("typedef")));
  }

  bool is_type(int i) const {
    const Token& token = tokens_[i];
    return token.kind == Name && !tokens_[i - 1].is(". ->") &&
           (token.is(kTypeWords) || token.text.ends_with("_t") || types_.contains(token.text));
  }

  // Or -1, if it is a comparison.
  int end_of_template(int open) const {
    const Token& head = tokens_[open - 1];
    if (head.kind != Name && !head.is("template ]")) return -1;
    const bool is_certain = head.is("template") || is_type(open + 1);
    if (!is_certain && !touches_next(open - 1) && !touches_next(open)) return -1;
    int depth = 1;
    bool has_logic = false;
    for (int i = open + 1; i < std::min(open + kLongestTemplate, tokens_.size()); ++i) {
      const Token& token = tokens_[i];
      if (depth > kDeepestTemplate || token.is("; ) ] }") || (!is_certain && token.is("{ ?")))
        return -1;
      has_logic |= token.is("&& ||");
      if (token.is("( [ {")) i = std::max(i, token.partner);
      depth += token.is("<") ? 1 : token.is(">") ? -1 : token.is(">>") ? -2 : 0;
      if (depth > 0) continue;
      const Token::Kind next = tokens_[i + 1].kind;
      const bool compares =
          next == Number || next == Operand ||
          (has_logic && (!touches_next(i - 1) || (next == Name && touches_next(i))));
      return compares && !is_certain ? -1 : i;
    }
    return -1;
  }

  bool is_among_parameters(int i) const {
    const int open = tokens_[i].enclosure;
    if (!tokens_[open].is("(") || tokens_[open - 1].kind != Name) return false;
    const Token& before = tokens_[open - 2];
    return (before.kind == Name || before.is_inert) && tokens_[open].enclosure < 0 &&
           !tokens_[open - 1].is("constexpr");
  }

  bool is_declarator(int i) const {
    const Token& before = tokens_[i - 1];
    if (tokens_[i + 1].is(") , > >> ... [ ; = const") || is_type(i - 1)) return true;
    // Nothing is multiplied by an address, and `a**p` has no blank after it.
    if (tokens_[i].is("*") &&
        (tokens_[i + 1].is("& &&") || (tokens_[i + 1].is("*") && !touches_next(i + 1))))
      return true;
    if (before.is_inert) return tokens_[i].is("*") || touches_next(i - 1) != touches_next(i);
    if (before.kind != Name) return false;
    const bool ends_line = tokens_[i].text.end()[0] == '\n' || tokens_[i].text.end()[0] == '\r';
    if (touches_next(i - 1) != touches_next(i) && !ends_line) return true;
    if (!tokens_[i].is("*")) return false;
    const bool starts_statement = tokens_[i - 2].is("; { } static extern const typedef inline") &&
                                  !tokens_[tokens_[i].enclosure].is("(") &&
                                  !tokens_[i + 2].is("} < <= >") && tokens_[i + 1].kind != Number;
    return starts_statement || tokens_[i + 2].is("=") || is_among_parameters(i);
  }

  bool is_cast(int close) const {
    const Token& head = tokens_[tokens_[close].partner - 1];
    return (is_type(close - 1) || tokens_[close - 1].is("*")) && head.kind != Name &&
           !head.is("sizeof");
  }

  Tokens& tokens_;
  bool is_cpp_;
  std::set<std::string_view> types_;
};

}  // namespace

void mark_types(Tokens& tokens, Language language) { Marker(tokens, language).run(); }

}  // namespace tspec::mutation
