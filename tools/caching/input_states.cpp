#include "tools/caching/input_states.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "base/descriptor.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/linux/system.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "runtime/attempt/variables.hpp"
#include "runtime/observing/path_states.hpp"
#include "runtime/values/host.hpp"
#include "tools/caching/inputs.hpp"

namespace tspec {
namespace {

using enum Input::Kind;

constexpr std::string_view kSeparator("\0", 1);
// A larger file counts as changed whenever it was written.
constexpr off_t kLargestToHash = off_t{256} << 20;

std::string shortened(const Digest& digest) { return digest.hex().substr(0, 32); }

std::string without_checkout(const std::string& root, std::string_view entry) {
  const std::string_view name = variable_name(entry);
  const auto portable = [&](std::string_view part) {
    return lies_in(part, root) ? std::string(kSeparator).append(part.substr(root.size()))
                               : std::string(part);
  };
  return fmt::format(
      "{}{}", entry.substr(0, name.size() + 1),
      join(split(entry.substr(std::min(name.size() + 1, entry.size())), ":"), ":", portable));
}

std::string values_of(const std::string& root, std::vector<std::string> variables,
                      const std::function<bool(std::string_view name)>& is_wanted) {
  std::erase_if(variables, [&](const auto& entry) { return !is_wanted(variable_name(entry)); });
  std::ranges::sort(variables);
  return join(variables, kSeparator,
              [&](const std::string& entry) { return without_checkout(root, entry); });
}

std::vector<std::string> declared_files(const std::string& root, const Input& input) {
  const auto patterns = split(input.subject, kSeparator);
  return find_inputs(root, {patterns.begin(), patterns.end() - 1});
}

// A copy of a file that names this root would not lead into another checkout.
std::string digest_of_contents(const std::string& root, const std::string& path) {
  Digest digest;
  bool names_root = false;
  std::string window;
  const Descriptor file(checked(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), path));
  read_all(file.get(), path, [&](std::string_view piece) {
    digest.add(piece);
    window.erase(0, window.size() - std::min(window.size(), root.size())).append(piece);
    names_root |= memmem(window.data(), window.size(), root.data(), root.size()) != nullptr;
  });
  return digest.add(names_root ? "names the root" : "").hex();
}

std::string digest_of_file(const std::string& root, const Input& input, const std::string& state,
                           KnownDigests& known) {
  std::string state_here = shortened(Digest().add(root).add(state));
  const auto earlier = known.find(input.subject);
  if (earlier != known.end() && earlier->second.state == state_here) return earlier->second.digest;
  const std::string path = path_from(root, input.subject);
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
    return shortened(Digest().add(state));
  if (status.st_size > kLargestToHash) return state_here;
  const bool is_settled = !is_too_fresh(status);
  std::string digest;
  try {
    digest =
        shortened(Digest().add(portable_state(root, path)).add(digest_of_contents(root, path)));
  } catch (const std::system_error&) {
    return state_here;
  }
  // It was written meanwhile, so this is the digest of nothing that a test has seen.
  if (state_of_path(root, input) != state) return state_here;
  if (is_settled) known[input.subject] = {state_here, digest};
  return digest;
}

}  // namespace

std::string state_of_input(const std::string& root, const Input& input) {
  const std::string& subject = input.subject;
  switch (input.kind) {
    case Variable:
      // A shell sets these anew.
      return values_of(root, users_variables(), [&](std::string_view name) {
        return name == subject ||
               (matches_variable(subject, name) && !is_among(name, {"_", "PWD", "OLDPWD"}));
      });
    case DefaultValue:
      return values_of(root, default_variables(root, "/"), [&](std::string_view name) {
        return subject.empty() ? name != "PATH" : name == subject;
      });
    case Glob: return join(find_glob(root, subject), kSeparator);
    case Declared: {
      Digest states;
      for (const std::string& path : declared_files(root, input))
        states.add(path).add(state_of_path(root, {File, path}));
      return states.hex();
    }
    case Fingerprint: return "";
    case Today: return std::to_string(days_since_1970());
    case Commit: return latest_commit_message(root);
    case Kernel: return host_kernel();
    case Surroundings: {
      std::set<char> odd;
      for (const char c : root + find_variable(inherited_environment(), "TMPDIR").value_or("")) {
        if (!is_name_letter(c) && !contains("/.-", {&c, 1})) odd.insert(c);
      }
      return fmt::format("{}{} {}", resource_limits(), usable_cores(),
                         std::string(odd.begin(), odd.end()));
    }
    default: return state_of_path(root, input);
  }
}

std::string name_of_checkout(const std::string& root) {
  return shortened(Digest().add(identity_of_file(root)));
}

std::string describe_change(const Input& input) {
  const std::string& subject = input.subject;
  switch (input.kind) {
    case Time:
    case Status: return subject + " has changed, or its time has";
    case Entry: return subject + " has come, gone or changed";
    case Folder: return fmt::format("the names in {}/ have changed", subject);
    case AboveRoot: return fmt::format("{} above the root is another", subject);
    case RootPath: return "it reads through .. of the root, which is another";
    case Variable: return fmt::format("the variable {} has changed", subject);
    case DefaultValue:
      return subject.empty() ? "a variable that every test gets has changed"
                             : fmt::format("the variable {} has changed", subject);
    case Glob: return fmt::format("other files match {}", subject);
    case Declared:
      return fmt::format("INPUTS {}have changed", replace_all(subject, kSeparator, " "));
    case Fingerprint: return subject + " prints something else";
    case Today: return "it is another day";
    case Commit: return "the latest commit is another";
    case Kernel: return "the kernel is another";
    case Surroundings: return "a ulimit, the processors or the odd characters in its paths differ";
    default: return subject + " has changed";
  }
}

std::string digest_of_input(const std::string& root, const Input& input, const std::string& state,
                            KnownDigests& known) {
  if (input.kind == File) return digest_of_file(root, input, state, known);
  Digest digest;
  if (input.kind == Time) return name_of_checkout(root) + shortened(digest.add(state));
  if (input.kind != Declared) return shortened(digest.add(state));
  for (const std::string& path : declared_files(root, input)) {
    const Input file{File, path};
    digest.add(path).add(digest_of_file(root, file, state_of_path(root, file), known));
  }
  return shortened(state_of_input(root, input) == state ? digest : digest.add(state));
}

}  // namespace tspec
