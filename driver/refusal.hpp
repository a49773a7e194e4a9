// Errors in the user's input or environment that end a command before any test runs.
#pragma once

#include <stdexcept>

namespace tspec {

class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class NothingSelected : public Refusal {
 public:
  using Refusal::Refusal;
};

}  // namespace tspec
