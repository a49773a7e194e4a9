#include "compiler/lowering/shell_places.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include "grammar/source.hpp"
#include "grammar/strings.hpp"

namespace tspec {
namespace {

using Kind = ShellPlace::Kind;

constexpr std::string_view kBreaks = " \t\n;&|()<>";

bool is_break(char c) { return kBreaks.find(c) != std::string_view::npos; }

// Thrown when the rest of the command cannot be read with certainty.
struct Lost {
  std::string_view where;
};

struct HereDocument {
  std::string delimiter;
  bool quoted = false;
  bool strips_tabs = false;
};

class Lexer {
 public:
  explicit Lexer(std::string_view command) : rest_(command) {}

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

  void skip(std::size_t count, ShellPlace place) {
    const std::string_view skipped = rest_.substr(0, count);
    if (!unsafe_.empty() && place.kind < Kind::Comment) place = {Kind::IntegersOnly, unsafe_};
    places_.insert(places_.end(), std::ranges::count(skipped, kHole), place);
    rest_.remove_prefix(skipped.size());
  }

  void commands(bool in_substitution) {
    std::vector<HereDocument> pending;
    int brackets = 0;
    bool has_case = false;
    while (!rest_.empty()) {
      if (rest_.starts_with(")#")) throw Lost{"after `)#`"};
      if (rest_.starts_with("<\\\n") || rest_.starts_with("(\\\n"))
        throw Lost{"after a split sign"};
      if (take("\\\n") || take("<<<")) continue;
      if (rest_[0] == '#') {
        skip(rest_.find('\n'), {Kind::Comment});
      } else if (take("<<")) {
        pending.push_back(here_document());
      } else if (take("\n")) {
        for (const HereDocument& document : pending) here_body(document);
        pending.clear();
      } else if (take("((")) {
        arithmetic('(', ')', 2);
      } else if (in_substitution && brackets == 0 && take(")")) {
        if (has_case) throw Lost{"after a `case` inside $( )"};
        if (!pending.empty()) throw Lost{"after an unfinished here-document"};
        return;
      } else if (is_break(rest_[0])) {
        brackets += static_cast<int>(rest_[0] == '(') - static_cast<int>(rest_[0] == ')');
        rest_.remove_prefix(1);
      } else {
        has_case |= replace_all(word(), "\\\n", "") == "case";
      }
    }
  }

  std::string_view word() {
    const std::string_view start = rest_;
    bool is_name = true;
    while (!rest_.empty() && !is_break(rest_[0])) {
      const auto first = static_cast<unsigned char>(rest_[0]);
      const bool opens_subscript =
          first == '[' && is_name && rest_.size() > 1 &&
          (rest_.data() != start.data() || (!is_break(rest_[1]) && rest_[1] != '['));
      is_name = is_name && (std::isalnum(first) || first == '_');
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
      if (is_break(rest_[0])) throw Lost{"after an unclosed ["};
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
      skip(inside.size(), {Kind::IntegersOnly, "in $'...'"});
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
      arithmetic('(', ')', 2);
    } else if (take("$[")) {
      arithmetic('[', ']', 1);
    } else if (take("$(")) {
      const Unsafe nested(*this, "");
      if (rest_.starts_with("\\\n")) throw Lost{"after a split sign"};
      commands(true);
    } else if (take("${")) {
      parameter(quoted);
    } else if (take("$")) {
      if (rest_.starts_with("\\\n")) throw Lost{"after a split sign"};
      if (!take("$") && at_hole()) skip(1, {Kind::Nowhere, "right after $"});
    } else {
      return false;
    }
    return true;
  }

  void parameter(bool quoted) {
    const Unsafe unsafe(*this, "in ${ }");
    while (!rest_.empty() && !take("}")) {
      if (quoted && rest_[0] == '\'') throw Lost{"after a ' inside \"${ }\""};
      if (!quotes() && !expansion(quoted)) skip(1, {Kind::Word});
    }
  }

  // Other shells read `((` and `$[` as commands and text, which only these signs could change.
  void arithmetic(char opener, char closer, int open) {
    const Unsafe unsafe(*this, "in arithmetic");
    while (!rest_.empty() && open > 0) {
      if (contains("'\"#", rest_.substr(0, 1))) throw Lost{"after a quote or # in arithmetic"};
      open += static_cast<int>(rest_[0] == opener) - static_cast<int>(rest_[0] == closer);
      if (!expansion(true)) skip(1, {Kind::Word});
    }
  }

  HereDocument here_document() {
    HereDocument document{.strips_tabs = take("-")};
    while (take(" ") || take("\t")) continue;
    const Unsafe unsafe(*this, "in a here-document's delimiter");
    const std::string_view written = word();
    for (const char c : written) {
      if (c == '\'' || c == '"' || (c == '\\' && written.find_first_of("'\"") == written.npos)) {
        document.quoted = true;
      } else if (std::isalnum(static_cast<unsigned char>(c)) || contains("_-.!", {&c, 1})) {
        document.delimiter += c;
      } else {
        throw Lost{"after this here-document"};
      }
    }
    return document;
  }

  void here_body(const HereDocument& document) {
    bool joined = false;
    while (!rest_.empty()) {
      std::string_view line = rest_.substr(0, rest_.find('\n'));
      skip(line.size() + 1, {Kind::IntegersOnly, "in a here-document"});
      while (document.strips_tabs && line.starts_with('\t')) line.remove_prefix(1);
      if (joined && std::string_view(document.delimiter).ends_with(line)) {
        throw Lost{"after this here-document"};
      }
      if (line == document.delimiter) return;
      joined = !document.quoted && line.ends_with('\\');
    }
  }

  std::string_view rest_;
  std::string_view unsafe_;
  int depth_ = 0;
  std::vector<ShellPlace> places_;
};

}  // namespace

std::vector<ShellPlace> find_shell_places(std::string_view command) {
  return Lexer(command).places();
}

}  // namespace tspec
