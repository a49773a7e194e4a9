// Copies of files as they were before observed tests changed them, so that this can be undone.
#pragma once

#include <functional>
#include <string>

namespace tspec {

// Several processes may use one folder.
class Originals {
 public:
  explicit Originals(std::string folder) : folder_(std::move(folder)) {}

  // Call before the path changes; only the first call counts. With `is_whole`, a folder is about to
  // be moved, from or to there.
  void keep(const std::string& path, bool is_whole) const;

  // Puts everything back and forgets it, but for the paths that `is_spared` accepts. Throws
  // std::runtime_error, having touched nothing, if something could not be kept. Contents that it
  // replaces are copied into the folder `aside`.
  void restore(const std::function<bool(const std::string&)>& is_spared,
               const std::string& aside) const;

 private:
  std::string folder_;
};

}  // namespace tspec
