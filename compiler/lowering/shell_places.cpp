#include "compiler/lowering/shell_places.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <string>
#include <utility>

#include "base/source.hpp"
#include "base/strings.hpp"
#include "runtime/shell/scanner.hpp"

namespace tspec {
namespace {

using Kind = ShellPlace::Kind;

constexpr std::string_view kJoint = "\\\n";

// Whether digits after `text` would name a parameter, or lengthen the name of one.
bool ends_in_parameter(std::string_view text) {
  while (!text.empty() && is_name_letter(text.back())) text.remove_suffix(1);
  return text.ends_with('$') && (!text.ends_with("\\$") || text.ends_with("\\\\$"));
}

// In [[ ]], bash evaluates the operands of these, quoted or not.
bool evaluates_operands(std::string_view word) {
  constexpr std::array kTests = {"-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-v"};
  return std::ranges::count(kTests, word) > 0;
}

// Thrown when the rest of the command cannot be read with certainty.
struct Lost {
  std::string_view where;
};

struct HereDocument {
  std::string delimiter;
  bool quoted = false;
  bool strips_tabs = false;
};

// What the words and signs so far mean for the next word.
struct CommandState {
  enum class Next { Argument, File, Descriptor, Number };
  Next next = Next::Argument;
  std::size_t previous_word = 0;  // its first place
  int brackets = 0;
  bool has_case = false;
  bool in_test = false;
  bool in_array = false;
};

// Whether some shell, or some number in it, could make this line the end of the document.
bool might_end(const HereDocument& document, std::string_view line) {
  const std::string_view delimiter = document.delimiter;
  if (line.starts_with(delimiter) && contains(line, ")")) return true;
  const std::size_t hole = line.find(kHole);
  return hole < delimiter.size() && delimiter.starts_with(line.substr(0, hole)) &&
         contains("-0123456789", delimiter.substr(hole, 1));
}

class Lexer {
 public:
  explicit Lexer(std::string_view command, int depth = 0)
      : command_(command), rest_(command), depth_(depth) {}

  std::vector<ShellPlace> places() {
    try {
      commands(false);
    } catch (const Lost& lost) {
      skip(rest_.size(), {Kind::IntegersOnly, lost.where});
    }
    return std::move(places_);
  }

 private:
  // Sets where quoting does not help, for as long as it lives.
  class Unsafe {
   public:
    Unsafe(Lexer& lexer, std::string_view where) : lexer_(lexer), outer_(lexer.unsafe_) {
      if (lexer.depth_ == kMaxNesting) throw Lost{"this deep in the command"};
      ++lexer.depth_;
      if (outer_.empty()) lexer.unsafe_ = where;
    }
    Unsafe(const Unsafe&) = delete;
    ~Unsafe() {
      --lexer_.depth_;
      lexer_.unsafe_ = outer_;
    }

   private:
    Lexer& lexer_;
    std::string_view outer_;
  };

  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  bool at_hole() const { return rest_.starts_with(kHole); }

  void skip(std::size_t count, ShellPlace place, bool expands = true) {
    const std::string_view skipped = rest_.substr(0, count);
    if (!unsafe_.empty() && place.kind < Kind::Comment) place = {Kind::IntegersOnly, unsafe_};
    for (const char& c : skipped) {
      if (c != kHole) continue;
      const bool joins_name =
          expands && place.kind == Kind::IntegersOnly && ends_in_parameter({command_.begin(), &c});
      if (place.kind < Kind::Comment) own_places_.push_back(places_.size());
      places_.push_back(joins_name ? ShellPlace{Kind::Nowhere, "right after $ or $name"} : place);
    }
    rest_.remove_prefix(skipped.size());
  }

  void restrict_to_integers(std::size_t first, std::string_view where) {
    for (ShellPlace& place : std::span(places_).subspan(first)) {
      if (place.kind < Kind::Comment) place = {Kind::IntegersOnly, where};
    }
  }

  void give_up_at_unclear_signs() const {
    if (!contains("()|<>", rest_.substr(0, 1))) return;
    const std::string_view after = rest_.substr(1);
    // bash may be in a pattern or a word here, where # starts no comment.
    if (contains("()|", rest_.substr(0, 1)) && after.starts_with('#')) {
      throw Lost{"after a # that touches a bracket or bar"};
    }
    if (after.starts_with(kJoint) && after.find_first_of(" \t", kJoint.size()) != kJoint.size()) {
      throw Lost{"after a split sign"};
    }
  }

