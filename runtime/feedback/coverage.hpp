// Reads what instrumented libraries and programs have reported of each example.
#pragma once

#include "base/linux/segment.hpp"
#include "runtime/feedback/shared_areas.hpp"
#include "runtime/properties/fuzzer.hpp"

namespace tspec::feedback {

// Shown while `tspec fuzz` runs. It lives in shared memory.
struct FuzzStatus {
  std::uint64_t examples = 0;
  std::uint64_t edges = 0;
  bool is_over = false;  // another core has found the failure
};

class Coverage : public Feedback {
 public:
  Coverage(FuzzStatus& status, bool runs_programs);
  ~Coverage() override;

  // For the processes of the current example.
  std::vector<std::string> variables() const;

  void begin_example(bool wants_comparisons) override;
  bool end_example() override;
  std::vector<ComparedPair> comparisons() override;

 private:
  NativeLog& log() const { return *static_cast<NativeLog*>(log_.start()); }

  FuzzStatus& status_;
  Segment edges_{kMostEdges};
  Segment log_{sizeof(NativeLog)};
  std::optional<Segment> afl_comparisons_;
  std::vector<std::uint8_t> seen_;  // for each edge, a bit for each range of counts
};

}  // namespace tspec::feedback
