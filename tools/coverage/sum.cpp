#include "tools/coverage/sum.hpp"

#include "base/digest.hpp"
#include "base/files.hpp"
#include "tools/coverage/test_folders.hpp"

namespace tspec::coverage {

LineCoverage sum_of(const std::vector<const LineCoverage*>& parts,
                    const std::filesystem::path& root) {
  LineCoverage sum;
  std::set<std::string> differing;
  for (const LineCoverage* part : parts) {
    sum.warnings.insert(part->warnings.begin(), part->warnings.end());
    sum.unmeasured.insert(part->unmeasured.begin(), part->unmeasured.end());
    for (const auto& [source, file] : part->files) {
      FileCoverage& whole =
          sum.files.try_emplace(source, FileCoverage{.digest = file.digest}).first->second;
      if (whole.digest != file.digest) differing.insert(source);
      for (const auto& [line, count] : file.lines) whole.lines[line] += count;
    }
  }
  for (const std::string& source : differing) {
    sum.files.erase(source);
    sum.unmeasured[source] = "its text differs between the reports";
  }
  for (auto& [source, file] : sum.files) {
    sum.unmeasured.erase(source);
    std::string text = read_or_empty(root / source, kLargestSource);
    if (Digest().add(text).hex() == file.digest) file.text = std::move(text);
  }
  return sum;
}

}  // namespace tspec::coverage