  void commands(bool in_substitution) {
    std::vector<HereDocument> pending;
    CommandState state{.previous_word = places_.size()};
    while (!rest_.empty()) {
      give_up_at_unclear_signs();
      // bash survives this syntax error, and reads on from the next line, even inside quotes.
      if (state.in_array && contains(";&|(<>", rest_.substr(0, 1))) throw Lost{"after this array"};
      if (take(kJoint)) continue;
      if (take("<<<")) {
        state.next = CommandState::Next::File;
      } else if (rest_[0] == '#') {
        skip(rest_.find('\n'), {Kind::Comment});
      } else if (take("<<")) {
        pending.push_back(here_document());
        ++awaited_documents_;
      } else if (take("\n")) {
        if (awaited_documents_ != pending.size()) throw Lost{"after an unfinished here-document"};
        for (const HereDocument& document : std::exchange(pending, {})) here_body(document);
        awaited_documents_ = 0;
      } else if (take("((")) {
        arithmetic('(', ')', 2, false);
      } else if (in_substitution && state.brackets == 0 && take(")")) {
        if (state.has_case) throw Lost{"after a `case` inside $( )"};
        if (!pending.empty()) throw Lost{"after an unfinished here-document"};
        return;
      } else if (is_shell_break(rest_[0])) {
        sign(state);
      } else {
        command_word(state);
      }
    }
  }

  void sign(CommandState& state) {
    using enum CommandState::Next;
    if (take(">&") || take("<&")) {
      state.next = Descriptor;
    } else if (take(">") || take("<")) {
      state.next = File;
    } else if (take("(")) {
      ++state.brackets;
      state.next = Argument;
    } else if (take(")")) {
      --state.brackets;
      state.in_array = false;
    } else {
      rest_.remove_prefix(1);
    }
  }

  void command_word(CommandState& state) {
    using enum CommandState::Next;
    const std::size_t first = places_.size();
    const std::size_t own_first = own_places_.size();
    const std::string text = replace_all(word(state.in_array), kJoint, "");
    // Those inside a $( ) belong to its own words.
    for (const std::size_t place : std::span(own_places_).subspan(own_first)) {
      places_[place].takes_one_word = state.next == File || bash::is_assignment(text);
    }
    own_places_.resize(own_first);
    // bash expands the word after >& twice.
    if (state.next == Descriptor) restrict_to_integers(first, "after >& or <&");
    const bool is_numeric_test = state.in_test && evaluates_operands(text);
    if (state.next == Number || is_numeric_test) {
      restrict_to_integers(is_numeric_test ? state.previous_word : first, "as a number in [[ ]]");
    }
    state.next = is_numeric_test ? Number : Argument;
    state.previous_word = first;
    state.has_case |= text == "case";
    state.in_test = text == "[[" || (state.in_test && text != "]]");
    if (text.ends_with('=') && !state.in_array && rest_.starts_with('(')) {
      give_up_at_unclear_signs();
      sign(state);
      state.in_array = true;
    }
  }

  std::string_view word(bool in_array = false) {
    const std::string_view start = rest_;
    take("{");  // as in {name[0]}>file
    bool is_name = true;
    while (!rest_.empty() && !is_shell_break(rest_[0])) {
      if (take(kJoint)) continue;
      const bool opens_subscript = rest_[0] == '[' && is_name && rest_.size() > 1 &&
                                   (in_array || rest_.data() != start.data() ||
                                    (!is_shell_break(rest_[1]) && rest_[1] != '['));
      is_name = is_name && is_name_letter(rest_[0]);
      if (opens_subscript) {
        subscript();
      } else if (!quotes() && !expansion(false)) {
        skip(1, {Kind::Word});
      }
    }
    return start.substr(0, start.size() - rest_.size());
  }

  // bash evaluates what stands in `name[...]=`, quoted or not.
  void subscript() {
    const Unsafe unsafe(*this, "in [ ] of a word");
    int open = 0;
    do {
      if (is_shell_break(rest_[0])) throw Lost{"after an unclosed ["};
      open += static_cast<int>(rest_[0] == '[') - static_cast<int>(rest_[0] == ']');
      if (!quotes() && !expansion(false)) skip(1, {Kind::Word});
    } while (open > 0 && !rest_.empty());
  }

  bool quotes() {
    if (take("'")) {
      skip(rest_.find('\''), {Kind::SingleQuotes});
      take("'");
    } else if (take("$'")) {
      const std::string_view inside = rest_.substr(0, rest_.find('\''));
      if (inside.ends_with('\\')) throw Lost{"in or after $'...\\'...'"};
      skip(inside.size(), {Kind::IntegersOnly, "in $'...'"}, false);
      take("'");
    } else if (take("\"")) {
      while (!rest_.empty() && !take("\"")) {
        if (!expansion(true)) skip(1, {Kind::DoubleQuotes});
      }
    } else {
      return false;
    }
    return true;
  }

