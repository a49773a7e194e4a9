// The states of all kinds of input, and the digests that stand for them in the cache.
#pragma once

#include <map>
#include <string>

#include "runtime/results/footprint.hpp"

namespace tspec {

// Text that differs whenever the input does. Throws std::runtime_error for faulty INPUTS.
std::string state_of_input(const std::string& root, const Input& input);

// The digest of a Time starts with this.
std::string name_of_checkout(const std::string& root);

// "src/main.c has changed"
std::string describe_change(const Input& input);

// A file's digest holds while its state does, so it need not be read again.
struct KnownDigest {
  std::string state;
  std::string digest;
};

using KnownDigests = std::map<std::string, KnownDigest>;

// The same in every checkout in which the input is the same. It gives away no value.
std::string digest_of_input(const std::string& root, const Input& input, const std::string& state,
                            KnownDigests& known);

}  // namespace tspec
