#include "runtime/plan/abi.hpp"

#include <array>

#include "runtime/plan/plan.hpp"

namespace tspec {
namespace {

struct OperationSpec {
  std::string_view name;
  Phase phase;
  Stage values;
};

constexpr auto kOperations = std::to_array<OperationSpec>({
#define OPERATION(name, Type, Fields, phase, values) {#name, Phase::phase, values},
#define SETTING(name, Type, Fields, values) OPERATION(name, Type, Fields, Setting, values)
#include "runtime/plan/operations.def"
});

constexpr auto kBuiltinNames = std::to_array<std::string_view>({
#define FACT(symbol, ...) #symbol,
#define FUNCTION(symbol, ...) #symbol,
#define INTERNAL(symbol) #symbol,
#include "runtime/plan/library.def"
#undef FACT
#undef FUNCTION
#undef INTERNAL
});

}  // namespace

std::string_view name_of(Op op) { return kOperations.at(static_cast<std::size_t>(op)).name; }

std::string_view name_of(Builtin builtin) {
  return kBuiltinNames.at(static_cast<std::size_t>(builtin));
}

Phase phase_of(Op op) { return kOperations.at(static_cast<std::size_t>(op)).phase; }

Stage latest_stage_of(Op op) { return kOperations.at(static_cast<std::size_t>(op)).values; }

}  // namespace tspec
