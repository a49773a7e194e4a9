// The options of tspec run and tspec fuzz.
#pragma once

#include <functional>

#include "driver/options.hpp"
#include "runtime/results/result.hpp"

namespace tspec {

struct ClusterOptions {
  std::optional<std::string> on;
  std::optional<std::size_t> shards;
  std::vector<std::string> sbatch;
  std::string queue_timeout = "1h";
  std::optional<std::string> task;  // set in a Slurm task: FOLDER/N, see cluster.hpp
};

// Says whether to make the update that would mend this finding.
using Reviewer = std::function<bool(const TestDescription&, const Finding&)>;

struct RunRequest {
  InputOptions inputs;
  SelectionOptions selection;
  ShardOptions shard;
  QueueOptions queue;
  ProfileOptions profile;
  ClusterOptions cluster;
  ReportPaths reports;
  std::optional<std::string> fuzz_time;

  std::size_t jobs = 0;  // 0 is the usable cores
  std::size_t repeat = 0;
  std::size_t busy_loops = 0;
  bool verbose = false;
  bool report_output = false;
  bool fail_fast = false;
  bool fail_on_flaky = false;
  bool no_skips = false;
  bool no_build = false;
  bool no_cache = false;
  bool no_capture = false;
  bool no_history = false;
  bool keep_tmp = false;
  bool update = false;
  bool update_slo = false;
  bool opens_shell = false;
  Reviewer reviewer;  // without one, all are made
};

}  // namespace tspec
