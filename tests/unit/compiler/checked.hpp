// Takes suites in memory through the real checker, expansion and JIT.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/codegen/jit.hpp"
#include "runtime/values/evaluator.hpp"
#include "tests/unit/compiler/memory_disk.hpp"

namespace tspec {

using Strings = std::vector<std::string>;

class Checked {
 public:
  using Adjust = std::function<void(CheckRequest&)>;

  // `suite` is a.tspec.
  explicit Checked(const std::string& suite, Files others = {}, const Adjust& adjust = {});

  World world{MemoryDisk::kRoot};
  Diagnostics diagnostics;
  std::unique_ptr<Program> program;
  std::vector<tspec::Test> tests;

  // "code@line" for each diagnostic.
  Strings findings() const;
  std::string report() const;
  Strings ids() const;
  Shapes shapes() const;

  // These throw if the suite has errors.
  const MachineCode& code();
  // The rendered arguments of a test's steps of one kind.
  Strings texts(Op op, std::size_t test = 0);

 private:
  std::optional<Jit> jit_;
};

// For each expression its repr(), or "error: " and why it has none.
Strings evaluate_all(const Strings& expressions, const std::string& definitions = "",
                     const std::string& root = MemoryDisk::kRoot);

// A string literal that holds exactly `bytes`.
std::string literal_of(std::string_view bytes);

std::string repeated(std::string_view text, std::size_t times);

class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string path;
};

}  // namespace tspec
