#include "runtime/shell/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/source.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec::bash {
namespace {

constexpr std::string_view kJoint = "\\\n";

bool is_sign(char c, std::string_view signs) { return signs.find(c) != std::string_view::npos; }
bool is_break(char c) { return is_sign(c, " \t\n;&|()<>"); }

std::size_t name_length(std::string_view text) {
  return std::ranges::find_if_not(text, is_name_letter) - text.begin();
}

// The `2` of 2>file, or the `{name}` of {name}>file.
std::size_t descriptor_length(std::string_view text) {
  if (!text.starts_with('{')) return std::min(text.find_first_not_of("0123456789"), text.size());
  const std::size_t length = name_length(text.substr(1));
  return length > 0 && text.substr(1 + length).starts_with('}') ? length + 2 : 0;
}

// Whether the brackets that `text` opens with (( are closed by )) together.
bool closes_as_arithmetic(std::string_view text) {
  int open = 0;
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (is_sign(text[i], "'\"")) {
      i = std::min(text.find(text[i], i + 1), text.size());
    } else if (text[i] == '(') {
      ++open;
    } else if (text[i] == ')' && --open == 0) {
      return text.substr(i + 1).starts_with(')');
    }
  }
  return false;
}

// As in a[i + 1]=x or a=([1<<2]=x).
bool starts_subscript(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  text = text.substr(0, kLongest);
  const std::size_t end = text.find_first_of("[]\n;", 1);
  return end != std::string_view::npos && text[1] != ' ' &&
         (text.substr(end).starts_with("]=") || text.substr(end).starts_with("]+="));
}

}  // namespace

std::string unquoted(std::string_view word) {
  std::string text;
  char quote = 0;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const char c = word[i];
    const bool has_next = i + 1 < word.size();
    if (quote ? c == quote : is_sign(c, "'\"")) {
      quote = quote ? '\0' : c;
    } else if (c == '\\' && has_next &&
               (!quote || (quote == '"' && is_sign(word[i + 1], "$`\"\\")))) {
      text += word[++i];
    } else if (quote || c != '$' || !has_next || !is_sign(word[i + 1], "'\"")) {
      text += c;
    }
  }
  return text;
}

bool is_assignment(std::string_view word) {
  const std::string_view rest = word.substr(name_length(word));
  return rest.size() < word.size() && (rest.starts_with('=') || rest.starts_with("+=") ||
                                       (rest.starts_with('[') && contains(rest, "=")));
}

Scanner::Nesting::Nesting(Scanner& scanner) : scanner_(scanner) {
  if (scanner.depth_ == kMaxNesting) throw SyntaxError(scanner.offset_, "it is nested too deeply");
  ++scanner.depth_;
}

bool Scanner::at_word() const {
  return offset_ < text_.size() && (!is_break(text_[offset_]) || at("<(") || at(">("));
}

bool Scanner::at_keyword(std::string_view keyword) const {
  if (!at(keyword)) return false;
  std::string_view after = rest().substr(keyword.size());
  while (after.starts_with(kJoint)) after.remove_prefix(kJoint.size());
  return after.empty() || is_break(after[0]);
}

bool Scanner::take(std::string_view sign) {
  if (!at(sign)) return false;
  offset_ += sign.size();
  return true;
}

bool Scanner::take_keyword(std::string_view keyword) {
  return at_keyword(keyword) && take(keyword);
}

void Scanner::skip_blanks() {
  while (take(" ") || take("\t") || take(kJoint)) continue;
  if (at("#")) offset_ = std::min(text_.find('\n', offset_), text_.size());
}

bool Scanner::skip_newlines() {
  bool has_newline = false;
  for (skip_blanks(); take("\n"); skip_blanks()) {
    has_newline = true;
    for (const HereDocument& document : std::exchange(pending_, {})) here_document(document);
  }
  return has_newline;
}

