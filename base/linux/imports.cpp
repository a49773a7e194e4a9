#include "base/linux/imports.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <span>

namespace tspec {

void redirect_import(void* library, std::string_view name, void* replacement) {
  link_map* map = nullptr;
  if (dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0) return;
  const auto entry = [&](Elf64_Sxword tag) -> std::uintptr_t {
    const Elf64_Dyn* each = map->l_ld;
    while (each->d_tag != DT_NULL && each->d_tag != tag) ++each;
    return each->d_tag == tag ? each->d_un.d_ptr : 0;
  };
  const auto* symbols = std::bit_cast<const Elf64_Sym*>(entry(DT_SYMTAB));
  const auto* names = std::bit_cast<const char*>(entry(DT_STRTAB));
  const std::span calls(std::bit_cast<const Elf64_Rela*>(entry(DT_JMPREL)),
                        entry(DT_PLTRELSZ) / sizeof(Elf64_Rela));
  for (const Elf64_Rela& call : calls) {
    if (names + symbols[ELF64_R_SYM(call.r_info)].st_name != name) continue;
    const std::uintptr_t slot = map->l_addr + call.r_offset;
    const std::uintptr_t page = slot & ~static_cast<std::uintptr_t>(getpagesize() - 1);
    if (mprotect(std::bit_cast<void*>(page), 1, PROT_READ | PROT_WRITE) == 0)
      *std::bit_cast<void**>(slot) = replacement;
  }
}

}  // namespace tspec
