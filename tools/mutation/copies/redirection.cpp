#include "tools/mutation/copies/redirection.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>

#include <utility>
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "tools/mutation/copies/tree.hpp"

namespace tspec::mutation {
namespace {

namespace fs = std::filesystem;

bool is_name_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) || byte >= 0x80 || contains("._-+~", {&c, 1});
}

// Whether an absolute path can start after this text, as it does after a blank or -I.
bool ends_before_path(std::string_view text) {
  if (text.ends_with('}') || text.ends_with(')')) return false;  // a variable's value comes first
  const auto word = std::find_if_not(text.rbegin(), text.rend(), is_name_character).base();
  if (word == text.end()) return true;
  return *word == '-' && (word == text.begin() || word[-1] != '/');
}

}  // namespace

Relocation::Relocation(const std::string& root, std::string copy)
    : spellings_{root}, copy_(std::move(copy)) {
  const char* typed = std::getenv("PWD");
  std::error_code absent;
  for (fs::path folder = typed ? typed : ""; folder.has_relative_path();
       folder = folder.parent_path()) {
    if (folder != root && fs::equivalent(folder, root, absent)) spellings_.push_back(folder);
  }
}

std::string Relocation::operator()(std::string_view text) const {
  std::string result(text);
  for (const std::string& root : spellings_) {
    const std::string before = std::exchange(result, {});
    std::size_t done = 0;
    for (std::size_t at = before.find(root); at != std::string::npos;
         at = before.find(root, std::max(at + 1, done))) {
      if (is_name_character(before[at + root.size()]) ||
          !ends_before_path(std::string_view(before).substr(0, at)))
        continue;
      result.append(before, done, at - done).append(copy_);
      done = at + root.size();
    }
    result.append(before, done);
  }
  return result;
}

std::string Relocation::link_target(const std::string& path, const std::string& target) const {
  const std::string& root = spellings_.at(0);
  const fs::path written = (fs::path(root) / path).parent_path() / target;
  std::error_code loops;
  const fs::path reached = fs::weakly_canonical(written, loops);
  if (loops) return (*this)(target);
  // A link to a link stays one, since a program may go by the name that it was called by.
  const fs::path next = fs::weakly_canonical(written.parent_path(), loops) / written.filename();
  const bool is_next_inside = is_under(next.lexically_normal().native(), root);
  return (*this)((is_next_inside || !is_under(reached.native(), root) ? next : reached).native());
}

void Relocation::apply_to_environment() const {
  for (const std::string& entry : inherited_environment()) {
    const std::size_t equals = entry.find('=');
    if (equals == std::string::npos) continue;
    setenv(entry.substr(0, equals).c_str(), (*this)(entry.substr(equals + 1)).c_str(), 1);
  }
}

}  // namespace tspec::mutation
