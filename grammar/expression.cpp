// The PEGTL grammar of expressions. It never backtracks over more than a token.
#include "grammar/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "grammar/expression_builder.hpp"

namespace tspec {
namespace {

namespace rules {
using namespace tao::pegtl;
using namespace building;
using K = Expr::Kind;

struct Gap : star<space> {};
template <char... Letters>
struct Sign : seq<string<Letters...>, Gap> {};
template <char... Letters>
struct Key : seq<keyword<Letters...>, Gap> {};
template <typename... Rules>
struct Label : Node<K::Label, Rules..., Gap> {};

struct And : Key<'a', 'n', 'd'> {};
struct Or : Key<'o', 'r'> {};
struct Not : Key<'n', 'o', 't'> {};
struct In : Key<'i', 'n'> {};
struct If : Key<'i', 'f'> {};
struct Else : Key<'e', 'l', 's', 'e'> {};
struct For : Key<'f', 'o', 'r'> {};
struct Matches : Key<'m', 'a', 't', 'c', 'h', 'e', 's'> {};
struct Identifier : seq<not_at<sor<And, Or, Not, In, If, Else, For>>, identifier> {};

struct Expression;
struct Disjunction;
struct Value : Need<"a value", Expression> {};
struct Absent : Node<K::Absent, success> {};
struct Name : Node<K::Name, Identifier, Gap> {};
struct NeededLabel : Need<"a name", Label<Identifier>> {};
struct Equals : Need<"`=`", Sign<'='>> {};
struct Colon : Need<"`:`", Sign<':'>> {};
template <typename Item>
struct Items : opt<Item, star<Sign<','>, Item>, opt<Sign<','>>> {};
template <typename Item>
struct MoreItems : seq<star<Sign<','>, Item>, opt<Sign<','>>> {};

struct Number
    : Node<K::Number, plus<digit>, star<one<'_'>, plus<digit>>, opt<one<'.'>, plus<digit>>,
           opt<one<'e'>, opt<one<'+', '-'>>, plus<digit>>, star<identifier_other>, Gap> {};
template <char Quote>
struct QuotedBy : seq<one<Quote>, star<sor<seq<one<'\\'>, not_one<'\n'>>, not_one<Quote, '\n'>>>,
                      Need<"a closing quote", one<Quote>>, Gap> {};
struct Quoted : sor<QuotedBy<'"'>, QuotedBy<'\''>> {};
struct String : sor<Node<K::String, Quoted>, Node<K::RawString, one<'r'>, Quoted>> {};

struct Condition : Node<K::If, If, Need<"a condition", Nested<Disjunction>>> {};
struct Loop
    : Node<K::For, For, NeededLabel, Need<"`in`", In>, Need<"a list", Nested<Disjunction>>> {};
struct Clauses : Suffix<K::Comprehension, Loop, star<sor<Loop, Condition>>> {};

struct ListEnd : Need<"`,` or `]`", Sign<']'>> {};
struct List
    : Bracketed<Sign<'['>,
                sor<Node<K::List, Sign<']'>>,
                    seq<Value, sor<Clauses, Suffix<K::List, MoreItems<Expression>>>, ListEnd>>> {};
template <typename Content>
struct Fields : Node<K::Record, Sign<'{'>, Items<Node<K::Named, Label<Identifier>, Colon, Content>>,
                     Need<"a field, `,` or `}`", Sign<'}'>>> {};
struct Group : Bracketed<Sign<'('>, Value, Need<"`)`", Sign<')'>>> {};
struct Member : Suffix<K::Field, Sign<'.'>, Need<"a field's name", Label<identifier>>> {};
struct Placeholder
    : Bracketed<Sign<'{', '{'>, Need<"a name", Name>, star<Member>, Need<"`}}`", Sign<'}', '}'>>> {
};
struct Dictionary : Node<K::Dictionary, Sign<'{'>, Items<seq<Expression, Colon, Value>>,
                         Need<"`,` or `}`", Sign<'}'>>> {};
struct StartsDictionary : at<one<'{'>, Gap, sor<one<'"', '\'', '-', '('>, digit>> {};
struct Atom : sor<Number, String, Name, Group, List, Placeholder, seq<StartsDictionary, Dictionary>,
                  Fields<Value>> {};

struct NameSign : seq<sor<one<':'>, seq<one<'='>, not_at<one<'='>>>>, Gap> {};
struct Argument
    : sor<Node<K::Named, Label<Identifier>, NameSign, Value>, seq<Expression, opt<Clauses>>> {};
struct Arguments : Suffix<K::Call, Sign<'('>, Items<Argument>, Need<"`,` or `)`", Sign<')'>>> {};
struct Subscript : Suffix<K::Index, Sign<'['>, sor<seq<at<one<':'>>, Absent>, Value>,
                          opt<Sign<':'>, sor<Expression, Absent>>, Need<"`]`", Sign<']'>>> {};
struct Primary : seq<Atom, star<sor<Member, Arguments, Subscript>>> {};

template <typename Operator, typename Operand>
struct Chain : seq<Operand, star<Suffix<K::Binary, Label<Operator>, Need<"a value", Operand>>>> {};

struct Factor : sor<Node<K::Unary, Label<one<'-'>>, Need<"a value", Nested<Factor>>>, Primary> {};
struct Term : Chain<sor<two<'/'>, one<'*', '/', '%'>>, Factor> {};
struct Sum : Chain<one<'+', '-'>, Term> {};
struct Comparator : sor<seq<one<'=', '!', '<', '>'>, one<'='>>, one<'<', '>'>, In, Matches,
                        seq<Not, sor<In, Matches>>> {};
struct Link : Node<K::Named, Label<Comparator>, Need<"a value", Sum>> {};
struct Comparison : seq<Sum, opt<Suffix<K::Comparison, plus<Link>>>> {};
struct Negation : sor<Node<K::Unary, Label<Not>, Need<"a value", Nested<Negation>>>, Comparison> {};
struct Conjunction : Chain<And, Negation> {};
struct Disjunction : Chain<Or, Conjunction> {};
struct Expression
    : Nested<Disjunction, opt<Suffix<K::Conditional, If, Need<"a condition", Disjunction>,
                                     Need<"`else`", Else>, Value>>> {};

struct Type;
struct NeededType : Need<"a type", Type> {};
struct Type
    : Nested<sor<Fields<NeededType>,
                 seq<Name, opt<Suffix<K::Index, Sign<'['>, NeededType, opt<Sign<','>, NeededType>,
                                      Need<"`]`", Sign<']'>>>>>>> {};
struct Parameter : Node<K::Parameter, Label<Identifier>, Need<"`:` and a type", Sign<':'>>,
                        NeededType, sor<seq<Sign<'='>, Value>, Absent>> {};

struct Option
    : Node<K::Named, Label<Identifier>, Need<"`=`", one<'='>>, Gap,
           Need<"a value", sor<String, Node<K::Name, plus<not_one<' ', '\t', '\n'>>, Gap>>>> {};
struct Options : Node<K::Options, star<Option>, opt<Node<K::If, If, Value>>> {};
struct Binding
    : Node<K::Definition, NeededLabel, sor<seq<Sign<':'>, NeededType>, Absent>, Equals, Value> {};
struct Iteration : Node<K::Definition, NeededLabel, Absent, Need<"`in`", In>, Value> {};
struct TypeName : Node<K::Definition, NeededLabel, Equals, NeededType, Absent> {};
template <typename Body>
struct Callable : Node<K::Definition, NeededLabel, Need<"`(`", Sign<'('>>, Items<Parameter>,
                       Need<"a parameter or `)`", Sign<')'>>,
                       Need<"`->` and a type", Sign<'-', '>'>>, NeededType, Body> {};
struct Function : Callable<sor<seq<Sign<'='>, Value>, Absent>> {};

struct Signature : Node<K::Definition, NeededLabel, Need<"`(`", Sign<'('>>, Items<Parameter>,
                        Need<"a parameter or `)`", Sign<')'>>> {};

struct When : Key<'w', 'h', 'e', 'n'> {};
struct Weight : seq<at<plus<digit>, Gap, sor<one<':'>, When>>, Number,
                    sor<seq<When, Need<"a condition", Disjunction>>, Absent>, Colon> {};
struct StatementEnd : Need<"`;`", Sign<';'>> {};
struct Draw : Node<K::Named, sor<Key<'d', 'r', 'a', 'w'>, Key<'l', 'e', 't'>>, Label<Identifier>,
                   Equals, Value, StatementEnd> {};
struct Assume : Node<K::If, Key<'a', 's', 's', 'u', 'm', 'e'>, Value, StatementEnd> {};
template <typename Head>
struct Alternative : Node<K::Alternative, Head, star<sor<Draw, Assume>>, Value> {};
struct Generator
    : Callable<seq<Equals, Node<K::Alternatives, sor<plus<Alternative<Weight>>,
                                                     Alternative<seq<Absent, Absent>>>>>> {};

struct LabelValue : seq<Need<"a value", Disjunction>,
                        opt<Suffix<K::Conditional, If, Need<"a condition", Disjunction>,
                                   sor<seq<Else, Value>, Absent>>>> {};
struct Assignments
    : Node<K::Record, list<Node<K::Named, NeededLabel, Need<"`=`", NameSign>, Value>, Sign<','>>> {
};

template <typename Rule>
struct Whole : seq<Gap, Rule, Need<"an operator or the end", eof>> {};
}  // namespace rules

// Blanks the lines that start with #, so that offsets stay. No string goes on to a second line.
std::string without_comments(std::string code) {
  for (std::size_t line = 0; line < code.size();) {
    const std::size_t end = std::min(code.find('\n', line), code.size());
    if (trim(std::string_view(code).substr(line, end - line)).starts_with('#'))
      std::fill_n(&code[line], end - line, ' ');
    line = end + 1;
  }
  return code;
}

template <typename Rule>
Expr build(const Text& text, const std::string& code) {
  building::Builder builder{text, code.data()};
  tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy> input(code, "");
  tao::pegtl::parse<rules::Whole<Rule>>(input, builder);
  return std::move(builder.stack.back());
}

Expr build(Form form, const Text& text, const std::string& code) {
  switch (form) {
    case Form::Expression: return build<rules::Value>(text, code);
    case Form::Options: return build<rules::Options>(text, code);
    case Form::Binding: return build<rules::Binding>(text, code);
    case Form::Iteration: return build<rules::Iteration>(text, code);
    case Form::TypeName: return build<rules::TypeName>(text, code);
    case Form::Label: return build<rules::LabelValue>(text, code);
    case Form::Assignments: return build<rules::Assignments>(text, code);
    case Form::Signature: return build<rules::Signature>(text, code);
    case Form::Function:
    case Form::Generator: break;
  }
  // Type and value come first, as in every other Definition.
  Expr function = form == Form::Function ? build<rules::Function>(text, code)
                                         : build<rules::Generator>(text, code);
  std::rotate(function.children.begin(), function.children.end() - 2, function.children.end());
  return function;
}

bool starts_with_curly_quote(std::string_view rest) {
  return std::ranges::any_of(std::array{"“", "”", "‘", "’"},
                             [&](const char* quote) { return rest.starts_with(quote); });
}

// Habits from other languages, by what stands where reading stopped.
std::string advice(std::string_view rest, const char* expected) {
  if (rest.starts_with("&&")) return "write `and`";
  if (rest.starts_with("||")) return "write `or`";
  if (rest.starts_with("=~")) return "write `matches`";
  if (rest.starts_with("contains ")) return "write `part in whole`";
  if (rest.starts_with('!')) return "write `not`";
  if (rest.starts_with('=')) return "compare with `==`";
  if (rest.starts_with('#')) return "put the comment on a line of its own";
  if (rest.starts_with('$')) return "read the environment with env(\"NAME\")";
  if (rest.starts_with(',')) return "put the items of a list in [ ]; a loop has one variable";
  if (rest.starts_with('*')) return "write pow(a, b)";
  if (rest.starts_with(':')) return "a slice has no step; reverse() turns a list or a string round";
  if (rest.starts_with('"') || rest.starts_with('\''))
    return "write an operator before this string; \"{{name}}\" puts a value into one";
  return fmt::format("write {} here; text goes in quotes", expected);
}

}  // namespace

std::optional<Expr> parse_expression(Form form, const Text& text, Diagnostics& diagnostics) {
  const std::string code = without_comments(text.value());
  try {
    return build(form, text, code);
  } catch (const building::SyntaxFault& fault) {
    const std::size_t at = fault.at - code.data();
    const Span span = text.span(at, at + 1);
    if (fault.expected && starts_with_curly_quote(std::string_view(code).substr(at))) {
      diagnostics.add({Code::BadExpression, span, "this is a curly quote", "write a straight one"});
    } else if (fault.expected && form == Form::Options && !contains(code.substr(0, at), "if")) {
      diagnostics.add({Code::BadExpression, span, "expected options, and perhaps a condition",
                       "write them like `reason=\"not yet\" if arch == \"s390x\"`"});
    } else if (fault.expected) {
      diagnostics.add({Code::BadExpression, span, fmt::format("expected {}", fault.expected),
                       advice(std::string_view(code).substr(at), fault.expected)});
    } else {
      diagnostics.add({Code::LimitExceeded, span,
                       fmt::format("this expression is nested more than {} deep", kMaxNesting),
                       "name its parts with LET"});
    }
    return std::nullopt;
  }
}

}  // namespace tspec
