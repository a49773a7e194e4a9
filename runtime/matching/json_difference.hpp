// Explains how two values from read_json differ.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace tspec::matching {

struct JsonDifference {
  std::string path;      // of the first difference, such as $.items[2].name
  std::string expected;  // the two values there, in brief; "nothing" if there is none
  std::string actual;
  std::string diff;
};

// The two must not be equal.
JsonDifference describe_difference(const nlohmann::json& expected, const nlohmann::json& actual);

}  // namespace tspec::matching
