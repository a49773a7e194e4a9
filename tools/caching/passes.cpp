#include "tools/caching/passes.hpp"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <filesystem>
#include <fstream>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/state_folder.hpp"
#include "base/strings.hpp"
#include "tools/caching/inputs.hpp"
#include "tools/caching/outside_state.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// Enough to go back and forth between some branches.
constexpr std::size_t kPassesPerTest = 8;

// The number is the version of the format.
std::string folder_of(const std::string& root) { return state_folder(root) + "/cache/1"; }

std::string file_of(const std::string& root, std::string_view id) {
  return folder_of(root) + "/" + Digest().add(id).hex().substr(0, 32);
}

std::vector<std::string> lines_of(const std::string& file) {
  const std::string text = read_or_empty(file, kMaxFileBytes);
  if (text.empty()) return {};
  return mapped(split(trim_end(text), "\n"), [](auto line) { return std::string(line); });
}

// A digest of the key and all facts, then the questions. So a damaged line matches nothing, and
// no answer, which may be a secret, is stored.
std::string line_for(std::string_view key, const Facts& facts) {
  Digest proof;
  proof.add(key);
  std::string questions;
  for (const auto& [question, answer] : facts) {
    if (is_about_writes(question)) continue;
    proof.add(question).add(answer);
    questions += " " + boost::algorithm::hex(question);
  }
  return proof.hex() + questions;
}

const std::string& answer_once(const std::string& root, const std::string& question, Facts& known) {
  const auto [entry, is_new] = known.try_emplace(question);
  if (is_new) entry->second = answer_to(root, question);
  return entry->second;
}

void keep(const std::string& root, std::string_view id, const AttemptResult& pass) {
  const std::string file = file_of(root, id);
  std::vector<std::string> lines = lines_of(file);
  lines.insert(lines.begin(), line_for(pass.cache_key, pass.facts));
  lines.resize(std::min(lines.size(), kPassesPerTest));
  std::ofstream stream(file);
  if (!(stream << join(lines, "\n") << '\n' << std::flush))
    throw std::system_error(errno, std::generic_category(), "cannot write " + file);
}

}  // namespace

bool FileCache::has_pass(const Test& test, std::string_view key) const {
  Facts known;
  return std::ranges::any_of(
      lines_of(file_of(root_, test.identity.id)), [&](const std::string& line) {
        const auto words = split(line, " ");
        Facts facts;
        try {
          for (std::size_t i = 1; i < words.size(); ++i) {
            const std::string question = boost::algorithm::unhex(std::string(words[i]));
            facts[question] = answer_once(root_, question, known);
          }
        } catch (const boost::algorithm::hex_decode_error&) {
          return false;
        }
        return line == line_for(key, facts);
      });
}

void FileCache::record(Facts& facts, std::string_view kind, std::string_view subject) const {
  answer_once(root_, question_about(root_, kind, subject), facts);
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

void update_passes(const std::string& root, const RunResult& run) {
  bool has_folder = fs::exists(folder_of(root));
  // First, because a pass that is not kept costs only time.
  for (const TestResult& result : run.tests) {
    if (has_folder && std::ranges::any_of(result.attempts, is_failure, &AttemptResult::status))
      fs::remove(file_of(root, result.test.id));
  }
  Facts known;
  const auto still_holds = [&](const auto& fact) {
    return answer_once(root, fact.first, known) == fact.second;
  };
  // A service that has failed may have spoilt the tests that used it.
  if (!run.tests.empty() && run.tests.back().test.is_service) return;
  for (const TestResult& result : run.tests) {
    if (result.status != Status::Pass) continue;
    const AttemptResult& pass = result.attempts.back();
    if (pass.cache_key.empty() || !std::ranges::all_of(pass.facts, still_holds)) continue;
    if (!std::exchange(has_folder, true)) {
      make_state_folder(state_folder(root));
      fs::create_directories(folder_of(root));
    }
    keep(root, result.test.id, pass);
  }
}

}  // namespace tspec
