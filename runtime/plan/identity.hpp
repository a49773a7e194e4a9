// What a test is called and where it is written: all that reports know of it.
#pragma once

#include <span>
#include <string>

#include "base/source.hpp"

namespace tspec {

struct TestIdentity {
  std::string id;
  std::string suite;
  std::string name;
  Span span;  // its NAME
  const SourceFile* suite_file = nullptr;
  std::span<const std::string> tags;
};

}  // namespace tspec
