#include "runtime/observing/interpreter.hpp"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include <climits>
#include <cstring>

#include "base/descriptor.hpp"

namespace tspec {
namespace {

#ifdef __aarch64__
constexpr int kOwnMachine = EM_AARCH64;
#else
constexpr int kOwnMachine = EM_X86_64;
#endif

std::string bytes_at(const Descriptor& file, std::size_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  const ssize_t count = pread(file.get(), bytes.data(), size, static_cast<off_t>(offset));
  bytes.resize(std::max<ssize_t>(count, 0));
  return bytes;
}

template <typename Header>
Header header_in(std::string_view bytes) {
  Header header{};
  std::memcpy(&header, bytes.data(), std::min(bytes.size(), sizeof header));
  return header;
}

}  // namespace

std::optional<std::string> interpreter_of(const std::string& program) {
  constexpr std::size_t kLongestFirstLine = 256;
  const Descriptor file(open(program.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file) return std::nullopt;
  const std::string start = bytes_at(file, 0, kLongestFirstLine);
  if (start.starts_with("#!")) {
    const std::size_t begin = std::min(start.find_first_not_of(" \t", 2), start.size());
    return start.substr(begin, start.find_first_of(" \t\n", begin) - begin);
  }
  // Text without #! is left to a shell. Any other format would run through binfmt_misc.
  if (!start.starts_with(ELFMAG))
    return start.find('\0') == std::string::npos ? std::optional("") : std::nullopt;
  const auto elf = header_in<Elf64_Ehdr>(start);
  if (elf.e_ident[EI_CLASS] != ELFCLASS64 || elf.e_machine != kOwnMachine) return std::nullopt;
  const std::string table = bytes_at(file, elf.e_phoff, elf.e_phnum * sizeof(Elf64_Phdr));
  for (std::size_t at = 0; at < table.size(); at += sizeof(Elf64_Phdr)) {
    const auto segment = header_in<Elf64_Phdr>(std::string_view(table).substr(at));
    if (segment.p_type != PT_INTERP) continue;
    const std::string name = bytes_at(file, segment.p_offset, PATH_MAX);
    return name.substr(0, name.find('\0'));
  }
  return "";
}

}  // namespace tspec
