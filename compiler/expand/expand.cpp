#include "compiler/expand/expand.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <unordered_map>

#include "base/strings.hpp"
#include "compiler/codegen/jit.hpp"
#include "compiler/lowering/project_settings.hpp"
#include "compiler/lowering/tables.hpp"
#include "runtime/values/evaluator.hpp"
#include "runtime/values/show.hpp"

namespace tspec {
namespace {

// Walks through the combinations of one declaration.
class Combinations {
 public:
  Combinations(const Declaration& declaration, Program& program, const World& world,
               const MachineCode& code)
      : declaration_(declaration),
        dimensions_(declaration.dimensions),
        cursor_{.procedure = declaration.procedure},
        evaluator_(world, code, cursor_, outside_, program.values),
        fixed_(dimensions_.size()) {}

  // How many there are from dimension `first` on, or some number over `limit`.
  std::size_t count(std::size_t limit, std::size_t first = 0) {
    if (first == dimensions_.size()) return 1;
    const auto rest = std::span(dimensions_).subspan(first + 1);
    const auto rows = rows_of(first);
    if (std::ranges::none_of(rest, is_dependent)) {
      return rows->empty() ? 0 : std::min(rows->size() * count(limit, first + 1), limit + 1);
    }
    std::size_t total = 0;
    // An empty row counts too, so that the walk itself is bounded.
    for_each_row(first, *rows, [&] {
      return (total += std::max<std::size_t>(count(limit - total, first + 1), 1)) <= limit;
    });
    return total;
  }

  struct Visit {
    const std::vector<Slot>& parameters;
    const std::vector<const Dimension::Row*>& rows;
  };

  void for_each(const std::function<void(Visit)>& visit, std::size_t first = 0) {
    if (first == dimensions_.size()) {
      const auto excludes = [&](const Formula* condition) { return evaluator_.holds(*condition); };
      if (std::ranges::none_of(declaration_.exclusions, excludes))
        visit({cursor_.parameters, chosen_});
      return;
    }
    const auto rows = rows_of(first);
    if (rows->empty()) empty = dimensions_[first];
    for_each_row(first, *rows, [&] {
      for_each(visit, first + 1);
      // Rows that lead to nothing were not counted, so there may be any number of them.
      return empty == nullptr;
    });
  }

  const Dimension* empty = nullptr;  // one that had no items

 private:
  using Rows = std::vector<Dimension::Row>;

  static bool is_dependent(const Dimension* dimension) {
    return dimension->items && dimension->items->stage >= kFirstDimension;
  }

  void for_each_row(std::size_t index, const Rows& rows, const std::function<bool()>& visit) {
    const std::size_t known = cursor_.parameters.size();
    for (const Dimension::Row& row : rows) {
      cursor_.parameters.insert(cursor_.parameters.end(), row.values.begin(), row.values.end());
      chosen_.push_back(&row);
      evaluator_.forget(kFirstDimension + static_cast<Stage>(index));
      const bool goes_on = visit();
      chosen_.pop_back();
      cursor_.parameters.resize(known);
      if (!goes_on) return;
    }
  }

  std::shared_ptr<const Rows> rows_of(std::size_t index) {
    const Dimension& dimension = *dimensions_[index];
    if (!dimension.items) return {std::shared_ptr<void>(), &dimension.rows};
    if (fixed_[index]) return fixed_[index];
    auto rows = std::make_shared<Rows>();
    const auto items = as_list(evaluator_.evaluate(*dimension.items));
    std::size_t label_bytes = 0;
    std::vector<std::string> texts;
    for (const Slot item : items.first(std::min(items.size(), kMaxTests + 1))) {
      // An id must not depend on where the checkout is.
      const std::string text = show(evaluator_, item, *dimension.items->type->item);
      evaluator_.arena.require_room(label_bytes += text.size());
      texts.push_back(
          replace_all(without_root(text, evaluator_.world.root, "{{ROOT}}"), "{{ROOT}}/", ""));
    }
    for (const std::string& label : labels_of(std::move(texts))) {
      rows->push_back(
          {{items[rows->size()]}, dimension.name + "=" + label, dimension.directive->span});
    }
    if (!is_dependent(&dimension)) fixed_[index] = rows;
    return rows;
  }

