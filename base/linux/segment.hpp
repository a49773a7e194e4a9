#pragma once

#include <cstddef>
#include <span>

namespace tspec {

// System V shared memory, which other programs attach by its id. It ends with its last user, and
// takes up room only where it has been touched.
class Segment {
 public:
  // Throws std::system_error.
  explicit Segment(std::size_t size);
  Segment(const Segment&) = delete;
  ~Segment();

  int id() const { return id_; }
  void* start() const { return start_; }
  // Up to the end of the last page that has been touched.
  std::size_t touched_size() const;

 private:
  std::size_t size_;
  int id_;
  void* start_;
};

// The segment whose id this variable holds, or null.
void* attach_segment(const char* variable);

}  // namespace tspec
