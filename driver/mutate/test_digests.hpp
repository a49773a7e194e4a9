// Checksums of what defines a test, so that stored kills survive edits to other tests.
#pragma once

#include <map>
#include <set>
#include <string>

#include "compiler/program.hpp"

namespace tspec {

// Comments and layout between directives are left out.
class TestDigests {
 public:
  TestDigests(const Program& program, const std::string& root);

  // Of its own block, of its suite outside any test, and of the modules and project file in use.
  std::string of(const Test& test) const;
  // The part of that which its BUILDs depend on, or "" if it has none.
  std::string of_builds(const Test& test) const;
  // Whether this path from the root is a suite, a module or the project file.
  bool covers(const std::string& path) const { return whole_.contains(path); }

 private:
  std::map<std::string, std::string> whole_;         // by path from the root
  std::map<const SourceFile*, std::string> shared_;  // by suite
  std::map<const SourceFile*, std::map<std::uint32_t, std::string>> blocks_;  // by their offset
};

}  // namespace tspec
