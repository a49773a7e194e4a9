#include "tools/mutation/languages/languages.hpp"

namespace tspec::mutation {

bool is_one_of(std::string_view word, std::string_view list) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (std::size_t at = list.find(word); at != std::string_view::npos;
       at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

bool Token::is(std::string_view texts) const {
  return kind != Kind::Operand && kind != Kind::Break && is_one_of(text, texts);
}

void Tokens::add(Token::Kind kind, std::string_view text) {
  using enum Token::Kind;
  Token token{.kind = kind, .text = text};
  token.ends_value = kind == Name || kind == Number || kind == Operand || token.is(") ]") ||
                     (token.is("++ --") && (*this)[size() - 1].ends_value);
  if (token.is(") ] }") && !open_.empty()) {
    token.partner = open_.back();
    open_.pop_back();
    all_[token.partner].partner = size();
    const Token& head = (*this)[token.partner - 1];
    if (token.is(")") && head.kind == Keyword && head.is("if while for with"))
      token.ends_value = false;
  }
  token.enclosure = open_.empty() ? -1 : open_.back();
  if (token.is("( [ {")) open_.push_back(size());
  all_.push_back(token);
}

void Tokens::add_word(std::string_view text, std::string_view keywords) {
  const bool is_member = (*this)[size() - 1].is(". ?.") && text != "import";
  add(!is_member && is_one_of(text, keywords) ? Token::Kind::Keyword : Token::Kind::Name, text);
}

const Token& Tokens::operator[](int index) const {
  static const Token nothing;
  return index >= 0 && index < size() ? all_[index] : nothing;
}

std::string_view Tokens::text(int first, int last) const {
  return {all_.at(first).text.begin(), all_.at(last).text.end()};
}

}  // namespace tspec::mutation
