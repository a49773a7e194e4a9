// Starts each service when a test first needs it, on a worker of its own, and stops it at the end.
#pragma once

#include <map>
#include <vector>

#include "runtime/scheduling/workers.hpp"

namespace tspec {

class Services {
 public:
  Services(Workers& workers, const Plan& plan) : workers_(workers), procedures_(plan.services()) {
    for (const Test* test : plan.tests) count_uses(*test, 1);
  }

  // Replies to `asker` once the service has answered a fresh ping, or has ended.
  void need(WorkerId asker, ServiceId service);
  void alive(const message::ServiceState& state);
  const Procedure& ended(WorkerId host, AttemptResult result);
  // Services whose failure was not reported to any test.
  std::vector<std::pair<const Procedure*, AttemptResult>> unheard_failures() const;

  // Stops each service without a RUN that nothing needs any more.
  void test_finished(const Test& test);

  std::vector<WorkerId> hosts() const;
  // Stops the next service, dependants first. Call until hosts() is empty.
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
  void count_uses(const Test& test, int change);
  void stop_unneeded();

  Workers& workers_;
  std::map<ServiceId, const Procedure*> procedures_;
  std::map<ServiceId, Service> services_;
  std::vector<ServiceId> up_order_;
  std::map<ServiceId, int> tests_left_;
};

}  // namespace tspec
