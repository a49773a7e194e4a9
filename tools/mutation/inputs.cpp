#include "tools/mutation/inputs.hpp"

#include <sys/stat.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "base/digest.hpp"
#include "base/strings.hpp"
#include "tools/mutation/mutant.hpp"

namespace tspec::mutation {

namespace fs = std::filesystem;

std::set<std::string> files_that_matter(const std::optional<std::set<std::string>>& opened,
                                        const Listing& files,
                                        const std::set<std::string>& products) {
  std::set<std::string> paths;
  if (!opened || opened->contains("")) paths.insert("./");
  const auto add = [&](const std::string& path) {
    const auto entry = files.find(path);
    if (entry == files.end() || products.contains(path)) return;
    if (is_under(path, ".git")) {
      // These change with the branch, with each commit and with what is staged.
      if (opened)
        paths.insert(
            {".git/HEAD", ".git/logs/HEAD", ".git/index", ".git/config", ".git/packed-refs"});
      if (opened && is_under(path, ".git/refs") && !S_ISDIR(entry->second.mode)) paths.insert(path);
      return;
    }
    const fs::path folder = fs::path(path).parent_path();
    if (folder.filename() == "__pycache__") {
      paths.insert(folder.parent_path() / fs::path(path).stem().stem() += ".py");
    } else if (!path.ends_with("__pycache__")) {
      paths.insert(S_ISDIR(entry->second.mode) ? path + "/" : path);
    }
  };
  if (opened) {
    std::ranges::for_each(*opened, add);
  } else {
    for (const auto& entry : files) add(entry.first);
  }
  return paths;
}

std::set<std::string> files_used_unseen(const Listing& files,
                                        const std::set<std::string>& products) {
  std::set<std::string> paths;
  for (const auto& [path, entry] : files) {
    const bool is_installed = contains(path, "node_modules/") || contains(path, "site-packages/");
    const bool may_be_compiled =
        !products.empty() && S_ISREG(entry.mode) && !is_installed && language_of(path, "");
    if ((S_ISLNK(entry.mode) || may_be_compiled) && !is_under(path, ".git")) paths.insert(path);
  }
  return files_that_matter(paths, files, products);
}

const std::string& Fingerprints::of(const std::string& path) {
  const auto [entry, is_new] = known_.try_emplace(path);
  if (!is_new) return entry->second;
  const fs::path whole = fs::path(top_) / path;
  std::error_code unreadable;
  Digest digest;
  if (path.ends_with('/')) {
    std::set<std::string> names;
    for (const fs::directory_entry& child : fs::directory_iterator(whole, unreadable)) {
      if (language_of(child.path().native(), "")) names.insert(child.path().filename());
    }
    for (const std::string& name : names) digest.add(name);
  } else if (fs::is_symlink(whole, unreadable)) {
    digest.add(fs::read_symlink(whole).native());
  } else if (fs::is_regular_file(whole, unreadable)) {
    std::array<char, 65536> buffer;
    for (std::ifstream file(whole); file.read(buffer.data(), buffer.size()).gcount() > 0;)
      digest.add({buffer.data(), static_cast<std::size_t>(file.gcount())});
  } else {
    return entry->second;
  }
  return entry->second = digest.hex();
}

}  // namespace tspec::mutation
