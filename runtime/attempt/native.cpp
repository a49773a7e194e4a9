#include "runtime/attempt/native.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <boost/algorithm/hex.hpp>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "runtime/feedback/native_host.hpp"
#include "runtime/feedback/sancov.hpp"

namespace tspec {
namespace {

void* find_function(Execution& execution, const NativeSubjectStep& subject) {
  static std::map<const Step*, void*> found;
  void*& function = found[&subject];
  if (!function)
    function =
        feedback::load_function(library_of(execution, subject).c_str(), subject.function.c_str());
  if (!function) throw EvaluationError(dlerror());
  return function;
}

// Calls `visit` with each argument and its type in C.
void for_each_argument(const NativeSubjectStep& subject, Slot arguments, const auto& visit) {
  const char* types = subject.signature.c_str() + 1;
  for (const Slot value : as_list(arguments)) {
    const auto type = static_cast<CType>(*types);
    types += type == CType::Buffer ? 2 : 1;
    if (type == CType::String && contains(as_string(value), {"\0", 1}))
      throw EvaluationError("a C string cannot hold a NUL byte; declare a `buffer`");
    if (type == CType::Int && value != static_cast<int>(value)) {
      throw EvaluationError(
          fmt::format("{} does not fit a C int; narrow the generator, or declare a `long`", value));
    }
    visit(type, value);
  }
}

bool is_bytes(CType type) { return type == CType::String || type == CType::Buffer; }
bool gives_string(const NativeSubjectStep& subject) {
  return static_cast<CType>(subject.signature[0]) == CType::String;
}

}  // namespace

std::string library_of(Execution& execution, const NativeSubjectStep& subject) {
  const std::string path = execution.text(subject.library);
  const std::string beside_root = path_from(execution.worker().world.root, path);
  // A bare name that is not in the root is one of the system's, such as libm.so.6.
  const bool is_of_system = !contains(path, "/") && access(beside_root.c_str(), F_OK) != 0;
  return is_of_system ? path : beside_root;
}

Slot call_native(Execution& execution, const NativeSubjectStep& subject, Slot arguments) {
  std::array<Slot, 1 + 2 * kMostNativeParameters> slots;
  Slot* next = slots.data();
  *next++ = to_slot(find_function(execution, subject));
  for_each_argument(subject, arguments, [&](CType type, Slot value) {
    if (!is_bytes(type)) return void(*next++ = value);
    const std::string_view text = as_string(value);
    char* copy = execution.attempt.arena.bytes(text.size() + 1);
    *std::ranges::copy(text, copy).out = '\0';
    *next++ = to_slot(copy);
    if (type == CType::Buffer) *next++ = std::ssize(text);
  });
  const Slot value = execution.worker().code.formulas[subject.call->id](nullptr, slots.data());
  feedback::report_edges();
  if (!gives_string(subject)) return value;
  if (value == 0) throw EvaluationError("the subject returned NULL for a string");
  return execution.attempt.arena.string(&pointee<char>(value));
}

std::string request_for(const NativeSubjectStep& subject, Slot arguments) {
  std::string line;
  for_each_argument(subject, arguments, [&](CType type, Slot value) {
    line += is_bytes(type) ? boost::algorithm::hex(std::string(as_string(value)))
                           : std::to_string(value);
    line += ' ';
  });
  return line;
}

Slot value_of_reply(Arena& arena, const NativeSubjectStep& subject, std::string_view reply) {
  if (reply.starts_with(feedback::kCannotReply))
    throw EvaluationError(std::string(reply.substr(1)));
  const std::string word(trim(reply));
  return gives_string(subject) ? arena.string(boost::algorithm::unhex(word))
                               : parse_int(word).value();
}

}  // namespace tspec
