// External state that a test read, stored as queries that are re-evaluated to validate the cache.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tspec {

// Each query ("question"), such as "env CC", with its value ("answer").
using Facts = std::map<std::string, std::string>;

// `kind` is env, file, folder, glob, today, commit or kernel.
std::string question_about(const std::string& root, std::string_view kind,
                           std::string_view subject);

// A query that detects writes to INPUTS files. Valid only within the run that created it.
std::string question_about_writes(const std::vector<std::string>& patterns);
bool is_about_writes(std::string_view question);

// Evaluates a query. A failure, such as a missing file, is returned as a value too.
std::string answer_to(const std::string& root, std::string_view question);

}  // namespace tspec