void Scanner::unexpected(std::string_view wanted) const {
  const std::size_t length = std::ranges::find_if(rest(), is_break) - rest().begin();
  const std::string found = rest().empty() ? "the end of the command"
                            : at("\n")
                                ? "the end of the line"
                                : in_quotes(rest().substr(0, std::max<std::size_t>(length, 1)));
  throw SyntaxError(offset_, wanted.empty() ? fmt::format("{} is unexpected", found)
                                            : fmt::format("expected {}, not {}", wanted, found));
}

void Scanner::unclosed(std::size_t offset, std::string_view opener) {
  throw SyntaxError(offset, fmt::format("a {} is never closed", opener));
}

std::string_view Scanner::word() {
  if (!at_word()) unexpected("a word");
  const std::size_t begin = offset_;
  const auto so_far = [&] { return text_.substr(begin, offset_ - begin); };
  while (offset_ < text_.size()) {
    if (take("<(") || take(">(")) {
      substitution(Substitution::Kind::Process);
    } else if (at("(") && so_far().ends_with('=') && is_assignment(so_far())) {
      array();
    } else if (at("[") && name_length(so_far()) == so_far().size() && starts_subscript(rest())) {
      brackets('[', ']');
    } else if (at("(") && is_sign(text_[offset_ - 1], "?*+@!")) {
      brackets('(', ')');
    } else if (is_break(text_[offset_])) {
      break;
    } else if (!quotes() && !expansion(false)) {
      ++offset_;
    }
  }
  return so_far();
}

void Scanner::array() {
  const Nesting nesting(*this);
  take("(");
  for (skip_newlines(); !take(")"); skip_newlines()) word();
}

void Scanner::until(char closer, bool escapes, std::string_view opener) {
  const std::size_t begin = offset_;
  for (; offset_ < text_.size(); ++offset_) {
    if (take({&closer, 1})) return;
    if (escapes && at("\\")) ++offset_;
  }
  unclosed(begin, opener);
}

bool Scanner::quotes() {
  const std::size_t begin = offset_;
  if (take("'")) {
    until('\'', false, "' quote");
  } else if (take("$'")) {
    until('\'', true, "' quote");
  } else if (take("\"")) {
    while (!take("\"")) {
      if (rest().empty()) unclosed(begin, "\" quote");
      if (!expansion(true)) ++offset_;
    }
  }
  return offset_ != begin;
}

// What is special inside double quotes too.
bool Scanner::expansion(bool in_quotes) {
  const std::size_t begin = offset_;
  if (take("\\")) {
    offset_ = std::min(offset_ + 1, text_.size());
  } else if (take("`")) {
    until('`', true, "backtick");
    using enum Substitution::Kind;
    if (substitution_depth_ == 0) {
      script.substitutions.push_back(
          {in_quotes ? QuotedBackticks : Backticks, {begin + 1, offset_ - 1}, function_depth > 0});
    }
  } else if (!take("$$") && take("$") && !arithmetic()) {
    if (take("(")) {
      substitution(Substitution::Kind::Command);
    } else if (at("{") || at("[")) {
      ++fallible_expansions;
      at("{") ? brackets('{', '}') : brackets('[', ']');
    } else {
      parameter_name();
    }
  }
  return offset_ != begin;
}

void Scanner::parameter_name() {
  const std::size_t length = name_length(rest());
  if (length > 0 && substitution_depth_ == 0)
    script.parameters.push_back({offset_, offset_ + length});
  offset_ += length;
}

void Scanner::brackets(char opener, char closer) {
  const Nesting nesting(*this);
  const std::size_t begin = offset_++;
  const std::size_t earlier = script.substitutions.size();
  if (opener == '{') {
    take("#");
    parameter_name();
  }
  // In ${ }, only the braces of further expansions pair up.
  for (int open = 1; open > 0;) {
    if (rest().empty()) unclosed(begin, {&opener, 1});
    if (quotes() || expansion(false)) continue;
    const char c = text_[offset_++];
    open += static_cast<int>(c == opener && c != '{') - static_cast<int>(c == closer);
  }
  for (std::size_t i = earlier; i < script.substitutions.size(); ++i)
    script.substitutions[i].is_in_brackets = true;
}

