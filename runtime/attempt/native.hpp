// Calls into a NATIVE subject's shared library. Only disposable forks do so, since it may crash.
#pragma once

#include <string>

#include "runtime/attempt/execution.hpp"

namespace tspec {

// Loads the library into this process, once, and calls the function. Throws EvaluationError.
Slot call_native(Execution& execution, const NativeSubjectStep& subject, Slot arguments,
                 const Type& types, const Type& result);

// A record of simple values as one line of text, and back.
std::string encode_line(std::span<const Slot> values, const Type& types);
Slot decode_line(Arena& arena, std::string_view line, const Type& types);

// Main loop of the process that serves NATIVE calls: one reply line for each request line. A reply
// that starts with ! is an error.
void serve_native(Execution& execution, const NativeSubjectStep& subject, const Type& types,
                  const Type& result);

}  // namespace tspec
