// How long tests took in recent builds, kept in Redis so that the queue needs no model.
#pragma once

#include "runtime/results/result.hpp"
#include "tools/allocation/model.hpp"
#include "tools/queue/redis_client.hpp"

namespace tspec::queue {

// Adds the tests and set-ups of `workload` that `model` lacks and Redis knows.
void recall_durations(RedisClient& redis, const alloc::Workload& workload, alloc::Model& model);

void store_durations(RedisClient& redis, const RunResult& run);

}  // namespace tspec::queue
