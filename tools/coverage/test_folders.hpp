// Keeps what the counts of a test refer to in its folder, which is removed before they are read.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tools/coverage/layout.hpp"

namespace tspec::coverage {

inline constexpr std::size_t kLargestSource = std::size_t{64} << 20;

struct Contents {
  std::uintmax_t size = 0;
  std::string digest;

  bool operator==(const Contents&) const = default;
};

// Notes the contents of each source, and saves what a compiler has made there since `start`.
void preserve_test_folder(const std::string& folder, const Layout& layout,
                          std::filesystem::file_time_type start);

// The noted folders and sources. A folder has an empty digest, as has a source whose contents
// differed between tests.
std::map<std::string, Contents> read_noted_sources(const Layout& layout);

// A log holds fields that each end in NUL. Every process appends to its own, in `folder`.
void append_to_log(const std::string& folder, const std::vector<std::string>& fields);
std::vector<std::string> read_log(const std::filesystem::path& log);

}  // namespace tspec::coverage
