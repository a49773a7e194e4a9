#include "runtime/attempt/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cereal/archives/binary.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <cerrno>
#include <cstring>
#include <sstream>

namespace tspec {

void serialize(auto& archive, Span& span) { archive(cereal::binary_data(&span, sizeof span)); }
void serialize(auto& archive, Note& note) { archive(note.label, note.text); }
void serialize(auto& archive, Log& log) {
  archive(log.label, log.head, log.omitted_bytes, log.tail);
}

void serialize(auto& archive, Finding& finding) {
  archive(finding.kind, finding.span, finding.message, finding.notes, finding.diff);
}

void serialize(auto& archive, Update& update) {
  archive(update.kind, update.span, update.path, update.held, update.text, update.placeholders,
          update.amount);
}

void serialize(auto& archive, PropertyResult& property) {
  archive(property.examples, property.rejected, property.seed, property.ran_out_of_time,
          property.labels, property.counterexamples, property.unreadable);
}

void serialize(auto& archive, AttemptResult& result) {
  archive(result.status, result.seconds, result.command, result.skip_reason, result.findings,
          result.context, result.logs, result.property, result.updates, result.awaits_update,
          result.cache_key, result.facts, result.shared_seconds);
}

void serialize(auto& archive, Message& message) {
  archive(message.kind, message.number, message.key,
          cereal::binary_data(static_cast<void*>(&message.service), sizeof(void*)), message.result,
          message.address.port, message.address.folder, message.captures, message.elapsed,
          message.max_rss);
}

std::pair<Channel, Channel> Channel::make_pair() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "cannot start a worker");
  std::pair<Channel, Channel> pair;
  pair.first.socket_ = Descriptor(ends[0]);
  pair.second.socket_ = Descriptor(ends[1]);
  return pair;
}

void Channel::send(const Message& message) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(std::size_t{0}, message);
  std::string bytes = std::move(stream).str();
  const std::size_t size = bytes.size();
  std::memcpy(bytes.data(), &size, sizeof size);
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t count = TEMP_FAILURE_RETRY(::send(fd(), rest.data(), rest.size(), MSG_NOSIGNAL));
    if (count < 0) return;
    rest.remove_prefix(count);
  }
}

std::optional<Message> Channel::receive(bool waits) {
  for (;;) {
    std::size_t size = std::string::npos;
    if (received_.size() >= sizeof size) std::memcpy(&size, received_.data(), sizeof size);
    if (received_.size() >= size) {
      std::istringstream stream(received_.substr(sizeof size, size - sizeof size));
      received_.erase(0, size);
      Message message;
      cereal::BinaryInputArchive{stream}(message);
      return message;
    }
    if (is_closed()) return std::nullopt;
    std::array<char, 65536> buffer;
    const ssize_t count =
        TEMP_FAILURE_RETRY(recv(fd(), buffer.data(), buffer.size(), waits ? 0 : MSG_DONTWAIT));
    if (count < 0 && errno == EAGAIN) return std::nullopt;
    if (count <= 0) close();
    if (count > 0) received_.append(buffer.data(), count);
  }
}

}  // namespace tspec
