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
  // Returns the service if it failed and no test has been told.
  const Procedure* ended(WorkerId host, const AttemptResult& result);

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
  };

  std::pair<const Procedure* const, Service>& hosted_by(WorkerId host);
  void ping(Service& service);

  Pool& pool_;
  std::map<const Procedure*, Service> services_;
  std::vector<const Procedure*> up_order_;
};

}  // namespace tspec
