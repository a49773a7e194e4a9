// A test's id, name, tags and source location.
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
