#include "tools/coverage/test_folders.hpp"

#include <unistd.h>

#include <fstream>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "tools/coverage/elf.hpp"
#include "tools/coverage/folders.hpp"
#include "tools/coverage/languages.hpp"
#include "tools/coverage/lcov_reader.hpp"

namespace tspec::coverage {

namespace fs = std::filesystem;

void preserve_test_folder(const std::string& folder, const Layout& layout,
                          fs::file_time_type start) {
  if (folder.empty()) return;
  std::vector<std::string> fields = {folder, "0", ""};
  std::error_code ignored;  // what is then missing is named when the counts are read
  const auto save = [&](const fs::path& file, const fs::path& copy) {
    fs::create_directories(copy.parent_path(), ignored);
    fs::copy_file(file, copy, fs::copy_options::overwrite_existing, ignored);
  };
  for (const fs::path& file : files_under(folder)) {
    if (file.extension() == ".gcno") {
      save(file, layout.gcov + file.native());
    } else if (language_of(file)) {
      const std::string text = read_or_empty(file, kLargestSource);
      fields.insert(fields.end(), {file, std::to_string(text.size()), Digest().add(text).hex()});
    } else if (fs::last_write_time(file, ignored) >= start && read_instrumented_program(file)) {
      save(file, layout.programs + file.native());
    }
  }
  append_to_log(layout.copies, fields);
}

std::map<std::string, Contents> read_noted_sources(const Layout& layout) {
  std::map<std::string, Contents> sources;
  for (const fs::path& log : files_in(layout.copies)) {
    const std::vector<std::string> fields = read_log(log);
    for (std::size_t i = 0; i + 2 < fields.size(); i += 3) {
      const Contents contents{leading_number(fields[i + 1]), fields[i + 2]};
      Contents& known = sources.try_emplace(fields[i], contents).first->second;
      if (known != contents) known = {};
    }
  }
  return sources;
}

void append_to_log(const std::string& folder, const std::vector<std::string>& fields) {
  std::ofstream log(folder + "/" + std::to_string(getpid()), std::ios::app | std::ios::binary);
  for (const std::string& field : fields) log << field << '\0';
}

std::vector<std::string> read_log(const fs::path& log) {
  std::vector<std::string> fields;
  std::ifstream file(log, std::ios::binary);
  for (std::string field; std::getline(file, field, '\0');) fields.push_back(field);
  return fields;
}

}  // namespace tspec::coverage
