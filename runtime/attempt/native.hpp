// Calls into a NATIVE subject's shared library. Only disposable processes do so, since it may
// crash.
#pragma once

#include <string>

#include "runtime/attempt/execution.hpp"

namespace tspec {

// What to give to dlopen.
std::string library_of(Execution& execution, const NativeSubjectStep& subject);

// Loads the library into this process, once, and calls the function. Throws EvaluationError.
Slot call_native(Execution& execution, const NativeSubjectStep& subject, Slot arguments);

// For the native host. Both throw EvaluationError.
std::string request_for(const NativeSubjectStep& subject, Slot arguments);
Slot value_of_reply(Arena& arena, const NativeSubjectStep& subject, std::string_view reply);

}  // namespace tspec
