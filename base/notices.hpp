// Interface through which library code sends notes, warnings and errors to the user.
#pragma once

#include <string_view>

#include "base/diagnostics.hpp"

namespace tspec {

class Notices {
 public:
  virtual ~Notices() = default;

  virtual void note(std::string_view message) = 0;
  virtual void warn(std::string_view message) = 0;
  virtual void error(std::string_view message) = 0;
  virtual void show(const Diagnostic& diagnostic) = 0;
};

}  // namespace tspec
