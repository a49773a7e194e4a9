// Reads and writes JSON values without rounding a number. One that neither a 64-bit integer nor a
// float can hold is a "long number": a binary value that holds its text.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace tspec {

// Throws EvaluationError.
nlohmann::json read_json_text(std::string_view text);
// Everything that walks a value recurses, so depth is limited where values are made.
void check_json_depth(int depth);

inline bool is_long_number(const nlohmann::json& value) { return value.is_binary(); }

std::string write_json_text(const nlohmann::json& value);
// For reports. The result is JSON too.
std::string write_json_text_without_secrets(const nlohmann::json& value);

}  // namespace tspec
