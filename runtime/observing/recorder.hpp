// Follows each access as the kernel will, link by link, and notes what the outcome depends on.
#pragma once

#include <sys/stat.h>

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/linux/observed_calls.hpp"
#include "runtime/observing/originals.hpp"
#include "runtime/results/footprint.hpp"

namespace tspec {

class Recorder : public AccessListener {
 public:
  // Nothing in `scratch` is an input. `new_folders` are in it, and hold no link yet. `first` is the
  // process that starts the others.
  Recorder(std::string root, std::string scratch, std::vector<std::string> new_folders, pid_t first)
      : root_(std::move(root)),
        scratch_(std::move(scratch)),
        new_folders_(std::move(new_folders)),
        first_(first) {}

  void see(const Access& access) override;
  bool minds_current_folder(pid_t thread) const override {
    return has_link_out_ || has_left_new_folders_ || thread == first_;
  }
  void doubt(std::string reason, std::string detail = "");

  // Call once, when all calls have been seen.
  void finish();

  std::optional<Originals> originals;  // if the writes are to be undone
  Footprint footprint{.is_observed = true};
  bool has_run_privileged_program = false;
  bool has_seen_sandbox = false;

 private:
  // Where a path leads, or the first part of it that is missing.
  struct Place {
    std::string path;
    struct stat status{};
    bool is_last_part = true;

    bool exists() const { return status.st_mode != 0; }
  };

  bool stays_in_new_folders(std::string_view path) const;
  std::optional<Place> resolve(const Access& access);
  std::string step_into(Place& place, bool follows_link);
  void leave_folder(std::string& path);
  void note_passage(const std::string& path);
  void see_path(const Access& access);
  bool is_write(const Access& access, const Place& place) const;
  void note_use(Access::Kind kind, const Place& place);
  void note_program(const Access& access, const Place& place);
  void note_server(const Access& access);
  void note(Input input);
  void note(Input::Kind kind, const std::string& path);

  std::string root_;
  std::string scratch_;
  std::vector<std::string> new_folders_;
  pid_t first_;
  bool has_left_new_folders_ = false;
  bool has_link_out_ = false;
  // Outside the scratch folder: each link with its target, and each folder with nothing.
  std::unordered_map<std::string, std::string> passed_;
  std::unordered_set<std::string> programs_;
  std::unordered_set<std::string> library_folders_;
  std::unordered_set<std::string> opened_for_update_;
};

}  // namespace tspec
