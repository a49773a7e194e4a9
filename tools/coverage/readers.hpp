// One reader for each tool. It adds what that tool has counted, and warns of what it cannot read.
#pragma once

#include "tools/coverage/project_counts.hpp"

namespace tspec::coverage {

void read_gcov_counts(const Layout& layout, ProjectCounts& project);
// `programs` are further files that may have written profiles.
void read_llvm_counts(const Layout& layout, const std::set<std::string>& programs,
                      ProjectCounts& project);
void read_python_counts(const Layout& layout, ProjectCounts& project);
void read_node_counts(const Layout& layout, ProjectCounts& project);
void read_bash_counts(const Layout& layout, ProjectCounts& project);

}  // namespace tspec::coverage
