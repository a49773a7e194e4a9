// SHA-256 of a list of byte strings.
#pragma once

#include <nettle/sha2.h>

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
  sha256_ctx state_{};
};

}  // namespace tspec
