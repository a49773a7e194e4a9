// What builds and tests use outside a job's own folders, going by their system calls.
#pragma once

#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/linux/observed_calls.hpp"

namespace tspec::mutation {

// All paths are absolute.
struct OutsideUse {
  std::set<std::string> programs;
  std::set<std::string> files;   // read or looked for, and not written
  std::set<std::string> writes;  // tried where only confinement can have stopped them
};

struct JobBounds {
  std::vector<std::string> project;   // the root, and the folder of its copies
  std::vector<std::string> writable;  // what confinement leaves open
};

class OutsideListener : public AccessListener {
 public:
  explicit OutsideListener(JobBounds bounds) : bounds_(std::move(bounds)) {}

  void see(const Access& access) override;
  bool minds_current_folder(pid_t /*thread*/) const override { return true; }

  OutsideUse take();

 private:
  // Empty if it leads into the project or to the kernel.
  std::string outside_name(const std::string& path, const std::string& target) const;
  void see_program(const std::string& path);
  void see_write(const Access& access);

  JobBounds bounds_;
  OutsideUse use_;
  std::unordered_set<std::string> seen_programs_;
  std::unordered_set<std::string> seen_files_;
};

}  // namespace tspec::mutation
