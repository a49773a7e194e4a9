#include "tools/mutation/inputs.hpp"

#include <sys/stat.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"
#include "runtime/regex/regex.hpp"
#include "tools/mutation/mutant.hpp"

namespace tspec::mutation {

namespace fs = std::filesystem;

namespace {

// Nothing watches what tests open there. A folder too large to list is taken to have changed.
void add_state_of(const std::string& target, Digest& digest) {
  constexpr std::size_t kMostEntries = 100'000;
  const auto top = look_at(target);
  if (!top) return;
  std::size_t count = 0;
  const Listing entries =
      S_ISDIR(top->mode)
          ? list_tree(target, [&](const auto&, const auto&) { return ++count <= kMostEntries; })
          : Listing{{"", *top}};
  if (count > kMostEntries) digest.add(std::to_string(time_now().count()));
  for (const auto& [path, entry] : entries) {
    digest.add(path);
    if (S_ISREG(entry.mode))
      digest.add(std::to_string(entry.size)).add(std::to_string(entry.changed.count()));
  }
}

}  // namespace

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

std::set<std::string> files_named_in(const std::set<std::string>& build_inputs,
                                     const std::string& top, const Listing& files) {
  static const Regex kBuildFile(R"((?i)^(?:gnu)?makefile|\.(?:mk|make?|ninja|d)$)");
  static const Regex kWord(R"([\w.+*%@-]+(?:/\*(?![\w.]))?)");
  std::set<std::string> words;
  for (const std::string& path : build_inputs) {
    if (!kBuildFile.search(fs::path(path).filename().native())) continue;
    const std::string text =
        replace_all(read_or_empty(fs::path(top) / path, kMaxFileBytes), "%", "*");
    kWord.for_each_match(text, [&](const RegexMatch& word) {
      words.insert(text.substr(word.begin, word.end - word.begin));
    });
  }
  std::set<std::string> paths;
  for (const auto& [name, entry] : files) {
    const fs::path path = name;
    const std::string extension = path.extension();
    // A rule such as `.in.sh:` names its files by their extensions alone.
    const auto suffix_rule = words.lower_bound(extension + ".");
    const bool has_rule = words.contains("*" + extension) ||
                          (suffix_rule != words.end() && suffix_rule->starts_with(extension + "."));
    if (S_ISREG(entry.mode) && !is_under(name, ".git") &&
        (words.contains(path.filename()) || (!extension.empty() && has_rule) ||
         words.contains(path.parent_path().filename() / "*")))
      paths.insert(name);
  }
  return paths;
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
    const fs::path target = fs::canonical(fs::path(root_) / path, unreadable);
    if (!unreadable && !lies_in(target, root_)) add_state_of(target, digest);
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
