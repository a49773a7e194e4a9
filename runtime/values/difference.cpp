// Shows where two long values differ, for a failed `ASSERT a == b`.
#include "runtime/values/evaluator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/visible.hpp"
#include "runtime/values/json.hpp"
#include "runtime/values/library.hpp"
#include "runtime/values/show.hpp"

namespace tspec {
namespace {

using Kind = Type::Kind;

constexpr std::size_t kShortValue = 60;
constexpr std::size_t kLeadIn = 20;
constexpr std::size_t kExcerpt = 60;

// One operand, narrowed step by step to the part that differs.
struct Side {
  std::string path;
  Slot value;
  const Type* type;

  void enter(std::string_view step, Slot part, const Type* part_type) {
    path += step;
    value = part;
    type = part_type;
  }
};

std::string key_step(std::string_view key) {
  const auto is_in_name = [](unsigned char c) { return std::isalpha(c) || c == '_'; };
  return !key.empty() && std::ranges::all_of(key, is_in_name)
             ? fmt::format(".{}", clipped(key, kExcerpt))
             : fmt::format("[{}]", in_quotes(key, kExcerpt));
}

class Narrower {
 public:
  Narrower(Evaluator& evaluator, Side left, Side right)
      : evaluator_(evaluator), sides_{std::move(left), std::move(right)} {}

  // In the order in which they are to be read.
  std::vector<Observation> run() {
    while (narrow()) evaluator_.check_limits();
    return std::move(found_);
  }

 private:
  // False once the difference has been noted.
  bool narrow() {
    if (sides_[0].type->is(Kind::Json) && sides_[1].type->is(Kind::Json)) {
      const std::string_view kind = json_kind(sides_[0].value);
      if (kind != json_kind(sides_[1].value)) return note_both();
      if (kind == "object") return narrow_objects();
      for (Side& side : sides_) {
        if (kind == "array") side.enter("", json_items(evaluator_.arena, side.value), &kJsonList);
        if (kind == "string") {
          const Type* text = basic_type(Kind::String);
          side.enter("", value_from_json(evaluator_, side.value, *text), text);
        }
      }
    }
    const Type& type = *sides_[0].type;
    if (type.is(Kind::String)) return note_excerpts();
    return type.item || type.is(Kind::Record) ? narrow_parts() : note_both();
  }

  bool narrow_parts() {
    const std::array parts = {as_list(sides_[0].value), as_list(sides_[1].value)};
    const std::size_t shared = std::min(parts[0].size(), parts[1].size());
    std::size_t at = 0;
    while (at < shared && library::are_equal(evaluator_, parts[0][at], part_type(0, at),
                                             parts[1][at], part_type(1, at))) {
      ++at;
    }
    if (parts[0].size() != parts[1].size()) {
      for (const std::size_t i : {0, 1})
        note({"len(" + sides_[i].path + ")", std::ssize(parts[i]), basic_type(Kind::Int)});
    }
    for (const std::size_t i : {0, 1}) {
      if (at == parts[i].size()) continue;
      const Type& whole = *sides_[i].type;
      sides_[i].enter(whole.item ? fmt::format("[{}]", at) : "." + whole.fields[at].name,
                      parts[i][at], &part_type(i, at));
      if (at == shared) note(sides_[i]);
    }
    return at < shared;
  }

  bool narrow_objects() {
    const Type& json = *sides_[0].type;
    for (const Side& owner : sides_) {
      for (const std::string_view key : json_keys(owner.value)) {
        const auto left = json_member(sides_[0].value, key);
        const auto right = json_member(sides_[1].value, key);
        if (left && right && order_json(*left, *right) == 0) continue;
        if (!left || !right) {
          note({owner.path + key_step(key), left ? *left : *right, &json});
          note({fmt::format("{} in {}", in_quotes(key, kExcerpt), sides_[left ? 1 : 0].path), 0,
                basic_type(Kind::Bool)});
          return false;
        }
        sides_[0].enter(key_step(key), *left, &json);
        sides_[1].enter(key_step(key), *right, &json);
        return true;
      }
    }
    return false;
  }

  bool note_excerpts() {
    const std::array texts = {as_string(sides_[0].value), as_string(sides_[1].value)};
    if (std::max(texts[0].size(), texts[1].size()) <= kExcerpt) return note_both();
    const std::size_t same = std::ranges::mismatch(texts[0], texts[1]).in1 - texts[0].begin();
    const std::size_t lead = same - std::min(same, kLeadIn);
    const std::size_t start =
        std::min(first_bytes(texts[0], lead).size(), first_bytes(texts[1], lead).size());
    const std::size_t from = length_of(texts[0].substr(0, start));
    for (const std::size_t i : {0, 1}) {
      const std::string_view excerpt = first_bytes(texts[i].substr(start), lead - start + kExcerpt);
      note({fmt::format("{}[{}:{}]", sides_[i].path, from, from + length_of(excerpt)),
            evaluator_.arena.borrowed_string(excerpt), sides_[i].type});
    }
    return false;
  }

  bool note_both() {
    for (const Side& side : sides_) note(side);
    return false;
  }

  void note(const Side& side) {
    found_.push_back({as_string(evaluator_.arena.string(side.path)), side.value, side.type});
  }

  const Type& part_type(std::size_t side, std::size_t index) const {
    const Type& whole = *sides_[side].type;
    return whole.item ? *whole.item : *whole.fields[index].type;
  }

  static inline const Type kJsonList{Kind::List, "list[json]", basic_type(Kind::Json)};

  Evaluator& evaluator_;
  std::array<Side, 2> sides_;
  std::vector<Observation> found_;
};

}  // namespace

void observe_difference(Evaluator& evaluator, Observation left, Observation right) {
  const auto is_short = [&](const Observation& side) {
    return show_quoted(evaluator, side.value, *side.type, kShortValue).size() <= kShortValue;
  };
  if (is_short(left) && is_short(right)) return;
  const auto side_of = [](const Observation& whole) {
    return Side{std::string(whole.source), whole.value, whole.type};
  };
  const std::vector<Observation> found = Narrower(evaluator, side_of(left), side_of(right)).run();
  // The latest observation is shown first.
  evaluator.observations.insert(evaluator.observations.end(), found.rbegin(), found.rend());
}

}  // namespace tspec
