#include "fuzz/directive_mutator.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "base/strings.hpp"
#include "fuzz/expression_maker.hpp"
#include "grammar/directives.hpp"

namespace tspec::fuzz {
namespace {

// Each with its continuation lines, and its last line end.
using Directives = std::vector<std::string>;

// Patterns for fill_in(). In one, every `T is the same type and every `N the same digit.
constexpr std::string_view kForTests =
    "LET `T`N = %`T\nASSERT `T`N == %`T|LET `T`N = %`T\nENV V`N={{`T`N}}|ASSERT %b|ASSERT %b|"
    "LET `T`N = %`T\nSETUP a {{`T`N}} \"{{`T`N}}\"\nCLEANUP a|SKIP reason=\"a\" if %b|SERIAL if %b|"
    "ASSERT len(output) + exit_code > %i and elapsed < %d|EACH s`N in %S|MATRIX i`N = %I|"
    "EACH r`N in %R\nEXCLUDE %b|TABLE\n  f`N:float\n  1.5\n  2|THEN a\nEXPECT (?P<n`N>a)";
constexpr std::string_view kForProperties =
    "FORALL i`N = int(%i, %i)|FORALL f`N = float(%f, %f, nan: %b)|FORALL s`N = text(%s, max: %i)|"
    "FORALL I`N = list(int(0, %i), min: %i, max: %i)|FORALL S`N = permutation(%S)|"
    "FORALL `T`N = choice([%`T, %`T])|FORALL j`N = json()|FORALL R`N = subset(%R)|ASSUME %b|"
    "ASSERT %b|LABEL %s if %b|DISTINCT_BY %S";
constexpr std::string_view kBlocks =
    "NAME t`N`T\nRUN a\nASSERT %b|PROPERTY p`N`T\nFORALL x`N = bool()\nASSERT %b|LET `T`N = %`T|"
    "FN f`T`N(n: int) -> @`T = %`T if n < 1 else f`T`N(n - 1)|SUITE\nTIMEOUT 5|"
    "GEN g`T`N(n: int) -> @`T =\n  3: draw x = int(0, n); assume x > %i; %`T\n  1: g`T`N(n)\n\n"
    "PROPERTY g`N`T\nFORALL `T`N = g`T`N(%i)\nASSERT %b|"
    "SERVICE v`N\nRUN a {{PORT}}\nREADY a\n\nNAME v`N\nNEEDS v`N\nRUN a {{v`N.port}}\nEXPECT a";

std::string_view keyword_of(std::string_view directive) {
  return directive.substr(0, directive.find_first_of(" \t=\n"));
}

std::vector<Directives> blocks_of(std::string_view text) {
  std::vector<Directives> blocks;
  bool is_after_blank = true;
  for (const std::string_view line : split(text, "\n")) {
    const bool continues = !blocks.empty() && line.find_first_of(" \t") == 0;
    if (!line.empty() && !line.starts_with('#')) {
      if (!continues && is_after_blank) blocks.emplace_back();
      if (!continues) blocks.back().emplace_back();
      blocks.back().back().append(line).append("\n");
    }
    is_after_blank = line.empty() || (is_after_blank && line.starts_with('#'));
  }
  if (blocks.empty()) blocks.push_back({"NAME a\n", "RUN a\n", "EXPECT a\n"});
  return blocks;
}

// Which directives a block takes.
Places places_in(const Directives& block) {
  for (const std::string& directive : block) {
    const DirectiveSpec* spec = find_directive(keyword_of(directive));
    if (spec && spec->keyword <= Keyword::SERVICE) return spec->places;
  }
  return kOutside | kFile;
}

class Mutator {
 public:
  Mutator(std::string_view suite, std::uint64_t seed)
      : blocks_(blocks_of(suite)), random_(seed), block_(&any_of(random_, blocks_)) {}

  void mutate() {
    std::string& directive = any_of(random_, *block_);
    const Places places = places_in(*block_);
    switch (random_.up_to(11)) {
      case 0: return drop(directive);
      case 1: return std::swap(directive, any_of(random_, *block_));
      case 2: return borrow(any_of(random_, blocks_));
      case 3: return blocks_.push_back({made_of(kBlocks)});
      case 4:
      case 5: return add_from_table(places);
      case 6:
      case 7:
        if (!(places & kDefault)) break;
        return add(made_of(places & kProperty ? kForProperties : kForTests));
      default: break;
    }
    rewrite(directive);
  }

  void cross(const std::vector<Directives>& donor) {
    const Directives& block = any_of(random_, donor);
    if (random_.up_to(2) == 0) return blocks_.push_back(block);
    borrow(block);
  }

