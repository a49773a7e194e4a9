// Writes the workflow commands that GitHub Actions shows as annotations.
#pragma once

#include <string>
#include <string_view>

namespace tspec::reports {

// GitHub keeps ten errors and ten warnings of a step.
inline constexpr std::size_t kAnnotationsOfALevel = 10;

struct Annotation {
  std::string_view level;
  std::string file;  // from the repository's root; "" for none
  std::size_t line = 0;
  std::string title;
  std::string message;
};

// One line, in which all text is escaped.
std::string workflow_command(const Annotation& annotation);

}  // namespace tspec::reports
