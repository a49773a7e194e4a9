// What the checks of a whole output share: scrubbing, expected files, and proposals for --update.
#pragma once

#include "runtime/attempt/steps.hpp"
#include "runtime/matching/line_syntax.hpp"

namespace tspec::steps {

Scrubs scrubs_of(const Execution& execution, Steps steps);
std::string scrubbed(Execution& execution, const Scrubs& scrubs, std::string whole);
// What whole-output checks are about: what follows the READY line.
std::string_view unscrubbed_snapshot(const Execution& execution, Stream stream);

struct SnapshotVerdict {
  std::optional<Finding> mismatch;
  Update update;
  std::string obstacle;  // why the update must not be made
};

// Under --update a mismatch does not stop the test, and fails it only if it is not written.
bool judge_snapshot(Execution& execution, const Step& check, SnapshotVerdict verdict);
bool is_updating(const Execution& execution);
// Keeps an update from storing a crash or a failed import where none was expected.
void refuse_new_fault(const Execution& execution, std::string_view expected,
                      std::string_view actual, std::string& obstacle);
void refuse_hidden_fault(const Exit& exit, std::string_view expected, std::string_view errors,
                         std::string& obstacle);
// As by `timeout 1 prog || echo $?`.
void refuse_printed_code_of_hang(std::string_view script, std::string_view expected,
                                 std::string_view actual, std::string& obstacle);
// One behind another prompt, such as `(venv) $`, is read as output.
void refuse_loss_of_command(std::span<const op::ExpectedLine> expected, std::string_view actual,
                            std::string& obstacle);
// For an update that would lose lines or files.
void refuse_loss_by_hang(const Execution& execution, std::string& obstacle);
std::string outline_of(std::span<const op::ExpectedLine> lines);

std::string expected_path(Execution& execution, const Template& path);
bool is_temporary(const Execution& execution, const std::string& path);
// Whether the test copies, loads, reads or names this file or folder. An update must not replace
// it.
bool is_own_input(Execution& execution, const std::string& path);
// Fails the attempt if the test has written this expected file itself.
bool refuse_self_comparison(Execution& execution, const Step& check, const std::string& path);
// The golden folder and all that is in it.
std::vector<std::string> golden_paths(const std::string& golden);

// Finds, in new output, the values that a snapshot must not hold as they are.
class PlaceholderFinder {
 public:
  explicit PlaceholderFinder(Execution& execution) : execution_(execution) {}

  // Those of this run and checkout, and the placeholders of the `old` text that still match.
  matching::TextWithNames find(std::string_view output, const op::Written& old = {});

  // Set if one that stands for a value of the test no longer matches.
  std::string obstacle;

 private:
  struct Variable {
    std::string name;
    std::string value;
    bool is_unique = false;  // random, so no other text holds it by chance
  };

  void learn_variables();
  void append(std::string_view text, matching::TextWithNames& found) const;

  Execution& execution_;
  std::vector<Variable> variables_;
};

}  // namespace tspec::steps