  std::string text() const {
    std::string text;
    for (const Directives& block : blocks_) text += (text.empty() ? "" : "\n") + join(block, "");
    return text;
  }

 private:
  // The names that a new expression may use.
  std::string context() const {
    std::string text = join(*block_, "");
    for (const Directives& block : blocks_) {
      if (places_in(block) & kOutside) text += join(block, "");
    }
    return text;
  }

  std::string made_of(std::string_view choices) {
    std::string pattern(any_of(random_, split(choices, "|")));
    pattern = replace_all(pattern, "`T", std::string(1, any_of(random_, kTypeLetters)));
    pattern = replace_all(pattern, "`N", std::to_string(random_.up_to(3)));
    return fill_in(random_, pattern, choices == kBlocks ? "" : context()) + "\n";
  }

  // One that may stand only once replaces its like.
  void add(std::string directive) {
    const DirectiveSpec* spec = find_directive(keyword_of(directive));
    const auto like = std::ranges::find(*block_, keyword_of(directive), keyword_of);
    if (spec && spec->count == Count::Once && like != block_->end()) {
      *like = std::move(directive);
    } else {
      const auto back = random_.up_to(1) * random_.up_to(block_->size() - 1);
      block_->insert(block_->end() - static_cast<std::ptrdiff_t>(back), std::move(directive));
    }
  }

  void drop(const std::string& directive) {
    if (&directive != block_->data()) {
      block_->erase(block_->begin() + (&directive - block_->data()));
    } else {
      blocks_.erase(blocks_.begin() + (block_ - blocks_.data()));
    }
  }

  static bool fits(const DirectiveSpec* spec, Places places) {
    return spec && spec->keyword > Keyword::SERVICE && (spec->places & places);
  }

  void borrow(const Directives& block) {
    const std::string directive = any_of(random_, block);
    if (fits(find_directive(keyword_of(directive)), places_in(*block_))) return add(directive);
    add_from_table(places_in(*block_));
  }

  // With the example from the table of directives, so that a new one needs nothing here.
  void add_from_table(Places places) {
    std::vector<const DirectiveSpec*> fitting;
    for (const DirectiveSpec& spec : all_directives()) {
      if (fits(&spec, places)) fitting.push_back(&spec);
    }
    const DirectiveSpec& spec = *any_of(random_, fitting);
    std::string text = " " + std::string(spec.example);
    text = replace_all(text.substr(0, text.find(" [")), "condition", made_of("%b"));
    add(std::string(trim_end(std::string(spec.name) + text)) + "\n");
  }

  // A number or a string in code becomes an expression, and other text gains a placeholder.
  void rewrite(std::string& directive) {
    const DirectiveSpec* spec = find_directive(keyword_of(directive));
    if (!spec || spec->argument == Argument::Flag) return add_from_table(places_in(*block_));
    if (spec->argument != Argument::Code) {
      directive.insert(directive.size() - 1, trim_end(made_of(" {{ROOT}}| {{TMP}}|{{PORT}}|0")));
      return;
    }
    std::vector<std::pair<std::size_t, std::size_t>> literals;
    for (std::size_t at = spec->name.size(), end = 0; at < directive.size(); at = end) {
      const auto is_in_word = [](unsigned char c) { return std::isalnum(c) || c == '.'; };
      end = at + 1;
      if (directive[at] == '"') {
        while (end < directive.size() && directive[end] != '"')
          end += directive[end] == '\\' ? 2 : 1;
        if (directive[at - 1] != 'r' && directive[at - 1] != '=')
          literals.emplace_back(at, end + 1);
        ++end;
      } else if (is_in_word(directive[at])) {
        while (end < directive.size() && is_in_word(directive[end])) ++end;
        if (directive.find_first_not_of("0123456789", at) == end) literals.emplace_back(at, end);
      }
    }
    if (literals.empty()) return add_from_table(places_in(*block_));
    const auto [begin, end] = any_of(random_, literals);
    directive.replace(begin, end - begin, trim_end(made_of(directive[begin] == '"' ? "%s" : "%i")));
  }

  std::vector<Directives> blocks_;
  Random random_;
  Directives* block_;
};

}  // namespace

std::string mutate_directives(std::string_view suite, std::uint64_t seed) {
  Mutator mutator(suite, seed);
  mutator.mutate();
  return mutator.text();
}

std::string cross_directives(std::string_view suite, std::string_view donor, std::uint64_t seed) {
  Mutator mutator(suite, seed);
  mutator.cross(blocks_of(donor));
  return mutator.text();
}

}  // namespace tspec::fuzz
