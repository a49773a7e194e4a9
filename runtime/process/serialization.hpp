// Encodes messages with cereal. A plain struct needs no list of its fields, and cannot hold a
// pointer.
#pragma once

#include <boost/pfr/core.hpp>
#include <cereal/archives/binary.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "runtime/process/channel.hpp"

namespace cereal {

template <typename Archive, typename Struct>
  requires std::is_aggregate_v<Struct>
void serialize(Archive& archive, Struct& value) {
  if constexpr (!std::is_empty_v<Struct>)
    boost::pfr::for_each_field(value, [&](auto& field) { archive(field); });
}

}  // namespace cereal

namespace tspec {

template <typename Message>
std::string Codec<Message>::encode(const Message& message) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(message);
  return std::move(stream).str();
}

template <typename Message>
Message Codec<Message>::decode(const std::string& bytes) {
  std::istringstream stream(bytes);
  Message message;
  cereal::BinaryInputArchive{stream}(message);
  return message;
}

}  // namespace tspec
