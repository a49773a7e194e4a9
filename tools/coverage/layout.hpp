// The temporary folder in which the programs of one run leave their counts.
#pragma once

#include <string>

namespace tspec::coverage {

// The hooks in scripts/ find their folders beside themselves.
struct Layout {
  std::string top;
  std::string gcov = top + "/gcov";          // mirrors the absolute path of each .gcda
  std::string profiles = top + "/profiles";  // LLVM's
  std::string programs = top + "/programs";  // those that tests have built for LLVM
  std::string python = top + "/python";      // for PYTHONPATH
  std::string python_counts = python + "/counts";
  std::string node = top + "/node";
  std::string bash = top + "/bash";
  std::string copies = top + "/copies";              // the sources that were in tests' folders
  std::string search_paths = top + "/search-paths";  // those that commands had
  std::string ignored = top + "/ignored";            // the counts of probes
};

}  // namespace tspec::coverage
