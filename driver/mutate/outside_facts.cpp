// The state outside the root that tests read. A change to it invalidates stored mutation results.
#include "driver/mutate/subject.hpp"

#include <fcntl.h>

#include <filesystem>

#include "base/descriptor.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "driver/read_variables.hpp"
#include "runtime/values/host.hpp"

namespace tspec {
namespace {

std::string or_its_error(const std::function<std::string()>& answer) try {
  return answer();
} catch (const std::runtime_error& error) {
  return error.what();
}

// Stored results hold these digests.
std::string digest_of_outside_file(const std::string& path) {
  Digest digest;
  std::error_code no_link;
  digest.add(std::filesystem::read_symlink(path, no_link).native());
  digest.add(
      std::to_string(S_IFREG | static_cast<int>(std::filesystem::status(path).permissions())));
  const std::string what = "cannot read " + path;
  const Descriptor file(checked(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), what));
  read_all(file.get(), what, [&](std::string_view piece) { digest.add(piece); });
  return digest.hex();
}

}  // namespace

std::map<std::string, std::string> outside_facts(const Program& program,
                                                 const Declaration& declaration,
                                                 const std::string& root) {
  const Dependencies dependencies = dependencies_of(program, declaration);
  std::map<std::string, std::string> facts;
  for (const std::string& name : variables_read_by(dependencies)) {
    const char* value = std::getenv(name.c_str());
    facts["env " + name] = value ? std::string("=") + value : "";
  }
  const auto uses = [&](Builtin builtin) { return dependencies.builtins.contains(builtin); };
  if (uses(Builtin::kernel)) facts["kernel "] = host_kernel();
  if (uses(Builtin::today)) facts["today "] = std::to_string(days_since_1970());
  if (uses(Builtin::commit_message))
    facts["commit "] = or_its_error([&] { return latest_commit_message(root); });
  for (const std::string& path : dependencies.paths) {
    const auto file = (std::filesystem::path(root) / path).lexically_normal();
    std::error_code missing;
    if (!lies_in(file, root) && std::filesystem::is_regular_file(file, missing))
      facts["file " + file.native()] = or_its_error([&] { return digest_of_outside_file(file); });
  }
  return facts;
}

}  // namespace tspec
