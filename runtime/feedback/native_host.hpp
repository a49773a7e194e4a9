// The native host is a fresh copy of tspec that loads one library and calls one function, once for
// each line on its stdin. Being fresh, it can have a sanitizer's runtime loaded before all else.
//
// A request is a word for each parameter, and a reply one word: a number, a float's bits, or bytes
// in hexadecimal. Each word ends in a blank.
#pragma once

#include <string>
#include <vector>

namespace tspec::feedback {

// Replies that start with these are errors.
inline constexpr char kCannotLoad = '?';
inline constexpr char kCannotReply = '!';

// The host's argv. `signature` has a CType for the result and for each parameter.
std::vector<std::string> host_arguments(const std::string& library, const std::string& function,
                                        const std::string& signature);

bool is_sanitized(const std::string& library);
// Makes each report of the library's sanitizers end the host. Throws std::runtime_error.
void prepare_for_sanitizers(const std::string& library, std::vector<std::string>& variables);

// Null if that fails, and then dlerror() says why.
void* load_function(const char* library, const char* function);

}  // namespace tspec::feedback
