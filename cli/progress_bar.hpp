// Shows mutation testing progress: a bar on a terminal, and otherwise an occasional line.
#pragma once

#include "tools/mutation/campaign.hpp"

namespace tspec {

class ProgressBar : public mutation::CampaignObserver {
 public:
  ProgressBar(const mutation::Setup& setup, const mutation::Results& results)
      : setup_(setup), results_(results) {}
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar() override { draw(""); }

  void busy_with(std::string_view step) override { draw(step); }
  void trying_mutants(std::size_t left) override;
  void note(const std::string& message) override;
  void warn(const std::string& message) override;

 private:
  static void draw(std::string_view line);

  const mutation::Setup& setup_;
  const mutation::Results& results_;
  Clock::time_point start_;
  std::size_t left_at_start_ = 0;
  std::size_t last_left_ = 0;
  Clock::time_point next_line_;
};

}  // namespace tspec
