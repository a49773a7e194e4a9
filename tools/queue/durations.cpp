#include "tools/queue/durations.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/ranges.hpp"
#include "base/visible.hpp"
#include "runtime/plan/quantity.hpp"
#include "tools/allocation/ingest.hpp"

namespace tspec::queue {
namespace {

constexpr alloc::Moment kWeek = 7 * alloc::kDay;
constexpr std::size_t kFieldsAtOnce = 1000;

// One script, so that no key is left without its expiry.
constexpr const char* kStoreScript =
    "redis.call('HSET', KEYS[1], unpack(ARGV, 2)); redis.call('EXPIRE', KEYS[1], ARGV[1])";

// A key for each week, so that the ids of deleted tests expire.
std::string key_of(std::string_view kind, int weeks_ago) {
  return fmt::format("tspec:durations:{}:{}", kind, std::time(nullptr) / kWeek - weeks_ago);
}

void recall(RedisClient& redis, std::string_view kind, std::vector<std::string> names,
            alloc::Model::Times& times) {
  for (const int weeks_ago : {0, 1}) {
    std::erase_if(names, [&](const std::string& name) { return times.contains(name); });
    for (std::size_t first = 0; first < names.size(); first += kFieldsAtOnce) {
      const auto part =
          std::span(names).subspan(first, std::min(kFieldsAtOnce, names.size() - first));
      RedisCommand command = {"HMGET", key_of(kind, weeks_ago)};
      command.insert(command.end(), part.begin(), part.end());
      const RedisReply reply = redis.call(command);
      for (std::size_t i = 0; i < part.size(); ++i) {
        const auto seconds = parse_float(reply.at(i));
        if (seconds >= 0 && seconds <= alloc::kMostSeconds)
          times[part[i]] = std::llround(*seconds * alloc::kSecond);
      }
    }
  }
}

void store(RedisClient& redis, std::string_view kind, alloc::Observations observations,
           alloc::Observation::Of of) {
  using enum alloc::ObservedStatus;
  // A failure may be quick, and a cached pass says nothing about the next run.
  std::erase_if(observations, [&](const alloc::Observation& one) {
    return one.of != of || (one.outcome != Pass && one.outcome != Flaky && one.outcome != Skip);
  });
  while (!observations.empty()) {
    RedisCommand command = {"EVAL", kStoreScript, "1", key_of(kind, 0), std::to_string(2 * kWeek)};
    for (std::size_t i = 0; i < kFieldsAtOnce && !observations.empty(); ++i) {
      command.push_back(visible(observations.back().name));
      command.push_back(fmt::format("{:.6f}", observations.back().seconds));
      observations.pop_back();
    }
    redis.call(command);
  }
}

}  // namespace

void recall_durations(RedisClient& redis, const alloc::Workload& workload, alloc::Model& model) {
  recall(redis, "tests", mapped(workload.items, &alloc::Item::id), model.units);
  recall(redis, "setups", workload.setups, model.setups);
}

void store_durations(RedisClient& redis, const RunResult& run) {
  const alloc::Observations observations = alloc::observe_tests(run, {});
  store(redis, "tests", observations, alloc::Observation::Of::Unit);
  store(redis, "setups", observations, alloc::Observation::Of::Setup);
}

}  // namespace tspec::queue
