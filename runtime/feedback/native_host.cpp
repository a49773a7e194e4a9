#include "runtime/feedback/native_host.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <ffi.h>
#include <unistd.h>

#include <boost/algorithm/hex.hpp>
#include <cstdio>
#include <cstring>
#include <memory>

#include "base/descriptor.hpp"
#include "base/linux/segment.hpp"
#include "base/strings.hpp"
#include "runtime/feedback/sancov.hpp"
#include "runtime/plan/abi.hpp"

namespace tspec::feedback {
namespace {

constexpr const char* kHostName = "tspec-native-host";

ffi_type* in_ffi(char type) {
  switch (static_cast<CType>(type)) {
    case CType::Int: return &ffi_type_sint32;
    case CType::Long: return &ffi_type_sint64;
    case CType::Double: return &ffi_type_double;
    case CType::Bool: return &ffi_type_uint8;
    default: return &ffi_type_pointer;
  }
}

// The caller does not free a string, so a leak detector must not mind that.
std::string take_string(const char* text) {
  if (!text) return std::string(1, kCannotReply) + "the subject returned NULL for a string";
  static const auto is_on_heap =
      reinterpret_cast<int (*)(const void*)>(dlsym(RTLD_DEFAULT, "__sanitizer_get_ownership"));
  static const auto ignore =
      reinterpret_cast<void (*)(const void*)>(dlsym(RTLD_DEFAULT, "__lsan_ignore_object"));
  if (ignore && is_on_heap && is_on_heap(text)) ignore(text);
  return boost::algorithm::hex(std::string(text)) + " ";
}

std::string answer(void* function, std::string_view signature, std::string_view request) {
  std::vector<Slot> values;
  // Each has exactly its size, so that a sanitizer sees a read past its end.
  std::vector<std::unique_ptr<char[]>> arrays;
  const auto words = split(request, " ");
  for (auto word = words.begin(); values.size() + 1 < signature.size(); ++word) {
    const auto type = static_cast<CType>(signature[values.size() + 1]);
    if (type != CType::String && type != CType::Buffer) {
      values.push_back(std::strtoll(word->data(), nullptr, 10));
      continue;
    }
    const std::size_t size = word->size() / 2;
    char* array =
        arrays.emplace_back(std::make_unique<char[]>(size + (type == CType::String ? 1 : 0))).get();
    boost::algorithm::unhex(*word, array);
    values.push_back(to_slot(array));
    if (type == CType::Buffer) values.push_back(static_cast<Slot>(size));
  }
  std::vector<ffi_type*> types = mapped(signature.substr(1), in_ffi);
  std::vector<void*> places;
  places.reserve(values.size());
  for (Slot& value : values) places.push_back(&value);
  ffi_cif description{};
  ffi_prep_cif(&description, FFI_DEFAULT_ABI, types.size(), in_ffi(signature[0]), types.data());
  Slot result = 0;
  ffi_call(&description, reinterpret_cast<void (*)()>(function), &result, places.data());
  report_edges();
  const auto type = static_cast<CType>(signature[0]);
  if (type == CType::String) return take_string(std::bit_cast<const char*>(result));
  return std::to_string(type == CType::Bool ? static_cast<Slot>(result != 0) : result) + " ";
}

void serve(const char* library, const char* name, std::string_view signature) {
  // The library may read and print as it likes without disturbing the conversation.
  FILE* requests = fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "r");
  const Descriptor replies(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  dup2(Descriptor(open("/dev/null", O_RDONLY)).get(), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (auto* edges = static_cast<std::uint8_t*>(attach_segment(kEdgesVariable)))
    report_to(edges, static_cast<NativeLog*>(attach_segment(kLogVariable)));
  void* function = load_function(library, name);
  const std::string refusal = function ? "" : kCannotLoad + replace_all(dlerror(), "\n", " ");
  char* line = nullptr;
  for (std::size_t size = 0; getline(&line, &size, requests) > 0;)
    write_all(replies.get(), (function ? answer(function, signature, line) : refusal) + "\n",
              "cannot reply");
  std::free(line);
}

// Like the meter, it runs ahead of all other start-up code.
[[gnu::constructor(102)]] void serve_if_asked(int argc, char** argv) {
  if (argc != 4 || std::strcmp(argv[0], kHostName) != 0) return;
  serve(argv[1], argv[2], argv[3]);
  std::exit(0);
}

}  // namespace

std::vector<std::string> host_arguments(const std::string& library, const std::string& function,
                                        const std::string& signature) {
  return {kHostName, library, function, signature};
}

void* load_function(const char* library, const char* function) {
  void* loaded = dlopen(library, RTLD_NOW);
  if (!loaded) return nullptr;
  watch_string_comparisons(loaded);
  return dlsym(loaded, function);
}

}  // namespace tspec::feedback
