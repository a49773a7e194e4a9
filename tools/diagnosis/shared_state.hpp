// What tests were seen to have in common, and the files that they leave for each other.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/plan/plan.hpp"
#include "runtime/results/footprint.hpp"

namespace tspec::diagnosis {

struct SeenTest {
  const Test* test = nullptr;
  Footprint footprint;
  double seconds = 0;
};

// Such as "the file /tmp/lock", "port 8080" and "the service db".
std::vector<std::string> shared_between(const std::string& root, const SeenTest& one,
                                        const SeenTest& other);

// Lets every experiment begin alike. It touches only files that the test under diagnosis uses and
// that a test was seen to write.
class Leftovers {
 public:
  // Remembers the files that `victim` has used, as they are now.
  Leftovers(std::string root, const Footprint& victim);

  void expect_writes_of(const Footprint& writer);
  // Removes what was new, and puts back what was overwritten. Throws std::runtime_error.
  void undo() const;

 private:
  struct Copy {
    std::string bytes;
    int mode;
  };

  std::string root_;
  Footprint victim_;
  std::map<std::string, Copy> copies_;
  std::map<std::string, bool> written_;  // and whether each was new
};

}  // namespace tspec::diagnosis