  // What is special inside double quotes too.
  bool expansion(bool quoted) {
    if (take("\\")) {
      skip(1, {Kind::Nowhere, "after a backslash"});
    } else if (take("`")) {
      while (!rest_.empty() && !take("`")) {
        skip(rest_[0] == '\\' ? 2 : 1, {Kind::IntegersOnly, "in backticks"});
      }
    } else if (take("$((")) {
      arithmetic('(', ')', 2, true);
    } else if (take("$[")) {
      arithmetic('[', ']', 1, false);
    } else if (take("$(")) {
      const Unsafe nested(*this, "");
      if (rest_.starts_with("\\\n")) throw Lost{"after a split sign"};
      commands(true);
    } else if (take("${")) {
      parameter(quoted);
    } else if (take("$$")) {
      // bash reads this once as $$ and once as the start of a substitution.
      if (!rest_.empty() && contains("({['\\", rest_.substr(0, 1))) throw Lost{"after this $$"};
    } else if (take("$")) {
      if (rest_.starts_with("\\\n")) throw Lost{"after a split sign"};
      if (at_hole()) skip(1, {Kind::Nowhere, "right after $"});
    } else {
      return false;
    }
    return true;
  }

  void parameter(bool quoted) {
    const Unsafe unsafe(*this, "in ${ }");
    while (!rest_.empty() && !take("}")) {
      if (quoted && (rest_[0] == '\'' || rest_.starts_with("$'")))
        throw Lost{"after a ' inside \"${ }\""};
      if (!quotes() && !expansion(quoted)) skip(1, {Kind::Word});
    }
  }

  // Other shells read `((` and `$[` as commands and text, which only these signs could change.
  void arithmetic(char opener, char closer, int open, bool is_portable) {
    const Unsafe unsafe(*this, "in arithmetic");
    while (!rest_.empty() && open > 0) {
      if (contains("'\"#", rest_.substr(0, 1))) throw Lost{"after a quote or # in arithmetic"};
      if (!is_portable && rest_.starts_with('<') && contains("<\\", rest_.substr(1, 1))) {
        throw Lost{"after a << that sh reads as a here-document"};
      }
      if (is_portable && open == 2 && rest_.starts_with(')') && !rest_.starts_with("))")) {
        throw Lost{"after a $(( that is not arithmetic"};
      }
      open += static_cast<int>(rest_[0] == opener) - static_cast<int>(rest_[0] == closer);
      if (!expansion(true)) skip(1, {Kind::Word});
    }
  }

  HereDocument here_document() {
    HereDocument document{.strips_tabs = take("-")};
    while (take(" ") || take("\t")) continue;
    const Unsafe unsafe(*this, "in a here-document's delimiter");
    // A quote or backslash that is itself quoted would be part of the delimiter.
    char quote = 0;
    bool is_escaped = false;
    for (const char c : word()) {
      const bool is_quoting =
          !std::exchange(is_escaped, false) && (quote ? c == quote : contains("'\"\\", {&c, 1}));
      if (is_quoting) {
        document.quoted = true;
        is_escaped = c == '\\';
        quote = quote || is_escaped ? '\0' : c;
      } else if (std::isalnum(static_cast<unsigned char>(c)) || contains("_-.!", {&c, 1})) {
        document.delimiter += c;
      } else {
        throw Lost{"after this here-document"};
      }
    }
    return document;
  }

  void here_body(const HereDocument& document) {
    const char* const start = rest_.data();
    bool joined = false;
    while (!rest_.empty()) {
      std::string_view line = rest_.substr(0, rest_.find('\n'));
      skip(line.size() + 1, {Kind::IntegersOnly, "in a here-document"}, !document.quoted);
      while (document.strips_tabs && line.starts_with('\t')) line.remove_prefix(1);
      if ((joined && std::string_view(document.delimiter).ends_with(line)) ||
          might_end(document, line)) {
        throw Lost{"after this here-document"};
      }
      if (line == document.delimiter) break;
      joined = !document.quoted && line.ends_with('\\');
    }
    if (!document.quoted) Lexer({start, rest_.begin()}, depth_).require_closed_expansions();
  }

  // dash reads on past the delimiter to the end of a substitution; bash does not.
  void require_closed_expansions() {
    while (!rest_.empty()) {
      if (!expansion(true)) {
        skip(1, {Kind::Word});
      } else if (rest_.empty()) {
        throw Lost{"after this here-document"};
      }
    }
  }

  std::string_view command_;
  std::string_view rest_;
  std::string_view unsafe_;
  int depth_;
  std::size_t awaited_documents_ = 0;
  std::vector<std::size_t> own_places_;  // of the words that are being read
  std::vector<ShellPlace> places_;
};

}  // namespace

bool is_shell_break(char c) { return contains(" \t\n;&|()<>", {&c, 1}); }

std::vector<ShellPlace> find_shell_places(std::string_view command) {
  return Lexer(command).places();
}

}  // namespace tspec
