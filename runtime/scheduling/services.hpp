// Starts each service when a test first needs it, on a worker of its own, and stops it at the end.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/scheduling/pool.hpp"

namespace tspec {

class Services {
 public:
  explicit Services(Pool& pool) : pool_(pool) {}

  // How many different services the tests could start.
  static std::size_t count_in(const Plan& plan);

  // Answers `asker` once the service has shown, after this call, that it is up; or has ended.
  void need(WorkerId asker, const Procedure* service);
  void alive(WorkerId host, Message news);
  void ended(WorkerId host, AttemptResult result);
  // Those that failed without any test being told.
  std::vector<std::pair<const Procedure*, AttemptResult>> unheard_failures() const;

  std::vector<WorkerId> hosts() const;
  // Stops the next one, after those that need it. Call until no host is left.
  void wind_down();

 private:
  enum class State { Starting, Up, Stopping, Ended };
  struct Service {
    State state = State::Starting;
    WorkerId host = 0;
    std::vector<WorkerId> pinged_for;
    std::vector<WorkerId> waiting;
    AttemptResult result;
    bool is_result_heard = false;
  };

  std::pair<const Procedure* const, Service>& hosted_by(WorkerId host);
  void ping(Service& service);

  Pool& pool_;
  std::map<const Procedure*, Service> services_;
  std::vector<const Procedure*> up_order_;
};

}  // namespace tspec
