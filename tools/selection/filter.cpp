#include "tools/selection/filter.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <set>
#include <stdexcept>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

using Predicate = std::function<bool(const TestIdentity&)>;

Predicate any_of(std::vector<Predicate> parts) {
  return [parts = std::move(parts)](const TestIdentity& test) {
    return std::ranges::any_of(parts, [&](const Predicate& part) { return part(test); });
  };
}

Predicate negated(Predicate inner) { return std::not_fn(std::move(inner)); }

Predicate all_of(std::vector<Predicate> parts) {
  for (Predicate& part : parts) part = negated(std::move(part));
  return negated(any_of(std::move(parts)));
}

// Only * and ? are special, because ids hold brackets.
Predicate wildcard(std::string_view pattern) {
  return [glob = replace_all(replace_all(pattern, "\\", "\\\\"), "[", "\\[")](
             const TestIdentity& test) {
    return fnmatch(glob.c_str(), test.id.c_str(), 0) == 0 || glob == test.suite;
  };
}

// As in GoogleTest: patterns between colons, and from the first that starts with - on, exclusions.
Predicate read_filter(std::string_view filter) {
  std::vector<Predicate> included;
  std::vector<Predicate> excluded;
  for (const std::string_view pattern : split(filter, ":")) {
    const bool has_dash = pattern.starts_with('-');
    if (pattern.empty()) continue;
    (has_dash || !excluded.empty() ? excluded : included)
        .push_back(wildcard(pattern.substr(has_dash ? 1 : 0)));
  }
  if (included.empty()) included.push_back(wildcard("*"));
  return all_of({any_of(std::move(included)), negated(any_of(std::move(excluded)))});
}

// Reads `a or not (b and c)`. Words with no operator between them are one phrase.
class LogicReader {
 public:
  using Leaf = std::function<Predicate(std::string phrase)>;

  LogicReader(std::string_view text, Leaf leaf)
      : text_(text), rest_(trim(text)), leaf_(std::move(leaf)) {}

  Predicate read() {
    Predicate whole = disjunction(0);
    if (!rest_.empty()) fail("`and`, `or` or the end");
    return whole;
  }

 private:
  std::string_view peek() const {
    return rest_.substr(0, std::max<std::size_t>(rest_.find_first_of(" \t\n()"), 1));
  }

  bool take(std::string_view token) {
    if (peek() != token) return false;
    rest_ = trim(rest_.substr(token.size()));
    return true;
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw std::invalid_argument(fmt::format("cannot read {}: expected {} at {}", in_quotes(text_),
                                            expected,
                                            rest_.empty() ? "its end" : in_quotes(rest_)));
  }

  Predicate disjunction(int depth) {
    std::vector<Predicate> choices;
    do {
      std::vector<Predicate> demands = {operand(depth)};
      while (take("and")) demands.push_back(operand(depth));
      choices.push_back(all_of(std::move(demands)));
    } while (take("or"));
    return any_of(std::move(choices));
  }

  Predicate operand(int depth) {
    if (depth > kMaxNesting) fail("less nesting");
    if (take("not")) return negated(operand(depth + 1));
    if (take("(")) {
      Predicate inner = disjunction(depth + 1);
      if (!take(")")) fail("`)`");
      return inner;
    }
    const std::string_view start = rest_;
    while (!rest_.empty() && peek() != "and" && peek() != "or" && peek() != "(" && peek() != ")")
      take(peek());
    if (rest_.size() == start.size()) fail("a word");
    return leaf_(std::string(trim(start.substr(0, start.size() - rest_.size()))));
  }

  std::string_view text_;
  std::string_view rest_;
  Leaf leaf_;
};

Predicate read_keywords(std::string_view text) {
  return LogicReader(text,
                     [](std::string phrase) {
                       return [phrase = std::move(phrase)](const TestIdentity& test) {
                         return strcasestr(test.id.c_str(), phrase.c_str()) != nullptr;
                       };
                     })
      .read();
}

Predicate read_tags(std::string_view text) {
  return LogicReader(text,
                     [](std::string tag) {
                       if (tag.find_first_of(" ,") != std::string::npos) {
                         throw std::invalid_argument(fmt::format(
                             "{} is not one tag: join tags with `and` or `or`", in_quotes(tag)));
                       }
                       return [tag = std::move(tag)](const TestIdentity& test) {
                         return std::ranges::count(test.tags, tag) > 0;
                       };
                     })
      .read();
}

}  // namespace

std::vector<const Test*> select(const std::vector<Test>& tests, const Selection& selection) {
  std::vector<Predicate> demands;
  const auto demand_one_of = [&](const std::vector<std::string>& texts,
                                 Predicate (*read)(std::string_view)) {
    if (!texts.empty()) demands.push_back(any_of(mapped(texts, read)));
  };
  demand_one_of(selection.filters, read_filter);
  demand_one_of(selection.keywords, read_keywords);
  demand_one_of(selection.tags, read_tags);
  const std::set<std::string_view> ids(selection.ids.begin(), selection.ids.end());
  const Predicate is_wanted = all_of(std::move(demands));

  std::vector<const Test*> selected;
  for (const Test& test : tests) {
    // An id may be given as `tspec list` prints it.
    const std::string& id = test.identity.id;
    const bool is_named = ids.empty() || ids.contains(id) || ids.contains(visible_line(id));
    if (is_named && is_wanted(test.identity)) selected.push_back(&test);
  }
  return selected;
}

}  // namespace tspec