bool Scanner::arithmetic() {
  if (!at("((") || !closes_as_arithmetic(rest())) return false;
  ++fallible_expansions;
  brackets('(', ')');
  return true;
}

void Scanner::conditional() {
  const std::size_t begin = offset_;
  for (skip_newlines(); !take_keyword("]]"); skip_newlines()) {
    if (rest().empty()) unclosed(begin, "[[");
    if (at_word()) {
      word();
      continue;
    }
    ++offset_;
    // In a regex such as (#|;), it starts no comment.
    if (at("#")) word();
  }
}

void Scanner::substitution(Substitution::Kind kind) {
  const Nesting nesting(*this);
  const std::size_t begin = offset_;
  std::vector<HereDocument> outer = std::exchange(pending_, {});
  ++substitution_depth_;
  parse_list_();
  --substitution_depth_;
  if (rest().empty()) unclosed(begin, kind == Substitution::Kind::Command ? "$(" : "(");
  if (!pending_.empty()) unexpected("the lines of the here-document");
  if (!take(")")) unexpected();
  pending_ = std::move(outer);
  if (substitution_depth_ == 0)
    script.substitutions.push_back({kind, {begin, offset_ - 1}, function_depth > 0});
}

bool Scanner::redirection(Command& command) {
  constexpr std::array<std::string_view, 12> kSigns = {"&>>", "&>", "<<<", "<<-", "<<", "<&",
                                                       "<>",  "<",  ">>",  ">&",  ">|", ">"};
  const std::size_t prefix = descriptor_length(rest());
  const std::string_view after = rest().substr(prefix);
  const auto* sign =
      std::ranges::find_if(kSigns, [&](auto each) { return after.starts_with(each); });
  if (sign == kSigns.end() || after.starts_with("<(") || after.starts_with(">(") ||
      (prefix > 0 && after[0] == '&'))
    return false;
  const std::string_view descriptor = rest().substr(0, prefix);
  offset_ += prefix + sign->size();
  skip_blanks();
  const std::size_t substitutions = script.substitutions.size();
  const std::string_view target = word();
  if (*sign == "<<" || *sign == "<<-") {
    script.substitutions.resize(substitutions);
    script.has_here_document = true;
    pending_.push_back(
        {unquoted(target), target.find_first_of("'\"\\") != std::string::npos, *sign == "<<-"});
  }
  const bool is_certain = sign->ends_with('&') ? target.size() == 1 && is_sign(target[0], "012-")
                                               : target == "/dev/null";
  command.has_fallible_redirection |= !is_certain;
  if (descriptor == "2" || sign->starts_with('&') ||
      (*sign == ">&" && prefix == 0 && target != "2" && target != "-")) {
    command.redirects_errors = true;
    command.closes_errors = sign->ends_with('&') && unquoted(target) == "-";
  }
  command.range.end = offset_;
  return true;
}

void Scanner::here_document(const HereDocument& document) {
  const std::size_t begin = offset_;
  std::size_t end = text_.size();
  for (bool is_joined = false; offset_ < text_.size();) {
    const std::size_t line_begin = offset_;
    if (document.strips_tabs) offset_ = std::min(text_.find_first_not_of('\t', offset_), end);
    const std::string_view line = rest().substr(0, rest().find('\n'));
    offset_ = std::min(offset_ + line.size() + 1, end);
    if (!is_joined && line == document.delimiter) {
      end = line_begin;
      break;
    }
    const std::size_t backslashes = line.size() - (line.find_last_not_of('\\') + 1);
    is_joined = !document.is_quoted && backslashes % 2 == 1;
  }
  // bash only warns, and would take the commands below for text.
  if (end == text_.size()) {
    throw SyntaxError(begin - 1, fmt::format("no line ends the here-document; it must be just {}",
                                             in_quotes(document.delimiter)));
  }
  if (document.is_quoted) return;
  const std::string_view whole = std::exchange(text_, text_.substr(0, end));
  const std::size_t next = std::exchange(offset_, begin);
  while (offset_ < end) {
    if (!expansion(false)) ++offset_;
  }
  text_ = whole;
  offset_ = next;
}

}  // namespace tspec::bash
