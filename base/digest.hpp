// SHA-256 of a list of byte strings.
#pragma once

#include <openssl/sha.h>

#include <string>
#include <string_view>

namespace tspec {

class Digest {
 public:
  Digest();

  // Part boundaries affect the hash: "ab", "c" differs from "a", "bc".
  Digest& add(std::string_view part);
  // 64 hexadecimal digits.
  std::string hex() const;

 private:
  SHA256_CTX state_{};
};

// As sha256sum prints it.
std::string sha256_of(std::string_view bytes);

}  // namespace tspec
