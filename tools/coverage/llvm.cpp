// Reads the raw profiles of LLVM's source-based coverage, which clang and rustc build in.
#include <fmt/core.h>

#include <fstream>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "runtime/process/helper.hpp"
#include "tools/coverage/elf.hpp"
#include "tools/coverage/external_tools.hpp"
#include "tools/coverage/folders.hpp"
#include "tools/coverage/lcov_reader.hpp"
#include "tools/coverage/readers.hpp"

namespace tspec::coverage {
namespace {

namespace fs = std::filesystem;

using Programs = std::vector<InstrumentedProgram>;

// A profile holds only counters. Read with any other program than its own, such as an older build,
// it would give that one's lines.
const InstrumentedProgram* writer_of(const fs::path& profile, const Programs& programs) {
  std::string header(512, '\0');
  std::ifstream(profile, std::ios::binary).read(header.data(), std::ssize(header));
  const bool has_build_id = header.find_first_not_of('\0', 16) < 24;
  const std::string whole = has_build_id ? "" : read_or_empty(profile, SIZE_MAX);
  const InstrumentedProgram* found = nullptr;
  for (const InstrumentedProgram& program : programs) {
    if (has_build_id) {
      if (!program.build_id.empty() && contains(header, program.build_id)) return &program;
    } else if (!program.function_names.empty() && contains(whole, program.function_names)) {
      if (found && found->mapping_digest != program.mapping_digest) return nullptr;
      found = &program;
    }
  }
  return found;
}

class LlvmReader {
 public:
  LlvmReader(const Layout& layout, ProjectCounts& project)
      : layout_(layout), project_(project), unread_(files_in(layout.profiles, ".profraw")) {}

  bool is_done() const { return unread_.empty(); }

  void read_profiles_of(const std::vector<fs::path>& files) {
    Programs programs;
    for (const fs::path& file : files) {
      if (auto program = read_instrumented_program(file)) programs.push_back(std::move(*program));
    }
    std::map<const InstrumentedProgram*, std::vector<fs::path>> profiles;
    for (const fs::path& profile : unread_)
      profiles[writer_of(profile, programs)].push_back(profile);
    unread_ = profiles[nullptr];
    for (const auto& [program, own] : profiles) {
      try {
        if (program) read(program->path, own);
      } catch (const std::runtime_error& error) {
        project_.warn(
            fmt::format("cannot read the counts of {}: {}",
                        program->path.lexically_proximate(project_.root()).native(), error.what()),
            {Language::C, Language::Rust});
      }
    }
  }

 private:
  void read(const fs::path& program, const std::vector<fs::path>& profiles) {
    const auto name_of = [](const fs::path& profile) { return profile.filename().native(); };
    replace_file(layout_.profiles + "/list", join(profiles, "\n", name_of));
    for (const auto& [path, lines] : read_lcov(export_listed(program))) {
      if (const auto source = project_.source_of(project_.root() / path))
        project_.add_compiled(*source, lines, program);
    }
  }

  // The format changes between versions of LLVM, so each installed one gets a try.
  std::string export_listed(const fs::path& program) {
    if (mergers_.empty()) mergers_ = installed_mergers();
    if (mergers_.empty()) throw std::runtime_error("llvm-profdata is not on PATH");
    std::string complaint;
    for (std::string& merger : mergers_) {
      const fs::path exporter = fs::path(merger).replace_filename(
          replace_all(fs::path(merger).filename().native(), "profdata", "cov"));
      try {
        run_tool({merger, "merge", "-sparse", "--input-files=list", "-o", "sum"}, layout_.profiles);
        std::string lcov = run_tool(
            {exporter, "export", "-format=lcov", "-instr-profile=sum", program}, layout_.profiles);
        std::swap(merger, mergers_[0]);
        return lcov;
      } catch (const std::runtime_error& error) {
        if (complaint.empty()) complaint = error.what();
      }
    }
    throw std::runtime_error("it needs the llvm-profdata and llvm-cov of its compiler's version; " +
                             complaint);
  }

  // With those of rustup's llvm-tools, which are not on PATH.
  std::vector<std::string> installed_mergers() const {
    std::vector<std::string> mergers = installed_versions("llvm-profdata");
    if (!project_.uses(Language::Rust)) return mergers;
    if (const auto answer = output_of({"rustc", "--print", "target-libdir"}, project_.root())) {
      const fs::path own = fs::path(trim(*answer)).parent_path() / "bin/llvm-profdata";
      if (fs::exists(own)) mergers.insert(mergers.begin(), own);
    }
    return mergers;
  }

  const Layout& layout_;
  ProjectCounts& project_;
  std::vector<fs::path> unread_;
  std::vector<std::string> mergers_;
};

// For a build outside the root.
std::vector<fs::path> programs_elsewhere(const Layout& layout, const std::set<std::string>& named) {
  std::set<std::string> folders;
  for (const fs::path& log : files_in(layout.search_paths)) {
    for (const std::string& list : read_log(log)) {
      for (const std::string_view folder : split(list, ":")) folders.emplace(folder);
    }
  }
  std::vector<fs::path> files = files_under(layout.programs);
  std::error_code absent;
  std::ranges::copy_if(named, std::back_inserter(files),
                       [&](const std::string& file) { return fs::is_regular_file(file, absent); });
  for (const std::string& folder : folders)
    std::ranges::move(files_in(folder), std::back_inserter(files));
  return files;
}

}  // namespace

void read_llvm_counts(const Layout& layout, const std::set<std::string>& programs,
                      ProjectCounts& project) {
  LlvmReader reader(layout, project);
  if (!reader.is_done()) reader.read_profiles_of(project.files());
  if (!reader.is_done()) reader.read_profiles_of(programs_elsewhere(layout, programs));
  if (reader.is_done()) return;
  project.warn(
      "cannot tell which program wrote some LLVM profiles; it must be under the root or on the "
      "tests' PATH, unchanged since it ran, and linked with --build-id",
      {Language::C, Language::Rust});
}

}  // namespace tspec::coverage
