// The static libraries call two functions that glibc 2.34 lacks. With these, tspec runs there.
#include <dlfcn.h>
#include <link.h>
#include <sys/random.h>

#include <cstdint>
#include <cstdlib>
#include <span>

namespace {

struct ObjectSearch {
  std::uintptr_t address;
  dl_find_object* found;
};

// The unwinder reads only dlfo_eh_frame.
int find_frames(dl_phdr_info* object, std::size_t /*size*/, void* data) {
  const auto& [address, found] = *static_cast<ObjectSearch*>(data);
  bool holds_address = false;
  *found = {};
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    const std::uintptr_t start = object->dlpi_addr + segment.p_vaddr;
    holds_address |= segment.p_type == PT_LOAD && address - start < segment.p_memsz;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (segment.p_type == PT_GNU_EH_FRAME) found->dlfo_eh_frame = reinterpret_cast<void*>(start);
  }
  return static_cast<int>(holds_address);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int _dl_find_object(void* address, dl_find_object* found) noexcept {
  ObjectSearch search{reinterpret_cast<std::uintptr_t>(address), found};
  return dl_iterate_phdr(find_frames, &search) != 0 ? 0 : -1;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

extern "C" std::uint32_t arc4random() noexcept {
  std::uint32_t number = 0;
  if (getrandom(&number, sizeof number, 0) != sizeof number) std::abort();
  return number;
}
