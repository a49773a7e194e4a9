// The compiler's output for a set of files. It owns the data that all later stages point into.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/expressions/typed.hpp"
#include "compiler/expressions/types.hpp"
#include "compiler/load/unit.hpp"
#include "runtime/plan/arena.hpp"
#include "runtime/plan/operations.hpp"
#include "runtime/plan/ownership.hpp"
#include "runtime/plan/policy.hpp"

namespace tspec {

// One TABLE, EACH or MATRIX: the values that some of a test's parameters run through.
struct Dimension {
  struct Row {
    std::vector<Slot> values;
    std::string label;  // "a=1,b=x"
    Span span;
  };

  const Directive* directive = nullptr;
  std::string name;                // unless it is a table
  const Formula* items = nullptr;  // unless it is a table
  std::vector<Row> rows;           // of a table
};

// A NAME block in one suite, before it is expanded into tests.
struct Declaration {
  const Procedure* procedure = nullptr;
  std::vector<const Dimension*> dimensions;
  std::vector<const Formula*> exclusions;
  std::vector<std::string> tags;
  bool allows_duplicates = false;
};

struct Profile {
  std::uint64_t examples = 0;
  std::optional<std::uint64_t> seed;  // none means a new seed for each run
};

struct Allocation;
struct MutationSettings;

struct Program {
  std::map<std::string, Profile> profiles;
  Policy policy;
  Ownership ownership;
  std::shared_ptr<Allocation> allocation;
  std::shared_ptr<MutationSettings> mutation;
  bool has_all_suites = false;  // every suite of the project was loaded
  std::vector<Declaration> declarations;
  // Each --set that no test uses, with a suggestion if it is like a name that one does.
  std::map<std::string, std::string> unused_settings;

  // Storage with stable addresses. A routine's or procedure's id is its index here.
  std::deque<Unit> units;
  std::deque<std::string> suite_names;
  std::deque<Dimension> dimensions;
  std::deque<Procedure> procedures;
  std::vector<std::unique_ptr<Step>> steps;
  std::deque<Routine> routines;
  TypeTable types;
  Arena values;
};

}  // namespace tspec
