#include "grammar/words.hpp"

#include <tao/pegtl.hpp>

namespace tspec {
namespace {

namespace rules {
using namespace tao::pegtl;

template <typename Rule>
struct Kept : Rule {};

struct Variable : seq<one<'$'>, at<sor<identifier_first, one<'{', '('>>>> {};
struct Joint : string<'\\', '\n'> {};
struct Single : seq<one<'\''>, Kept<star<not_one<'\''>>>, one<'\''>> {};
struct Double : seq<one<'"'>,
                    star<sor<Joint, seq<one<'\\'>, Kept<one<'"', '\\', '$', '`'>>>, Variable,
                             Kept<not_one<'"'>>>>,
                    one<'"'>> {};
struct Part : sor<Single, Double, Joint, seq<one<'\\'>, Kept<any>>, Variable,
                  Kept<not_one<' ', '\t', '\n', '\'', '"'>>> {};
struct Gap : star<sor<one<' ', '\t', '\n'>, Joint>> {};
struct WordStart : not_at<eof> {};
struct Words : seq<Gap, star<WordStart, plus<Part>, Gap>, eof> {};
}  // namespace rules

template <typename Rule>
struct Action : tao::pegtl::nothing<Rule> {};

template <>
struct Action<rules::WordStart> {
  static void apply0(std::vector<Word>& words) { words.emplace_back(); }
};

template <>
struct Action<rules::Variable> {
  static void apply0(std::vector<Word>& words) {
    words.back().text += '$';
    words.back().has_variable = true;
  }
};

template <typename Rule>
struct Action<rules::Kept<Rule>> {
  static void apply(const auto& input, std::vector<Word>& words) {
    words.back().text += input.string_view();
  }
};

}  // namespace

std::optional<std::vector<Word>> split_words(std::string_view text) {
  std::vector<Word> words;
  tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy> input(text, "");
  if (!tao::pegtl::parse<rules::Words, Action>(input, words)) return std::nullopt;
  return words;
}

}  // namespace tspec
