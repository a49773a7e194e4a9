// Finds out whether tests take cases from the sources' comments.
#pragma once

#include "tools/mutation/mutant_runner.hpp"

namespace tspec::mutation {

// Runs in a job, for the request's sources with its `masked_comments`.
CommentUse observe_comment_use(const JobRequest& request, const Setup& setup, MutantRunner& runner);

}  // namespace tspec::mutation
