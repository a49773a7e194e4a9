// The upper half of the bash parser: lists, pipelines and compound commands.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/shell/scanner.hpp"

namespace tspec::bash {
namespace {

using Kind = Command::Kind;

class Parser {
 public:
  explicit Parser(std::string_view text) : in_(text, [this] { list(); }) {}

  Script script() {
    in_.script.statements = list();
    if (!in_.rest().empty()) in_.unexpected();
    return std::move(in_.script);
  }

 private:
  bool at_end_of_list() const {
    constexpr std::array kClosers = {"then", "elif", "else", "fi", "do", "done", "esac", "}"};
    return in_.rest().empty() || in_.at(")") || in_.at(";;") || in_.at(";&") ||
           std::ranges::any_of(kClosers, [&](const char* word) { return in_.at_keyword(word); });
  }

  void expect(std::string_view keyword) {
    if (!in_.take_keyword(keyword)) in_.unexpected(fmt::format("`{}`", keyword));
  }

  void expect_closing_bracket() {
    if (!in_.take(")")) in_.unexpected("`)`");
  }

  List list() {
    List statements;
    for (bool is_separated = true;;) {
      const bool starts_line = in_.skip_newlines();
      if (at_end_of_list()) return statements;
      if (!is_separated && !starts_line) in_.unexpected();
      Statement& made = statements.emplace_back(statement());
      made.starts_line = starts_line;
      if (in_.take("&")) made.ampersand = Range{in_.offset() - 1, in_.offset()};
      is_separated = made.ampersand || (!at_end_of_list() && in_.take(";"));
    }
  }

  List nonempty_list() {
    List statements = list();
    if (statements.empty()) in_.unexpected("a command");
    return statements;
  }

  Statement statement() {
    Statement made;
    made.pipelines.push_back(pipeline());
    while (in_.take("&&") || in_.take("||")) {
      made.operators.push_back({in_.offset() - 2, in_.offset()});
      in_.skip_newlines();
      made.pipelines.push_back(pipeline());
    }
    return made;
  }

  Pipeline pipeline() {
    Pipeline made{.begin = in_.offset()};
    for (;; in_.skip_blanks()) {
      if (in_.take_keyword("!")) {
        made.negations.push_back({in_.offset() - 1, in_.offset()});
      } else if (in_.take_keyword("time")) {
        in_.skip_blanks();
        in_.take_keyword("-p");
      } else {
        break;
      }
    }
    made.stages.push_back(command());
    while (!in_.at("||") && (in_.take("|&") || in_.take("|"))) {
      in_.skip_newlines();
      made.stages.push_back(command());
    }
    return made;
  }

  // Also skips the blanks after it.
  Command command() {
    const Scanner::Nesting nesting(in_);
    if (at_end_of_list() || in_.at_keyword("!")) in_.unexpected("a command");
    Command made{.range = {in_.offset(), in_.offset()}};
    const std::size_t expansions = in_.fallible_expansions;
    if (in_.take_keyword("function")) {
      in_.skip_blanks();
      function(made, in_.word());
    } else if (in_.take_keyword("coproc")) {
      coprocess(made);
    } else if (!compound(made)) {
      simple(made);
    }
    made.has_fallible_expansion = in_.fallible_expansions != expansions;
    return made;
  }

  void simple(Command& made) {
    for (;; in_.skip_blanks()) {
      if (in_.redirection(made)) continue;
      if (!in_.at_word()) break;
      const std::string_view word = in_.word();
      made.range.end = in_.offset();
      (made.words.empty() && is_assignment(word) ? made.assignments : made.words).push_back(word);
    }
    if (made.range.end == made.range.begin) in_.unexpected("a command");
    if (made.words.size() == 1 && in_.at("(")) function(made, made.words[0]);
  }

  // From after its name.
  void function(Command& made, std::string_view name) {
    made.function_name = name;
    in_.skip_blanks();
    const std::string_view rest = in_.rest();
    if (in_.at("(") && rest.find_first_not_of(" \t", 1) == rest.find(')')) {
      in_.take("(");
      in_.skip_blanks();
      expect_closing_bracket();
    }
    in_.skip_newlines();
    ++in_.function_depth;
    made.body_begin = in_.offset();
    if (!compound(made)) in_.unexpected("the function's body");
    --in_.function_depth;
    if (in_.awaits_here_document()) made.body_begin.reset();
    made.is_subshell_function = made.kind == Kind::Subshell;
    made.kind = Kind::Function;
    made.words.clear();
  }

  void coprocess(Command& made) {
    in_.skip_blanks();
    if (!compound(made)) {
      in_.word();
      made.range.end = in_.offset();
      in_.skip_blanks();
      if (!compound(made)) simple(made);
    }
    made.kind = Kind::Coprocess;
    made.words.clear();
  }

  // False if none starts here.
  bool compound(Command& made) {
    if (in_.arithmetic()) {
      made.kind = Kind::Test;
    } else if (in_.take_keyword("[[")) {
      made.kind = Kind::Test;
      in_.conditional();
    } else if (in_.take("(")) {
      made.kind = Kind::Subshell;
      made.bodies.push_back(nonempty_list());
      expect_closing_bracket();
    } else if (in_.take_keyword("{")) {
      made.kind = Kind::Group;
      body(made, "}");
    } else if (in_.take_keyword("if")) {
      if_clause(made);
    } else if (in_.take_keyword("case")) {
      case_clause(made);
    } else if (in_.take_keyword("for") || in_.take_keyword("select")) {
      for_clause(made);
    } else if (in_.take_keyword("while") || in_.take_keyword("until")) {
      made.kind = Kind::Loop;
      made.conditions.push_back(nonempty_list());
      expect("do");
      body(made, "done");
    } else {
      return false;
    }
    made.range.end = in_.offset();
    do in_.skip_blanks();
    while (in_.redirection(made));
    return true;
  }

  void body(Command& made, std::string_view closer) {
    made.bodies.push_back(nonempty_list());
    expect(closer);
  }

  void if_clause(Command& made) {
    made.kind = Kind::Branch;
    do {
      made.conditions.push_back(nonempty_list());
      expect("then");
      made.bodies.push_back(nonempty_list());
    } while (in_.take_keyword("elif"));
    if (in_.take_keyword("else")) made.bodies.push_back(nonempty_list());
    expect("fi");
  }

  void for_clause(Command& made) {
    made.kind = Kind::Loop;
    in_.skip_blanks();
    if (!in_.arithmetic()) in_.word();
    in_.skip_newlines();
    if (in_.take_keyword("in")) {
      for (in_.skip_blanks(); in_.at_word(); in_.skip_blanks()) in_.word();
    }
    in_.take(";");
    in_.skip_newlines();
    const bool has_braces = in_.take_keyword("{");
    if (!has_braces) expect("do");
    body(made, has_braces ? "}" : "done");
  }

  void case_clause(Command& made) {
    made.kind = Kind::Branch;
    in_.skip_blanks();
    in_.word();
    in_.skip_newlines();
    expect("in");
    do {
      in_.skip_newlines();
      if (in_.at_keyword("esac")) break;
      in_.take("(");
      do {
        in_.skip_blanks();
        in_.word();
        in_.skip_blanks();
      } while (in_.take("|"));
      expect_closing_bracket();
      made.bodies.push_back(list());
    } while (in_.take(";;&") || in_.take(";;") || in_.take(";&"));
    expect("esac");
  }

  Scanner in_;
};

}  // namespace

Script parse(std::string_view text) { return Parser(text).script(); }

}  // namespace tspec::bash
