// The functions that replace these load OpenSSL's configuration, which would slow each start.
#define OPENSSL_SUPPRESS_DEPRECATED
#include "base/digest.hpp"

#include <array>
#include <boost/algorithm/hex.hpp>

namespace tspec {
namespace {

std::string hex_of(SHA256_CTX state) {
  std::array<std::uint8_t, SHA256_DIGEST_LENGTH> bytes{};
  SHA256_Final(bytes.data(), &state);
  std::string hex;
  hex.reserve(2 * bytes.size());
  boost::algorithm::hex_lower(bytes, std::back_inserter(hex));
  return hex;
}

}  // namespace

Digest::Digest() { SHA256_Init(&state_); }

Digest& Digest::add(std::string_view part) {
  const std::string length = std::to_string(part.size()) + ":";
  for (const std::string_view bytes : {std::string_view(length), part})
    SHA256_Update(&state_, bytes.data(), bytes.size());
  return *this;
}

std::string Digest::hex() const { return hex_of(state_); }

std::string sha256_of(std::string_view bytes) {
  SHA256_CTX state;
  SHA256_Init(&state);
  SHA256_Update(&state, bytes.data(), bytes.size());
  return hex_of(state);
}

}  // namespace tspec
