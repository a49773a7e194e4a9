#include "runtime/attempt/native.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <boost/algorithm/hex.hpp>
#include <cstdio>

#include "base/files.hpp"
#include "base/strings.hpp"

namespace tspec {
namespace {

void* find_function(Execution& execution, const NativeSubjectStep& subject) {
  static std::map<const Step*, void*> found;
  void*& function = found[&subject];
  if (function) return function;
  const std::string path = execution.text(subject.library);
  const std::string beside_root = path_from(execution.worker().world.root, path);
  // A bare name that is not in the root is one of the system's, such as libm.so.6.
  const bool is_of_system = !contains(path, "/") && access(beside_root.c_str(), F_OK) != 0;
  void* library = dlopen((is_of_system ? path : beside_root).c_str(), RTLD_NOW);
  if (library) function = dlsym(library, subject.function.c_str());
  if (!function) throw EvaluationError(fmt::format("cannot load the subject: {}", dlerror()));
  return function;
}

Slot to_c_string(Arena& arena, std::string_view text) {
  if (contains(text, {"\0", 1})) throw EvaluationError("a C string cannot hold a NUL byte");
  char* bytes = arena.bytes(text.size() + 1);
  *std::ranges::copy(text, bytes).out = '\0';
  return to_slot(bytes);
}

}  // namespace

Slot call_native(Execution& execution, const NativeSubjectStep& subject, Slot arguments,
                 const Type& types, const Type& result) {
  std::array<Slot, 1 + kMostNativeParameters> slots{to_slot(find_function(execution, subject))};
  const auto values = as_list(arguments);
  for (std::size_t i = 0; i < values.size(); ++i) {
    slots[i + 1] = types.fields[i].type->is(Type::Kind::String)
                       ? to_c_string(execution.attempt.arena, as_string(values[i]))
                       : values[i];
    if (subject.signature[i + 1] == static_cast<char>(CType::Int) &&
        values[i] != static_cast<int>(values[i])) {
      throw EvaluationError(fmt::format(
          "{} does not fit a C int; narrow the generator, or declare a `long`", values[i]));
    }
  }
  const Slot value = execution.worker().code.formulas[subject.call->id](nullptr, slots.data());
  if (!result.is(Type::Kind::String)) return value;
  if (value == 0) throw EvaluationError("the subject returned NULL for a string");
  return execution.attempt.arena.string(&pointee<char>(value));
}

std::string encode_line(std::span<const Slot> values, const Type& types) {
  std::string line;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool is_string = types.fields[i].type->is(Type::Kind::String);
    line += is_string ? boost::algorithm::hex(std::string(as_string(values[i])))
                      : std::to_string(values[i]);
    line += ' ';
  }
  return line;
}

Slot decode_line(Arena& arena, std::string_view line, const Type& types) {
  const auto words = split(line, " ");
  ListValue* values = arena.unfilled_list(types.fields.size());
  for (std::size_t i = 0; i < types.fields.size(); ++i) {
    const bool is_string = types.fields[i].type->is(Type::Kind::String);
    values->items[i] = is_string ? arena.string(boost::algorithm::unhex(std::string(words.at(i))))
                                 : parse_int(words.at(i)).value();
  }
  return to_slot(values);
}

void serve_native(Execution& execution, const NativeSubjectStep& subject, const Type& types,
                  const Type& result) {
  // The library may read and print as it likes without disturbing the conversation.
  FILE* requests = fdopen(dup(STDIN_FILENO), "r");
  const Descriptor replies(dup(STDOUT_FILENO));
  dup2(Descriptor(open("/dev/null", O_RDONLY)).get(), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const Type results{.kind = Type::Kind::Record, .fields = {{"", &result}}};
  char* line = nullptr;
  for (std::size_t size = 0; getline(&line, &size, requests) > 0;
       execution.evaluator().next_example()) {
    std::string reply;
    try {
      const Slot value = call_native(
          execution, subject, decode_line(execution.attempt.arena, line, types), types, result);
      reply = encode_line({&value, 1}, results);
    } catch (const EvaluationError& error) {
      reply = "!" + replace_all(error.what(), "\n", " ");
    }
    write_all(replies.get(), reply + "\n", "cannot reply");
  }
}

}  // namespace tspec