  const Declaration& declaration_;
  const std::vector<const Dimension*>& dimensions_;
  Test cursor_;
  EvaluationContext outside_;
  Evaluator evaluator_;
  std::vector<std::shared_ptr<const Rows>> fixed_;
  std::vector<const Dimension::Row*> chosen_;
};

class Expander {
 public:
  Expander(Program& program, const World& world, const Narrowing& narrowing,
           std::span<const LibraryEntry> library, Diagnostics& diagnostics)
      : program_(program),
        world_(world),
        narrowing_(narrowing),
        library_(library),
        diagnostics_(diagnostics),
        result_{.unmatched = narrowing} {}

  Expansion run() {
    // After an error no expression is fit to run, but equal ids can still be found in the same go.
    if (diagnostics_.has_errors()) {
      std::erase_if(program_.declarations, [](const Declaration& declaration) {
        return !declaration.dimensions.empty() || !declaration.exclusions.empty();
      });
    }
    compile();
    std::size_t total = 0;
    std::vector<const Declaration*> counted;
    for (const Declaration& declaration : program_.declarations) {
      guarded(declaration, [&](Combinations& combinations) {
        total += combinations.count(kMaxTests - total);
        counted.push_back(&declaration);
      });
      if (total <= kMaxTests) continue;
      diagnostics_.add({Code::TooManyTests, declaration.procedure->span,
                        "with this, the run has more than a million tests",
                        "shorten a list, or run fewer suites at once"});
      return {};
    }
    // Ids are looked up where they lie, so the tests must not move.
    result_.tests.reserve(total);
    places_.reserve(total);
    for (const Declaration* declaration : counted) {
      guarded(*declaration, [&](Combinations& combinations) { build(*declaration, combinations); });
    }
    std::erase_if(result_.unmatched, [](const auto& entry) { return entry.second.empty(); });
    if (!diagnostics_.has_errors() && narrowing_.empty()) {
      check_policy_ids(program_.policy, result_.tests, program_.has_all_suites, diagnostics_);
    }
    return std::move(result_);
  }

 private:
  struct Place {
    Span span;
    const SourceFile* suite_file;
    std::size_t uses = 1;
  };

  void compile() {
    Roots roots;
    for (const Declaration& declaration : program_.declarations) {
      for (const Dimension* dimension : declaration.dimensions) {
        if (dimension->items) roots.formulas.push_back(dimension->items);
      }
      std::ranges::copy(declaration.exclusions, std::back_inserter(roots.formulas));
    }
    if (roots.formulas.empty()) return;
    jit_.emplace(program_, find_shapes(program_, std::move(roots)),
                 RuntimeEntries{.library = library_});
  }

  void guarded(const Declaration& declaration, const std::function<void(Combinations&)>& work) {
    static const MachineCode none;
    if (diagnostics_.is_full(declaration.procedure->span.file)) return;
    try {
      Combinations combinations(declaration, program_, world_, jit_ ? jit_->code() : none);
      work(combinations);
    } catch (const EvaluationError& error) {
      diagnostics_.add({Code::EvaluationFailed,
                        error.span.file ? error.span : declaration.procedure->span, error.what(),
                        "mend the expression, or what it reads"});
    }
  }

  void build(const Declaration& declaration, Combinations& combinations) {
    bool has_any = false;
    combinations.for_each([&](Combinations::Visit visit) {
      has_any = true;
      if (survives_narrowing(declaration, visit.rows)) add_test(declaration, visit);
    });
    if (const Dimension* empty = combinations.empty) {
      diagnostics_.add({Code::NoItems, empty->items->span,
                        "this list is empty, so no test would run",
                        fmt::format("check the expression; a glob starts at {}", world_.root)});
    } else if (!has_any) {
      diagnostics_.add({Code::AllExcluded, declaration.procedure->span,
                        "every combination of this test is excluded",
                        "narrow the EXCLUDE, or use SKIP"});
    }
  }

