// Reads the .gcda files of programs that gcc or clang has built with --coverage.
#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "tools/coverage/external_tools.hpp"
#include "tools/coverage/lcov_reader.hpp"
#include "tools/coverage/readers.hpp"

namespace tspec::coverage {
namespace {

namespace fs = std::filesystem;

// How both .gcno and .gcda files start.
struct GcovHeader {
  explicit GcovHeader(const fs::path& file) {
    std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(this), sizeof *this);
  }

  // Written as in "408*" for 4.8, which clang claims to be, and "B22*" for 12.2.
  int gcc_major() const {
    const int first = static_cast<int>(version >> 24);
    const int second = static_cast<int>(version >> 16 & 0xFF);
    return first < 'A' ? first - '0' : (first - 'A') * 10 + second - '0';
  }

  std::uint32_t magic = 0;
  std::uint32_t version = 0;
  std::uint32_t stamp = 0;  // of the compilation
};

// nlohmann refuses what is not UTF-8, and gcov writes a path's bytes as they are.
std::string latin1_to_utf8(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xC0 | byte >> 6);
    text += static_cast<char>(byte < 0x80 ? byte : byte & 0xBF);
  }
  return text;
}

std::string utf8_to_latin1(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char lead = text[i];
    bytes += (lead & 0x80) == 0 ? lead : static_cast<char>(lead << 6 | (text.at(++i) & 0x3F));
  }
  return bytes;
}

class GcovReader {
 public:
  GcovReader(const Layout& layout, ProjectCounts& project) : layout_(layout), project_(project) {}

  void read(const fs::path& data) {
    const fs::path beside = fs::path(data).replace_extension(".gcno");
    const fs::path notes = beside.native().substr(layout_.gcov.size());
    if (!fs::exists(beside)) {
      if (!fs::exists(notes)) throw std::runtime_error(notes.native() + " is missing");
      fs::create_symlink(notes, beside);
    }
    const GcovHeader header(data);
    if (header.stamp != GcovHeader(beside).stamp)
      throw std::runtime_error(notes.native() + " is of another build than the program that ran");
    for (const auto& [path, lines] : counts_of(data, header.gcc_major())) {
      if (const auto source = find_source(path, notes))
        project_.add_compiled(*source, lines, beside);
    }
  }

 private:
  // Each gcov reads only the files of its own gcc. The llvm-cov of any clang reads the older ones.
  CountsByPath counts_of(const fs::path& data, int major) {
    constexpr int kFirstWithJson = 9;
    constexpr int kLastOfClang = 11;
    if (major >= kFirstWithJson) {
      if (const auto& gcov = gcov_for(major)) return ask_gcov(*gcov, data);
    }
    if (major > kLastOfClang)
      throw std::runtime_error(fmt::format("gcov {} is not on PATH", major));
    if (llvm_covs_.empty()) llvm_covs_ = installed_versions("llvm-cov");
    if (llvm_covs_.empty()) throw std::runtime_error("llvm-cov is not on PATH");
    return ask_llvm_cov(llvm_covs_[0], data);
  }

  const std::optional<std::string>& gcov_for(int major) {
    const auto [known, is_new] = gcovs_.try_emplace(major);
    if (!is_new) return known->second;
    for (const std::string& gcov : installed_versions("gcov")) {
      const std::string version = run_tool({gcov, "--version"}, layout_.top);
      if (contains(split(version, "\n")[0], fmt::format(") {}.", major)))
        return known->second = gcov;
    }
    return known->second;
  }

  CountsByPath ask_gcov(const std::string& gcov, const fs::path& data) const {
    const auto report = nlohmann::json::parse(
        latin1_to_utf8(run_tool({gcov, "--json-format", "--stdout", data}, layout_.top)));
    const fs::path folder = utf8_to_latin1(report.value("current_working_directory", ""));
    CountsByPath counts;
    for (const auto& file : report.at("files")) {
      LineCounts& lines = counts[folder / utf8_to_latin1(file.at("file").get<std::string>())];
      // Each instance of a template lists its lines again.
      for (const auto& line : file.at("lines"))
        lines[line.at("line_number")] += line.at("count").get<std::uint64_t>();
    }
    return counts;
  }

  CountsByPath ask_llvm_cov(const std::string& llvm_cov, const fs::path& data) const {
    run_tool({llvm_cov, "gcov", "-i", data}, data.parent_path());
    const std::string text = read_file(data.native() + ".gcov", SIZE_MAX);
    return read_lcov(
        replace_all(replace_all("\n" + text, "\nfile:", "\nSF:"), "\nlcount:", "\nDA:"));
  }

  // clang does not record where it ran. That is seldom anywhere but above its output.
  std::optional<std::string> find_source(const fs::path& path, const fs::path& notes) {
    if (path.is_absolute()) return project_.source_of(path);
    for (fs::path folder = notes; folder.has_relative_path();) {
      folder = folder.parent_path();
      if (auto source = project_.source_of(folder / path)) return source;
    }
    auto source = project_.source_of(project_.root() / path);
    if (!source && lies_in(notes, project_.root())) {
      project_.warn(fmt::format("cannot find the {} that {} names; give clang its absolute path",
                                path.native(), notes.native()));
    }
    return source;
  }

  const Layout& layout_;
  ProjectCounts& project_;
  std::map<int, std::optional<std::string>> gcovs_;
  std::vector<std::string> llvm_covs_;
};

}  // namespace

void read_gcov_counts(const Layout& layout, ProjectCounts& project) {
  GcovReader reader(layout, project);
  // Not files_under: a build may lie anywhere, also in a folder that it would skip.
  const std::vector<fs::path> files(fs::recursive_directory_iterator(layout.gcov), {});
  for (const fs::path& file : files) {
    try {
      if (file.extension() == ".gcda") reader.read(file);
    } catch (const std::exception& error) {
      project.warn(fmt::format("cannot read the counts of a --coverage build: {}", error.what()),
                   {Language::C});
    }
  }
}

}  // namespace tspec::coverage
