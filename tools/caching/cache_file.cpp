#include "tools/caching/cache_file.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/state_folder.hpp"
#include "runtime/process/serialization.hpp"

namespace tspec {
namespace {

// Enough to go back and forth between some branches.
constexpr std::size_t kPassesPerTest = 8;
constexpr std::size_t kChecksumSize = 64;
constexpr std::size_t kLargestFile = std::size_t{256} << 20;
constexpr std::uint32_t kUnused = ~std::uint32_t{0};

std::string folder_of(const std::string& root) { return state_folder(root) + "/cache"; }
// The name is the version of the format.
std::string file_of(const std::string& root) { return folder_of(root) + "/2"; }

Descriptor lock_of(const std::string& root) {
  const std::string path = file_of(root) + ".lock";
  Descriptor lock(checked(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), path));
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK || std::chrono::steady_clock::now() > deadline)
      checked(-1, "cannot lock " + path);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return lock;
}

// Keeps the latest pass of every test before any test's earlier ones, and only inputs in use.
StoredPasses newest_within(const StoredPasses& all, std::size_t limit) {
  constexpr std::size_t kOverhead = 160;
  std::vector<std::tuple<std::size_t, std::int64_t, const std::string*>> order;
  for (const auto& [test, passes] : all.by_test) {
    for (std::size_t rank = 0; rank < std::min(passes.size(), kPassesPerTest); ++rank)
      order.emplace_back(rank, -passes[rank].time, &test);
  }
  std::ranges::sort(order);
  StoredPasses kept;
  std::vector<std::uint32_t> new_index(all.inputs.size(), kUnused);
  std::size_t size = 0;
  for (const auto& [rank, age, test] : order) {
    if (size > limit) break;
    StoredPass& pass = kept.by_test[*test].emplace_back(all.by_test.at(*test)[rank]);
    size += kOverhead + pass.inputs.size() * sizeof(std::uint32_t);
    for (std::uint32_t& index : pass.inputs) {
      if (new_index[index] == kUnused) {
        new_index[index] = kept.inputs.size();
        const std::string& subject = kept.inputs.emplace_back(all.inputs[index]).input.subject;
        if (const auto known = all.digests.find(subject); known != all.digests.end())
          kept.digests.insert(*known);
        size += kOverhead + 2 * subject.size();
      }
      index = new_index[index];
    }
  }
  return kept;
}

}  // namespace

std::string key_of_test(std::string_view id) { return Digest().add(id).hex().substr(0, 32); }

bool has_stored_passes(const std::string& root) {
  std::error_code unreadable;
  return std::filesystem::exists(file_of(root), unreadable);
}

StoredPasses read_passes(const std::string& root) {
  std::string bytes = read_or_empty(file_of(root), kLargestFile);
  const std::string checksum = bytes.substr(0, kChecksumSize);
  if (Digest().add(bytes.erase(0, kChecksumSize)).hex() != checksum) return {};
  return Codec<StoredPasses>::decode(bytes);
}

void change_passes(const std::string& root, const std::function<void(StoredPasses&)>& change,
                   std::size_t limit) {
  make_state_folder(state_folder(root));
  std::filesystem::create_directories(folder_of(root));
  const Descriptor lock = lock_of(root);
  StoredPasses passes = read_passes(root);
  change(passes);
  const std::string bytes = Codec<StoredPasses>::encode(newest_within(passes, limit));
  replace_file(file_of(root), Digest().add(bytes).hex() + bytes);
}

}  // namespace tspec
