#include "tools/caching/file_cache.hpp"

#include "base/digest.hpp"
#include "base/files.hpp"
#include "tools/caching/inputs.hpp"
#include "tools/caching/outside_state.hpp"
#include "tools/caching/passes.hpp"

namespace tspec {

bool FileCache::has_pass(const Test& test, std::string_view key) const {
  return tspec::has_pass(root_, test.identity.id, key);
}

void FileCache::record(Facts& facts, std::string_view kind, std::string_view subject) const {
  const auto [fact, is_new] = facts.try_emplace(question_about(root_, kind, subject));
  if (is_new) fact->second = answer_to(root_, fact->first);
}

std::string FileCache::digest_of_inputs(const std::vector<std::string>& patterns, Facts& facts,
                                        const std::function<void()>& heartbeat) const {
  const std::vector<std::string> paths = find_inputs(root_, patterns);
  facts[question_about_writes(patterns)] = stamp_of(root_, paths);
  Digest contents;
  for (const std::string& path : paths) {
    heartbeat();
    contents.add(path).add(digest_of_file(path_from(root_, path), heartbeat));
  }
  return contents.hex();
}

}  // namespace tspec
