// Starts each service when a test first needs it, on a worker of its own, and stops it at the end.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/scheduling/workers.hpp"

namespace tspec {

class Services {
 public:
  Services(Workers& workers, const Plan& plan) : workers_(workers), procedures_(plan.services()) {}

  // Answers `asker` once the service has shown, after this call, that it is up; or has ended.
  void need(WorkerId asker, ServiceId service);
  void alive(const message::ServiceState& state);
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

  void ping(Service& service);

  Workers& workers_;
  std::map<ServiceId, const Procedure*> procedures_;
  std::map<ServiceId, Service> services_;
  std::vector<ServiceId> up_order_;
};

}  // namespace tspec
