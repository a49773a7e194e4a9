#include "tools/coverage/elf.hpp"

#include <elf.h>

#include <cstring>
#include <fstream>

#include "base/digest.hpp"

namespace tspec::coverage {
namespace {

class ElfFile {
 public:
  explicit ElfFile(const std::filesystem::path& path) : file_(path, std::ios::binary) {
    size_ = std::max<std::streamoff>(file_.seekg(0, std::ios::end).tellg(), 0);
    const auto header = read<Elf64_Ehdr>(0);
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_type == ET_REL ||
        header.e_shstrndx >= header.e_shnum)
      return;
    const auto section_at = [&](std::size_t index) {
      return read<Elf64_Shdr>(header.e_shoff + index * sizeof(Elf64_Shdr));
    };
    const Elf64_Shdr table = section_at(header.e_shstrndx);
    const std::string names = bytes(table.sh_offset, table.sh_size);
    for (std::size_t index = 0; index < header.e_shnum; ++index) {
      const Elf64_Shdr each = section_at(index);
      if (each.sh_name < names.size() && each.sh_type != SHT_NOBITS)
        sections_[names.c_str() + each.sh_name] = each;
    }
  }

  // Empty if there is none.
  std::string section(const std::string& name) {
    const auto found = sections_.find(name);
    return found == sections_.end() ? "" : bytes(found->second.sh_offset, found->second.sh_size);
  }

 private:
  std::string bytes(std::uint64_t offset, std::uint64_t count) {
    if (offset > size_ || count > size_ - offset) return "";
    std::string text(count, '\0');
    file_.seekg(static_cast<std::streamoff>(offset)).read(text.data(), std::ssize(text));
    return text;
  }

  template <typename Header>
  Header read(std::uint64_t offset) {
    Header header{};
    bytes(offset, sizeof header).copy(reinterpret_cast<char*>(&header), sizeof header);
    return header;
  }

  std::ifstream file_;
  std::uint64_t size_ = 0;
  std::map<std::string, Elf64_Shdr> sections_;
};

}  // namespace

std::optional<InstrumentedProgram> read_instrumented_program(const std::filesystem::path& path) {
  ElfFile file(path);
  const std::string mapping = file.section("__llvm_covmap");
  if (mapping.empty()) return std::nullopt;
  std::string note = file.section(".note.gnu.build-id");
  note.erase(0, sizeof(Elf64_Nhdr) + sizeof ELF_NOTE_GNU);
  return InstrumentedProgram{path, note, file.section("__llvm_prf_names"),
                             Digest().add(mapping).add(file.section("__llvm_covfun")).hex()};
}

}  // namespace tspec::coverage
