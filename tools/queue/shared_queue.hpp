// The requests that jobs and `tspec merge` make of a build's queue. queue.lua answers them.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <set>

#include "tools/queue/file_versions.hpp"
#include "tools/queue/layout.hpp"
#include "tools/queue/redis_client.hpp"

namespace tspec::queue {

extern const std::string_view kQueueScript;

inline constexpr std::chrono::seconds kDefaultLease{15};

struct QueuePlace {
  RedisAddress redis;
  std::string build;
  // A job that is silent for this long loses its tests, and a silent Redis is given up.
  std::chrono::milliseconds lease = kDefaultLease;
};

// What all jobs of a build must agree on, by the words that name it in a refusal.
using Fingerprint = std::map<std::string, std::string>;
inline constexpr std::string_view kVariableLabel = "the variable ";

// By name, of the data that no commit vouches for.
using DataDigests = std::map<std::string, std::string>;

// The data that a job's results rest on. A later job with other data starts over, and jobs side by
// side with other data fail the merge.
class DataUse {
 public:
  virtual ~DataUse() = default;

  // Call once the job has joined: what was opened before that was no test's doing.
  virtual void start() = 0;
  // Call often, so that the kernel drops no event.
  virtual void look() = 0;
  // Before a BUILD may start, and after any shared work has ended, before its tests go on.
  virtual void build_claimed(const std::string& work) = 0;
  virtual void work_done(const std::string& work) = 0;

  // The files that tests have read since the last call. Unlike the next two, it has nothing that
  // they may have had no use for.
  virtual FileVersions take_read() = 0;
  // What this job has in place of the files that any job's tests have read.
  virtual FileVersions own_versions(const std::vector<std::string>& read) = 0;

  // What tests may use without being seen to.
  virtual DataDigests assumed() const = 0;
  // Since the last call.
  virtual DataDigests take_opened() = 0;
  // Takes back the folders that tests turn out to write to.
  virtual DataDigests outputs() const = 0;
  // Whether this job has the data that the earlier ones used.
  virtual bool matches(const std::vector<DataDigests>& earlier) const = 0;
};

struct JobDescription {
  Fingerprint fingerprint;
  std::string machine;
  // A digest. A later job with other files starts over.
  std::string files;
  // Only a retry may bring others, after the earlier jobs have ended.
  Fingerprint programs_under_test;
  std::shared_ptr<DataUse> data;
  bool fails_fast = false;
  // A retry reruns the failures of the jobs that have ended. The CI service may say whether this is
  // one, or give a name that stays the same in a retry.
  std::optional<bool> is_retry;
  std::optional<std::string> name;
};

struct UnitReport {
  UnitId id;
  std::string report;  // JSON
  bool has_failed = false;
  bool has_skip = false;
  bool awaits_end = false;  // it is void unless the job sees its services and the build end
};

struct Assignment {
  UnitId id;
  std::size_t losses = 0;  // how many jobs were lost while they held it
  std::string failure;     // its earlier report, if it is being rerun
};

struct Admission {
  std::vector<UnitId> failed;
  bool starts_over = false;  // the earlier passes were of other programs or data
};

struct Exchange {
  std::vector<Assignment> units;
  bool is_complete = false;  // every unit has a report
  bool is_halted = false;    // by --fail-fast
};

struct BuildStatus {
  std::size_t open_units = 0;
  std::size_t jobs = 0;
  std::size_t joins = 0;
  bool is_halted = false;
  bool has_refused_job = false;

  bool operator==(const BuildStatus&) const = default;
};

// The job's lease ran out, so its units have gone back to the queue. It may join again.
class JobDropped : public QueueError {
 public:
  using QueueError::QueueError;
};

// Each request takes effect once, even if it has to be sent again. All throw QueueError.
class SharedQueue {
 public:
  explicit SharedQueue(const QueuePlace& place);

  // Creates the build if need be. With other programs or data than the build's jobs, waits until
  // one of them is heard from or all are lost.
  Admission join(const JobDescription& job, const std::function<Layout()>& make_layout);
  // Renews the lease, hands in reports, and takes units until they hold `wanted` tests.
  Exchange exchange(const std::vector<UnitReport>& done, std::size_t wanted);
  // `done` may also replace this job's earlier reports. Units that it still holds go back. Gives
  // those whose reports are failures.
  std::vector<UnitId> leave(const std::vector<UnitReport>& done, bool saw_end);

  // Nothing if no job has joined.
  std::optional<BuildStatus> status();
  std::vector<std::vector<std::string>> test_ids();
  // The last word of each job.
  std::vector<FileVersions> file_versions();
  // Of the units from `first` to before `end`; empty for one that has none.
  std::vector<std::string> reports(UnitId first, UnitId end);

  // A job's coverage, as a JSON report, by the id of its run. Empty if there is none.
  void store_coverage(const std::string& run, const std::string& report);
  std::string coverage(const std::string& run);

  RedisClient& redis() { return redis_; }
  DataUse& data() { return *data_; }
  const QueuePlace& place() const { return place_; }

 private:
  nlohmann::json ask(nlohmann::json request, std::vector<std::string> attachments = {});
  nlohmann::json ask_as_job(nlohmann::json request, const std::vector<UnitReport>& done,
                            FileVersions versions = {});
  [[noreturn]] void refuse_as_lost() const;

  QueuePlace place_;
  RedisClient redis_;
  std::vector<std::string> keys_;
  std::string token_;  // tells this build from an earlier or later one of the same name
  std::string job_;
  std::size_t requests_ = 0;
  std::shared_ptr<DataUse> data_;
  DataDigests unsent_data_;
  std::set<std::string> sent_data_;
};

}  // namespace tspec::queue
