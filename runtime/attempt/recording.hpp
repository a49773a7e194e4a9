// A dialogue's steps and output. Its screens are drawn again from these only when they are needed.
#pragma once

#include <string>
#include <vector>

#include "base/keys.hpp"
#include "runtime/plan/plan.hpp"
#include "runtime/results/result.hpp"

namespace tspec {

struct DialogueRecording {
  struct Moment {
    const Step* step;
    std::size_t output_bytes;  // when the next step began to act
    std::optional<ScreenSize> new_size;
  };

  std::optional<ScreenSize> first_size;  // none on pipes
  std::vector<Moment> moments;
  std::string output;  // of a terminal, once the command has ended

  // Each window title, and each line that was on the screen at any step. Throws std::runtime_error
  // if that takes too long.
  std::string all_that_was_shown() const;
  // Adds the steps so far and the last screen as logs, and the last few screens as pictures.
  void describe_in(AttemptResult& result) const;
};

}  // namespace tspec
