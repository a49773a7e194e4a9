#include "tools/mutation/mutant.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include "base/digest.hpp"
#include "base/strings.hpp"
#include "tools/mutation/languages/languages.hpp"

namespace tspec::mutation {
namespace {

using enum Language;

constexpr std::size_t kIdDigits = 10;

std::optional<Language> language_of_interpreter(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (!text.starts_with("#!")) return std::nullopt;
  const std::string line = replace_all(trim(text.substr(0, text.find('\n')).substr(2)), "\t", " ");
  for (std::string_view word : split(line, " ")) {
    word.remove_prefix(word.rfind('/') + 1);
    if (is_one_of(word, "sh bash dash ash ksh mksh")) return Shell;
    if (word.starts_with("python") || word.starts_with("pypy")) return Python;
    if (is_one_of(word, "node nodejs")) return JavaScript;
  }
  return std::nullopt;
}

Findings read(std::string_view text, Language language) {
  if (language == Shell) return read_shell(text);
  Findings found;
  const Tokens tokens = language == Python       ? lex_python(text, found)
                        : language == JavaScript ? lex_javascript(text, found)
                                                 : lex_c(text, language, found);
  mutate_tokens(tokens, language, found);
  return found;
}

}  // namespace

std::string_view name_of(Language language) {
  static constexpr std::array kNames = {"shell", "python", "c", "cpp", "javascript"};
  return kNames.at(static_cast<std::size_t>(language));
}

std::optional<Language> language_of(std::string_view path, std::string_view text) {
  const std::string extension = std::filesystem::path(path).extension();
  if (is_one_of(extension, ".sh .bash")) return Shell;
  if (extension == ".py") return Python;
  if (extension == ".c") return C;
  if (is_one_of(extension, ".cc .cpp .cxx .c++ .C .h .hh .hpp .hxx .ipp .inl .tcc")) return Cpp;
  if (is_one_of(extension, ".js .mjs .cjs")) return JavaScript;
  return language_of_interpreter(text);
}

std::string Mutant::mutated_text() const {
  return std::string(span.file->text()).replace(span.begin, span.end - span.begin, replacement);
}

std::vector<Mutant> find_mutants(const SourceFile& file, Language language) {
  const std::string_view text = file.text();
  Findings found = read(text, language);
  const auto offset_of = [&](std::string_view part) {
    return static_cast<std::uint32_t>(part.data() - text.data());
  };
  std::map<std::uint32_t, std::uint32_t> exempt_lines;  // from its last byte to its first
  for (const std::string_view comment : found.comments) {
    const std::size_t marker = std::min(comment.find("no-mutate"), comment.find("no mutate"));
    if (marker == std::string_view::npos) continue;
    const std::string_view line = file.line_at(offset_of(comment) + marker);
    exempt_lines[offset_of(line) + line.size()] = offset_of(line);
  }
  std::ranges::sort(found.changes, {}, [&](const Change& change) {
    return std::pair<std::uint32_t, std::string_view>(offset_of(change.original),
                                                      change.replacement);
  });
  Digest of_file;
  of_file.add(file.name()).add(text);
  std::vector<Mutant> mutants;
  for (Change& change : found.changes) {
    const std::uint32_t begin = offset_of(change.original);
    const auto line = exempt_lines.lower_bound(begin);
    if (line != exempt_lines.end() && line->second <= begin) continue;
    const std::string id = Digest(of_file).add(std::to_string(begin)).add(change.replacement).hex();
    mutants.push_back({id.substr(0, kIdDigits),
                       {&file, begin, static_cast<std::uint32_t>(begin + change.original.size())},
                       std::move(change.replacement),
                       change.kind});
  }
  return mutants;
}

std::string sabotaged(std::string_view text, Language language) {
  if (language == C || language == Cpp) {
    return std::string(text) +
           "\n\n#ifndef TSPEC_SABOTAGE\n#define TSPEC_SABOTAGE\n"
           "__attribute__((constructor)) static void tspec_sabotage(void) { __builtin_trap(); }\n"
           "#endif\n";
  }
  std::size_t start = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  // Past the #! line, and any line that names an encoding.
  while (text.substr(start).starts_with('#'))
    start = std::min(text.find('\n', start), text.size() - 1) + 1;
  return std::string(text).insert(start, language == Shell    ? "[ -z \"$$\" ] || exit 97\n"
                                         : language == Python ? "__import__(\"os\")._exit(97)\n"
                                                              : "throw new Error(\"sabotage\");\n");
}

}  // namespace tspec::mutation
