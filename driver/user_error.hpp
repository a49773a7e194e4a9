// Errors in the user's input or environment that end a command before any test runs.
#pragma once

#include <stdexcept>

namespace tspec {

class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class NothingSelected : public UserError {
 public:
  using UserError::UserError;
};

}  // namespace tspec
