#include "tools/mutation/orders.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

namespace tspec::mutation {

void serialize(auto& archive, CandidateTest& candidate) {
  archive(candidate.test, candidate.repeats, candidate.needs_control);
}

void serialize(auto& archive, Order& order) {
  archive(order.kind, order.source, order.mutant, order.builds_afresh, order.candidates);
}

void serialize(auto& archive, Reply& reply) {
  Verdict& verdict = reply.verdict;
  archive(reply.error, verdict.outcome, verdict.test, verdict.reason, verdict.was_repeated,
          reply.builds_afresh, reply.wavering, reply.unreliable, reply.broken, reply.seconds,
          reply.build_seconds, reply.read_files);
}

namespace {

std::string to_bytes(const auto& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(value);
  return std::move(stream).str();
}

template <typename Value>
Value from_bytes(const std::string& bytes) {
  std::istringstream stream(bytes);
  Value value;
  cereal::BinaryInputArchive{stream}(value);
  return value;
}

}  // namespace

std::string encode(const Order& order) { return to_bytes(order); }
std::string encode(const Reply& reply) { return to_bytes(reply); }
Order decode_order(const std::string& bytes) { return from_bytes<Order>(bytes); }
Reply decode_reply(const std::string& bytes) { return from_bytes<Reply>(bytes); }

}  // namespace tspec::mutation
