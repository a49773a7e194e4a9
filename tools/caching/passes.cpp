#include "tools/caching/passes.hpp"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <filesystem>
#include <fstream>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/state_folder.hpp"
#include "base/strings.hpp"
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
  try {
    const std::string text = read_file(file, kMaxFileBytes);
    const auto lines = split(trim_end(text), "\n");
    return {lines.begin(), lines.end()};
  } catch (const std::system_error&) {
    return {};
  }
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

class Oracle {
 public:
  explicit Oracle(const std::string& root) : root_(root) {}

  const std::string& answer(const std::string& question) {
    const auto [entry, is_new] = known_.try_emplace(question);
    if (is_new) entry->second = answer_to(root_, question);
    return entry->second;
  }

 private:
  const std::string& root_;
  Facts known_;
};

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

bool has_pass(const std::string& root, std::string_view id, std::string_view key) {
  Oracle oracle(root);
  return std::ranges::any_of(lines_of(file_of(root, id)), [&](const std::string& line) {
    const auto words = split(line, " ");
    Facts facts;
    try {
      for (std::size_t i = 1; i < words.size(); ++i) {
        const std::string question = boost::algorithm::unhex(std::string(words[i]));
        facts[question] = oracle.answer(question);
      }
    } catch (const boost::algorithm::hex_decode_error&) {
      return false;
    }
    return line == line_for(key, facts);
  });
}

void update_passes(const std::string& root, const RunResult& run) {
  bool has_folder = fs::exists(folder_of(root));
  // First, because a pass that is not kept costs only time.
  for (const TestResult& result : run.tests) {
    if (has_folder && std::ranges::any_of(result.attempts, is_failure, &AttemptResult::status))
      fs::remove(file_of(root, result.test.id));
  }
  Oracle oracle(root);
  const auto still_holds = [&](const auto& fact) {
    return oracle.answer(fact.first) == fact.second;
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
