// The dispatcher's interface to the worker processes and the clock. Pool implements it.
#pragma once

#include <optional>
#include <vector>

#include "runtime/attempt/messages.hpp"
#include "runtime/process/command.hpp"

namespace tspec {

using WorkerId = std::size_t;

class Workers {
 public:
  struct Event {
    WorkerId from;
    std::optional<FromWorker> message;  // nothing if that worker has died
  };

  virtual ~Workers() = default;

  // Throws std::system_error.
  virtual WorkerId start() = 0;
  // Kills the worker and every process that it started.
  virtual void kill(WorkerId id) = 0;
  virtual std::size_t slot_of(WorkerId id) const = 0;

  virtual void send(WorkerId id, const ToWorker& message) = 0;
  // Tells every attempt to stop its commands and clean up.
  virtual void cancel() = 0;
  // Returns early if a signal arrives.
  virtual std::vector<Event> wait(std::chrono::milliseconds limit) = 0;
  // Whether the worker has given a heartbeat since the last call.
  virtual bool take_heartbeat(WorkerId id) = 0;

  virtual Clock::time_point now() const = 0;
};

}  // namespace tspec
