// Reads JSON strictly and without loss, so that == on the result never equates different values.
#pragma once

#include <nlohmann/json.hpp>
#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tspec::matching {

class InvalidJson : public std::runtime_error {
 public:
  InvalidJson(const std::string& reason, const char* at) : std::runtime_error(reason), where(at) {}

  const char* where;  // into the text that was read, or just past it
};

// A whole number of up to 18 digits is a signed integer, however it was written. Any other number
// is a binary value that holds its one canonical spelling, because a double would round it.
// Throws InvalidJson, also for a repeated key and for nesting deeper than 256.
nlohmann::json read_json(std::string_view text);

// Explains how two values from read_json differ.
struct JsonDifference {
  std::string path;      // of the first difference, such as $.items[2].name
  std::string expected;  // the two values there, in brief; "nothing" if there is none
  std::string actual;
  std::string diff;
};

// The two must not be equal.
JsonDifference describe_difference(const nlohmann::json& expected, const nlohmann::json& actual);

}  // namespace tspec::matching
