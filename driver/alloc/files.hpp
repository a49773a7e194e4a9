// The files that the alloc commands read and write.
#pragma once

#include <string>
#include <vector>

#include "base/strings.hpp"
#include "driver/alloc/commands.hpp"
#include "driver/options.hpp"
#include "tools/allocation/model.hpp"

namespace tspec {

// Without its byte order mark. - is stdin.
std::string read_input(const std::string& path);

// Parses a file with `read`, and turns BadData into a UserError that names the file.
auto read_data(const std::string& path, auto read) {
  try {
    return read(read_input(path));
  } catch (const alloc::BadData& error) {
    throw UserError(path + ": " + error.what());
  }
}

// Replaces each directory in `paths` with the report files in it.
std::vector<std::string> with_folders_opened(const std::vector<std::string>& paths);

// Reads all the files, which may be in any format that `alloc ingest` accepts.
alloc::Observations load_observations(const ObservationFiles& files, Notices& notices);

// The same, but warns if no CI job event matches a job that ran tests.
alloc::Observations load_joinable(const ObservationFiles& files, Notices& notices);

// Where -o goes; stdout by default.
class OutputFile {
 public:
  // Replaces only an empty file, or one that holds `mark` and so is an earlier output of this kind.
  OutputFile(const OutputPath& path, std::string_view mark);

  // Whether there is such an earlier output.
  bool exists() const { return exists_; }
  Product write(std::string text, std::string summary) const;

 private:
  std::string path_;
  bool exists_ = false;
};

// The text that identifies a file which starts with stored_head(kind).
std::string mark_of(std::string_view kind);

}  // namespace tspec
