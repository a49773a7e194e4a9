// What a test learnt from outside itself, as questions that can be asked again.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tspec {

// Each question with its answer.
using Facts = std::map<std::string, std::string>;

// `kind` is env, file, folder, glob, today, commit or kernel.
std::string question_about(const std::string& root, std::string_view kind,
                           std::string_view subject);

// Whether inputs have been written to. It is asked only until the end of the run that began it.
std::string question_about_writes(const std::vector<std::string>& patterns);
bool is_about_writes(std::string_view question);

// A failure is an answer too.
std::string answer_to(const std::string& root, std::string_view question);

}  // namespace tspec
