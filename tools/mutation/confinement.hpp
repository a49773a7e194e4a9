// Keeps a job, with the builds, tests and services of its mutants, to its own folders.
#pragma once

#include "tools/mutation/mutant_runner.hpp"

namespace tspec::mutation {

// Nothing is limited or denied if the setup is unconfined.

// Landlock does not protect a file's mode, owner and times; a read-only mount does. Call this
// first, since Landlock forbids mounts.
void confine_by_mounts(const Setup& setup, const JobLocation& site);
// Permanently limits writes to `folders`, the job's temporary ones and the project's allowances.
void confine_job(const Setup& setup, const JobLocation& site, std::vector<std::string> folders);
// Call it once the job has entered its copy.
JobBounds bounds_of(const Setup& setup, const JobLocation& site);

// For the end of a message about a failure without a mutant.
std::string confinement_hint(const Setup& setup);

// Whether a failed test shows that a write outside the copy was denied. Unconfined, it might pass.
bool is_denial(std::string_view report, const Setup& setup);

}  // namespace tspec::mutation
