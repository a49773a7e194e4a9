#include "grammar/fragments.hpp"

#include <utf8.h>

#include <tao/pegtl.hpp>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

namespace rules {
using namespace tao::pegtl;

struct DottedName : list<identifier, one<'.'>> {};
struct Placeholder : seq<two<'{'>, DottedName, two<'}'>> {};
struct NumberAndSign : seq<plus<digit>, star<blank>, one<'+', '-', '*', '/', '%'>> {};
struct ExpressionStart : seq<star<sor<blank, one<'(', '-'>>>, sor<identifier, NumberAndSign>> {};
struct Lookalike : seq<two<'{'>, ExpressionStart, star<not_one<'{', '}', '\\', '\n'>>, two<'}'>> {};
struct EscapedBraces : seq<one<'\\'>, two<'{'>> {};
struct Literal : seq<any, star<not_one<'{', '\\'>>> {};
struct Plain : star<sor<EscapedBraces, Placeholder, Lookalike, Literal>> {};

struct ByteEscape : seq<string<'\\', 'x'>, rep<2, xdigit>> {};
struct CharacterEscape
    : seq<string<'\\', 'u'>, not_at<one<'d', 'D'>, not_range<'0', '7'>>, rep<4, xdigit>> {};
struct BadEscape : seq<one<'\\'>, one<'x', 'u'>> {};
struct SimpleEscape : seq<one<'\\'>, one<'n', 't', 'r', 'e', '0', '\\', '"', '\''>> {};
struct Escapes : star<sor<ByteEscape, CharacterEscape, BadEscape, SimpleEscape, EscapedBraces,
                          Placeholder, Lookalike, Literal>> {};

struct Inside : star<sor<seq<one<'\\'>, not_one<'\n'>>, not_one<'"', '\n'>>> {};
struct Quoted : seq<plus<one<'"'>, Inside, one<'"'>, star<space>>, eof> {};
}  // namespace rules

using Input = tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy>;

struct Collector {
  const Text& text;
  Diagnostics* diagnostics = nullptr;
  Fragments fragments;

  std::size_t offset(std::string_view part) const { return part.data() - text.value().data(); }
  Span span(std::string_view part) const {
    return text.span(offset(part), offset(part) + part.size());
  }

  void literal(std::string_view bytes, std::string_view written) {
    if (fragments.empty() || fragments.back().kind != Fragment::Kind::Literal) {
      fragments.push_back({Fragment::Kind::Literal, "", span(written)});
    }
    fragments.back().text += bytes;
  }

  void take(rules::Literal, std::string_view part) { literal(part, part); }
  void take(rules::EscapedBraces, std::string_view part) { literal("{{", part); }
  void take(rules::Placeholder, std::string_view part) {
    fragments.push_back(
        {Fragment::Kind::Placeholder, std::string(part.substr(2, part.size() - 4)), span(part)});
  }
  void take(rules::Lookalike, std::string_view part) {
    fragments.push_back({Fragment::Kind::Lookalike, std::string(part), span(part)});
  }
  void take(rules::ByteEscape, std::string_view part) {
    literal(std::string(1, static_cast<char>(hexadecimal(part))), part);
  }
  void take(rules::CharacterEscape, std::string_view part) {
    std::string bytes;
    utf8::append(hexadecimal(part), std::back_inserter(bytes));
    literal(bytes, part);
  }
  void take(rules::SimpleEscape, std::string_view part) {
    constexpr std::string_view kWritten = "ntre0\\\"'";
    constexpr std::string_view kMeant("\n\t\r\x1b\0\\\"'", kWritten.size());
    literal(kMeant.substr(kWritten.find(part[1]), 1), part);
  }
  void take(rules::BadEscape, std::string_view part) {
    diagnostics->add({Code::BadArgument, span(part), "this escape is incomplete or no character",
                      R"(write a byte as \x1b, a character as \u00e9, a backslash as \\)"});
  }
  void take(rules::Inside, std::string_view part) {
    const Text inside = text.slice(offset(part), offset(part) + part.size());
    for (Fragment& fragment : parse_escapes(inside, *diagnostics)) {
      fragments.push_back(std::move(fragment));
    }
  }

  static std::uint32_t hexadecimal(std::string_view escape) {
    return std::stoul(std::string(escape.substr(2)), nullptr, 16);
  }
};

template <typename Rule>
struct Action : tao::pegtl::nothing<Rule> {};

template <typename Rule>
  requires requires(Collector collector) { collector.take(Rule{}, ""); }
struct Action<Rule> {
  static void apply(const auto& input, Collector& collector) {
    collector.take(Rule{}, input.string_view());
  }
};

template <typename Rule>
bool collect(Collector& collector) {
  return tao::pegtl::parse<Rule, Action>(Input(collector.text.value(), ""), collector);
}

}  // namespace

Fragments parse_plain(const Text& text) {
  Collector collector{text};
  collect<rules::Plain>(collector);
  return std::move(collector.fragments);
}

Fragments parse_escapes(const Text& text, Diagnostics& diagnostics) {
  Collector collector{text, &diagnostics};
  collect<rules::Escapes>(collector);
  return std::move(collector.fragments);
}

Fragments parse_quoted(const Text& text, Diagnostics& diagnostics) {
  Collector collector{text, &diagnostics};
  if (!collect<rules::Quoted>(collector)) {
    diagnostics.add({Code::BadArgument, text.span(), "the escaped form takes a quoted string",
                     R"(write it like "a\tb\n", with \" for a quote inside)"});
  }
  return std::move(collector.fragments);
}

std::string write_escapes(std::string_view bytes) {
  const std::string quoted = string_literal(bytes);
  // A doubled brace is spelled so that no placeholder can form, whatever stands beside it.
  return replace_all(std::string_view(quoted).substr(1, quoted.size() - 2), "{{", "\\x7b\\x7b");
}

std::string write_plain(std::string_view text) { return replace_all(text, "{{", "\\{{"); }

bool is_identifier(std::string_view text) {
  using namespace tao::pegtl;
  return tao::pegtl::parse<seq<identifier, eof>>(Input(text, ""));
}

}  // namespace tspec
