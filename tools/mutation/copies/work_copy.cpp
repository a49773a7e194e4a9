#include "tools/mutation/copies/work_copy.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/files.hpp"
#include "base/strings.hpp"

namespace tspec::mutation {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::int64_t kLargestText = 64 << 20;

std::string start_of(const std::string& path) {
  std::string bytes(512, '\0');
  bytes.resize(std::ifstream(path).read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

// Some builds compare whole seconds. So the last three seconds, and the future, are squeezed into
// the first of them, in the same order.
std::chrono::nanoseconds aged(std::chrono::nanoseconds time, std::chrono::nanoseconds now) {
  const auto start = now - 3s;
  return time <= start ? time : start + (std::min(time, now) - start) / 3;
}

}  // namespace

WorkCopy::WorkCopy(std::string original, std::string top, std::string spare, Relocation relocation)
    : original_(std::move(original)),
      top_(std::move(top)),
      spare_(std::move(spare)),
      relocation_(std::move(relocation)),
      listing_(list_tree(original_)) {
  const auto now = time_now();
  std::vector<std::string> stale;
  for (auto& [path, entry] : listing_) {
    const auto time = aged(entry.modified, now);
    // Byte code of an earlier text may have just that time.
    if (std::exchange(entry.modified, time) != time && path.ends_with(".py"))
      std::ranges::copy(byte_code_of(path), std::back_inserter(stale));
  }
  for (const std::string& path : stale) listing_.erase(path);
  for (auto& [path, entry] : listing_) bring(path, entry);
}

std::vector<std::string> WorkCopy::byte_code_of(const fs::path& source) const {
  const std::string start = source.parent_path() / "__pycache__" / source.stem() += ".";
  std::vector<std::string> paths;
  for (auto entry = listing_.lower_bound(start);
       entry != listing_.end() && entry->first.starts_with(start); ++entry)
    paths.push_back(entry->first);
  return paths;
}

void WorkCopy::bring(const std::string& path, Entry& entry) {
  const bool is_product = products_.contains(path);
  const std::string from = (is_product ? spare_ : original_) + "/" + path;
  const std::string to = top_ + "/" + path;
  if (!is_product && S_ISLNK(entry.mode)) {
    fs::create_symlink(relocation_.link_target(path, fs::read_symlink(from)), to);
    set_modified(to, entry.modified);
  } else if (!is_product && S_ISREG(entry.mode) && entry.size < kLargestText &&
             !contains(start_of(from), {"\0", 1})) {
    const std::string text = read_file(from, kLargestText);
    create_file(to, contains(text, {"\0", 1}) ? text : relocation_(text),
                static_cast<int>(entry.mode));
    set_modified(to, entry.modified);
  } else {
    copy_entry(from, to, entry);
  }
  entry = look_at(to).value();
}

void WorkCopy::checkpoint() {
  const Listing before = std::exchange(listing_, list_tree(top_));
  const auto now = time_now();
  for (auto& [path, entry] : listing_) {
    const auto known = before.find(path);
    if (S_ISDIR(entry.mode)) continue;
    if (known == before.end() || known->second != entry) {
      products_.insert(path);
      fs::create_directories(fs::path(spare_ + "/" + path).parent_path());
      copy_entry(top_ + "/" + path, spare_ + "/" + path, entry);
    }
    if (aged(entry.modified, now) == entry.modified) continue;
    set_modified(top_ + "/" + path, aged(entry.modified, now));
    entry = look_at(top_ + "/" + path).value();
  }
  watch_.emplace(top_, folders_in(listing_), FolderWatch::For::Changes);
}

bool WorkCopy::differs(const std::string& path) const {
  const auto known = listing_.find(path);
  const auto found = look_at(top_ + "/" + path);
  return known == listing_.end() ? found.has_value() : found != known->second;
}

std::set<std::string> WorkCopy::find_differences() const {
  std::set<std::string> paths;
  chmod(top_.c_str(), S_IRWXU);
  const Listing same = list_tree(top_, [&](const std::string& path, const Entry& entry) {
    const auto known = listing_.find(path);
    const bool is_same = known != listing_.end() && known->second == entry;
    if (!is_same) paths.insert(path);
    return is_same;
  });
  for (const auto& entry : listing_) {
    if (!same.contains(entry.first)) paths.insert(entry.first);
  }
  return paths;
}

bool WorkCopy::restore() {
  std::optional<std::set<std::string>> paths = watch_->take();
  // A folder that was moved or made anew may hold anything, and has lost its watch.
  const bool has_lost_folder =
      paths && std::ranges::any_of(*paths, [&](const std::string& path) {
        return path.empty() || (listing_.contains(path) && S_ISDIR(listing_.at(path).mode));
      });
  const bool is_whole = !paths || has_lost_folder;
  if (is_whole) paths = find_differences();
  // A folder comes first, so no path leads through a link that a test has put in its place.
  for (const std::string& path : *paths) {
    if (!differs(path)) continue;
    remove(path);
    if (const auto known = listing_.find(path); known != listing_.end()) bring(path, known->second);
  }
  watch_->take();
  if (is_whole && watch_->is_complete())
    watch_.emplace(top_, folders_in(listing_), FolderWatch::For::Changes);
  return is_whole;
}

std::size_t WorkCopy::count_changes() {
  watch_->collect();
  const auto matters = [](const std::string& path) {
    return path != ".tspec" && !contains(path, "__pycache__");
  };
  return std::ranges::count_if(watch_->so_far(), matters) +
         (watch_->is_complete() ? 0 : ++guesses_);
}

void WorkCopy::write(const std::string& path, std::string_view text,
                     std::chrono::nanoseconds time) {
  const std::string file = top_ + "/" + path;
  remove(path);
  create_file(file, relocation_(text), static_cast<int>(listing_.at(path).mode));
  set_modified(file, time);
}

void WorkCopy::remove(const std::string& path) { remove_tree(top_ + "/" + path); }

void WorkCopy::remove_compiled() {
  for (const auto& [path, entry] : listing_) {
    if (!S_ISREG(entry.mode) || path.starts_with(".git/")) continue;
    const std::string start = start_of(top_ + "/" + path);
    const bool is_new = products_.contains(path) && !look_at(original_ + "/" + path);
    if (is_new || start.starts_with("\177ELF") || start.starts_with("!<arch>")) remove(path);
  }
}

}  // namespace tspec::mutation
