// Tells the language of a source file.
#pragma once

#include <filesystem>
#include <optional>

namespace tspec::coverage {

// C includes C++. Sh is a shell script that bash does not run.
enum class Language { C, Header, Rust, Python, JavaScript, Bash, Sh };

// By the extension, or by the #! line of a script.
std::optional<Language> language_of(const std::filesystem::path& file);

}  // namespace tspec::coverage
