// The files that tests name for reading: INPUTS, COPY, SOURCE, expected files, and those of
// expressions.
#pragma once

#include <string>
#include <vector>

#include "compiler/program.hpp"
#include "runtime/values/evaluation_context.hpp"

namespace tspec {

// Fills in each suite's `used_files`. A value that is only known during the run may be any text.
void add_used_files(Program& program, const std::vector<Test>& tests, const World& world);

// Absolute paths, where they are known before the test runs.
struct DefiningFiles {
  std::vector<std::string> read;      // expected files and SOURCEs
  std::vector<std::string> copied;    // files or folders
  std::vector<std::string> expected;  // those of both that checks compare with
};

DefiningFiles defining_files_of(const Test& test, const World& world, const MachineCode& code);

}  // namespace tspec
