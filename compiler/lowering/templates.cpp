#include "compiler/lowering/templates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "compiler/expressions/regex_places.hpp"
#include "compiler/lowering/shell_commands.hpp"
#include "compiler/lowering/shell_places.hpp"
#include "grammar/words.hpp"

namespace tspec {
namespace {

std::string flatten(const Parts& parts, std::string_view hole) {
  std::string text;
  for (const Part& part : parts) text += part.is_value ? hole : part.text;
  return text;
}

std::string with_holes(const Parts& parts) { return flatten(parts, {&kHole, 1}); }

// A list gives one word per item, so an empty one must not leave its quotes behind as a word.
void unwrap_lone_list(Piece& piece, Piece& next) {
  const char quote = piece.insertion == Insertion::InSingleQuotes ? '\'' : '"';
  const std::string_view before = piece.text;
  const bool opens_word = before.ends_with(quote) && before.size() > 1 &&
                          contains(" \t\n", before.substr(before.size() - 2, 1));
  if (piece.insertion == Insertion::ShellWord || !opens_word || !next.text.starts_with(quote))
    return;
  piece.text.pop_back();
  next.text.erase(0, 1);
  piece.insertion = Insertion::ShellWord;
}

// An empty list must not let its neighbours touch: `$a` and `b`, `<` and `<`, a blank and `#`.
void fence_list(Piece& next) {
  std::string_view after = next.text;
  while (after.starts_with("\\\n")) after.remove_prefix(2);
  if (after.empty() || contains(" \t\n", after.substr(0, 1))) return;
  next.text.insert(0, is_shell_break(after[0]) ? " " : "''");
}

// `>log` may be meant, but not as what an empty VAR has left of `{{PROGRAM}} >log`.
bool is_empty(std::string_view script, const Directive& directive) {
  return directive.text.value().starts_with("{{") ? only_redirects(script) : has_no_command(script);
}

void note_commands_of_values(Template& text, std::string_view script) {
  for (const std::vector<std::size_t>& holes : find_commands_of_values(script)) {
    std::vector<const Formula*>& values = text.commands_of_values.emplace_back();
    for (const std::size_t hole : holes) values.push_back(text.pieces.at(hole).value);
  }
}

}  // namespace

bool has_values(const Template& text) {
  return std::ranges::any_of(text.pieces, [](const Piece& piece) { return piece.value; });
}

Parts TemplateMaker::parts(const Directive& directive) {
  return scope_.expand(directive.text, directive.escaped);
}

// The last piece never has a value.
Template TemplateMaker::plain(const Parts& parts) {
  Template text = literal("");
  for (const Part& part : parts) {
    if (part.is_value) {
      text.pieces.back().value = &scope_.compile(part).formula;
      text.pieces.emplace_back();
    } else {
      text.pieces.back().text += part.text;
    }
  }
  return text;
}

Template TemplateMaker::plain(const Directive& directive, TextForm form) {
  Template text = plain(parts(directive));
  text.form = form;
  if (has_values(text)) return text;
  if (auto problem = form_problem(form, text.pieces[0].text)) {
    context_.refuse(directive, directive.text.span(), *problem);
  }
  return text;
}

Template TemplateMaker::command(const Parts& parts, const Directive& directive) {
  Template text = plain(parts);
  if (refuse_nul(parts, directive)) return text;
  const std::string script = with_holes(parts);
  const bool is_judged = directive.is(Keyword::RUN) || directive.is(Keyword::THEN);
  if (is_judged && !context_.diagnostics.has_errors() && is_empty(script, directive)) {
    context_.report(Code::BadArgument, directive.text.span(),
                    "this command is empty, so it would succeed without running anything",
                    "write a command, or give its variables some text");
  }
  if (!has_values(text)) return text;
  note_commands_of_values(text, script);
  const std::vector<ShellPlace> places = find_shell_places(script);
  for (std::size_t i = 0; i < places.size(); ++i) {
    using enum ShellPlace::Kind;
    Piece& piece = text.pieces.at(i);
    const Type* type = piece.value->type;
    const auto [kind, where, takes_one_word] = places[i];
    if (kind == Comment) {
      piece.text += std::exchange(piece.value, nullptr)->span.text();
    } else if (kind < Comment && type->item && takes_one_word) {
      context_.report(Code::UnsafeValue, piece.value->span,
                      "a list gives several words, but an assignment or redirection takes one",
                      "make one string of it with `LET text = join(list)`");
    } else if (kind < Comment) {
      piece.insertion = kind == Word           ? Insertion::ShellWord
                        : kind == SingleQuotes ? Insertion::InSingleQuotes
                                               : Insertion::InDoubleQuotes;
      if (type->item) unwrap_lone_list(piece, text.pieces[i + 1]);
      if (type->item && piece.insertion == Insertion::ShellWord) fence_list(text.pieces[i + 1]);
    } else if (type != kInvalid && (kind == Nowhere || type != kInt)) {
      context_.report(
          Code::UnsafeValue, piece.value->span,
          fmt::format("a value cannot be kept as data {}", where),
          fmt::format("pass it as `ENV NAME={}`, and write $NAME here", piece.value->span.text()));
    }
  }
  return text;
}

Template TemplateMaker::regex(const Parts& parts, const Directive& directive,
                              std::optional<Regex>* compiled) {
  Template text = plain(parts);
  std::vector<RegexHole> holes;
  for (const Piece& piece : text.pieces) {
    if (piece.value) holes.push_back({piece.text, piece.value->type == kInt, piece.value->span});
  }
  const std::string& end = text.pieces.back().text;
  try {
    Regex checked = check_regex_holes(context_, holes, end);
    for (std::size_t i = 0; i < holes.size(); ++i) {
      if (!holes[i].is_count) text.pieces[i].insertion = Insertion::RegexAtom;
    }
    if (compiled && !has_values(text)) compiled->emplace(std::move(checked));
  } catch (const RegexSyntaxError& error) {
    const bool is_as_written = holes.empty() && directive.text.value().starts_with(end);
    context_.report(
        Code::BadRegex,
        is_as_written ? directive.text.span(error.offset, error.offset + 1) : directive.text.span(),
        fmt::format("bad regex: {}", error.what()),
        error.fix.empty() ? "put \\ before a sign that is meant as text, or use EXPECT_LINE"
                          : error.fix);
  }
  return text;
}

std::optional<std::vector<WordTemplate>> TemplateMaker::try_words(const Parts& parts) {
  const auto words = split_words(with_holes(parts));
  if (!words) return std::nullopt;
  std::vector<WordTemplate> templates;
  auto next = parts.begin();
  for (const Word& word : *words) {
    Parts pieces;
    for (const std::string_view text : split(word.text, {&kHole, 1})) {
      next = std::find_if(next, parts.end(), [](const Part& part) { return part.is_value; });
      if (!pieces.empty() && next != parts.end()) pieces.push_back(*next++);
      pieces.push_back({std::string(text)});
    }
    templates.push_back({plain(pieces), word.has_variable});
  }
  return templates;
}

std::vector<WordTemplate> TemplateMaker::words(const Parts& parts, const Directive& directive) {
  if (refuse_nul(parts, directive)) return {};
  const std::string& written = directive.text.value();
  auto found = try_words(parts);
  const auto is_comment = [](const WordTemplate& each) { return each.word.outline() == "#"; };
  if (found && std::ranges::any_of(*found, is_comment)) {
    context_.report(Code::BadArgument, directive.text.span(written.rfind('#'), written.size()),
                    "there are no trailing comments",
                    "give the comment its own line, starting in column 1");
    return {};
  }
  if (found) return std::move(*found);
  context_.report(Code::BadArgument, directive.text.span(), "a quote is not closed",
                  "close it, or put \\ before it");
  return {};
}

std::vector<std::string> TemplateMaker::fixed_words(const Directive& directive) {
  const Parts all = parts(directive);
  refuse_values(all, directive);
  std::vector<std::string> texts;
  for (const WordTemplate& each : words(all, directive)) {
    if (!has_values(each.word)) texts.push_back(each.word.outline());
  }
  return texts;
}

std::string TemplateMaker::fixed_text(const Directive& directive) {
  const Parts all = parts(directive);
  refuse_values(all, directive);
  return flatten(all, "");
}

std::vector<std::string> TemplateMaker::group_names(const Directive& directive) {
  const std::string sample = flatten(parts(directive), "0");
  std::vector<std::string> names;
  if (!contains(sample, "(?P<")) return names;
  try {
    const Regex regex(sample);
    for (const NamedGroup& group : regex.named_groups()) names.push_back(group.name);
  } catch (const RegexSyntaxError&) {
    return {};  // reported when the check is lowered
  }
  return names;
}

std::optional<std::string> TemplateMaker::known_text(const Template& text,
                                                     std::string_view here) const {
  std::string known;
  for (const Piece& piece : text.pieces) {
    known += piece.text;
    if (!piece.value) continue;
    const Routine& routine = context_.program.routines[piece.value->id];
    const Node& body = routine.body;
    const auto is = [&](Builtin fact) {
      return body.kind == Node::Kind::Builtin && static_cast<Builtin>(body.number) == fact;
    };
    if (body.is_constant() && body.type == kString) {
      known += as_string(routine.constants[0]);
    } else if (is(Builtin::root) || is(Builtin::here)) {
      known += is(Builtin::here) ? here : context_.request.root.native();
    } else {
      return std::nullopt;
    }
  }
  return known;
}

bool TemplateMaker::refuse_nul(const Parts& parts, const Directive& directive) {
  const auto has_nul = [](const Part& part) { return contains(part.text, {&kHole, 1}); };
  if (std::ranges::none_of(parts, has_nul)) return false;
  context_.report(Code::BadArgument, directive.text.span(),
                  "commands, names and the environment cannot hold a NUL byte",
                  "pass such bytes through STDIN= or FILE=");
  return true;
}

void TemplateMaker::refuse_values(const Parts& parts, const Directive& directive) {
  for (const Part& part : parts) {
    if (!part.is_value || scope_.compile(part).formula.type == kInvalid) continue;
    context_.report(Code::NotKnownYet, part.span,
                    fmt::format("`{}` is read before values are known", directive.spec->name),
                    "define the text with VAR or --set");
  }
}

}  // namespace tspec
