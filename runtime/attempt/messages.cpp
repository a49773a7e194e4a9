#include "runtime/attempt/messages.hpp"

#include "runtime/process/serialization.hpp"

namespace tspec {

void serialize(auto& archive, Location& location) {
  archive(location.file, location.line, location.column, location.length, location.source,
          location.source_column);
}

void serialize(auto& archive, ExecutionResult& result) {
  archive(static_cast<AttemptResult&>(result), result.has_run, result.captures, result.measured,
          result.wanted_samples, result.pending_updates);
}

template struct Codec<ToWorker>;
template struct Codec<FromWorker>;
template struct Codec<ExecutionResult>;

}  // namespace tspec
