#include "base/digest.hpp"

#include <fmt/format.h>

#include <array>

namespace tspec {

Digest::Digest() { sha256_init(&state_); }

Digest& Digest::add(std::string_view part) {
  const std::string length = std::to_string(part.size()) + ":";
  for (const std::string_view bytes : {std::string_view(length), part})
    sha256_update(&state_, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  return *this;
}

std::string Digest::hex() const {
  sha256_ctx copy = state_;
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> bytes{};
  sha256_digest(&copy, bytes.size(), bytes.data());
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace tspec