  bool survives_narrowing(const Declaration& declaration,
                          const std::vector<const Dimension::Row*>& rows) {
    bool survives = true;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::string& name = declaration.dimensions[i]->name;
      const auto wanted = narrowing_.find(name);
      if (wanted == narrowing_.end()) continue;
      const std::string value = rows[i]->label.substr(name.size() + 1);
      result_.unmatched[name].erase(value);
      survives &= wanted->second.contains(value);
    }
    return survives;
  }

  void add_test(const Declaration& declaration, Combinations::Visit visit) {
    const Procedure& procedure = *declaration.procedure;
    if (result_.tests.size() == result_.tests.capacity()) {
      throw EvaluationError("a list of tests changed while it was being read");
    }
    std::string id = std::string(procedure.suite) + "." + procedure.name;
    for (const Dimension::Row* const& row : visit.rows)
      id += (&row == visit.rows.data() ? "[" : ",") + row->label;
    if (!visit.rows.empty()) id += ']';
    const Span span = visit.rows.empty() ? procedure.span : visit.rows.back()->span;

    if (const auto first = places_.find(id); first != places_.end()) {
      if (!declaration.allows_duplicates) {
        diagnostics_.add({Code::DuplicateName, span, fmt::format("two tests have the id `{}`", id),
                          first->second.suite_file == procedure.suite_file
                              ? "make them differ, or write `ALLOW duplicate-name`"
                              : "give one of the two suites another name, with `SUITE name`",
                          first->second.span, "the other one"});
        return;
      }
      const std::string plain = id;
      while (places_.contains(id)) id = fmt::format("{} #{}", plain, ++first->second.uses);
    }
    result_.tests.push_back({{std::move(id), std::string(procedure.suite), procedure.name,
                              procedure.span, procedure.suite_file, declaration.tags},
                             &procedure,
                             visit.parameters});
    places_.emplace(result_.tests.back().identity.id, Place{span, procedure.suite_file});
  }

  Program& program_;
  const World& world_;
  const Narrowing& narrowing_;
  std::span<const LibraryEntry> library_;
  Diagnostics& diagnostics_;
  Expansion result_;
  std::optional<Jit> jit_;
  std::unordered_map<std::string_view, Place> places_;
};

}  // namespace

Expansion expand(Program& program, const World& world, const Narrowing& narrowing,
                 Diagnostics& diagnostics) {
  return expand(program, world, narrowing, library_entries(), diagnostics);
}

Expansion expand(Program& program, const World& world, const Narrowing& narrowing,
                 std::span<const LibraryEntry> library, Diagnostics& diagnostics) {
  return Expander(program, world, narrowing, library, diagnostics).run();
}

std::string without_root(std::string_view text, std::string_view root, std::string_view stand_in) {
  const auto is_in_name = [](unsigned char c) {
    return std::isalnum(c) || c == '.' || c == '_' || c == '-' || c >= 0x80;
  };
  std::string result;
  std::size_t done = 0;
  for (auto at = text.find(root); root != "/" && at != std::string_view::npos;
       at = text.find(root, at + 1)) {
    const std::size_t end = at + root.size();
    // "-I/root" is the root; "/other/root" and "/rooted" are not.
    const std::size_t word = text.find_last_of(" \n=:,\"", at) + 1;
    const bool starts_path =
        at >= done && word <= at && !contains(text.substr(word, at - word), "/");
    if (!starts_path || (end < text.size() && is_in_name(text[end]))) continue;
    result.append(text.substr(done, at - done)).append(stand_in);
    done = end;
  }
  return result.append(text.substr(done));
}

}  // namespace tspec
