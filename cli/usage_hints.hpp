// Error messages with suggestions for common command-line mistakes.
#pragma once

#include <string>
#include <vector>

#include "cli/manual/usage.hpp"

namespace tspec {

// Each throws UserError if it finds its mistake.

void refuse_unknown_command(const std::vector<std::string_view>& commands,
                            const std::vector<std::string>& words);
// `--changed main` and `--tap FILE`, where the second word would be taken for a suite.
void refuse_stray_values(const std::vector<std::string>& words);
// `words` are the arguments that the parser did not recognise.
void refuse_unknown_options(const manual::Usage& command, const std::vector<std::string>& words);

}  // namespace tspec
