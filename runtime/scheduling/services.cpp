#include "runtime/scheduling/services.hpp"

#include <algorithm>
#include <system_error>

#include "runtime/plan/operations.hpp"

namespace tspec {

void Services::need(WorkerId asker, ServiceId service) {
  const auto [entry, is_new] = services_.try_emplace(service);
  Service& known = entry->second;
  if (is_new) {
    try {
      known.host = workers_.start();
      workers_.send(known.host, message::RunService{service});
    } catch (const std::system_error& error) {
      known = {.state = State::Ended,
               .result = {.findings = {{"error", procedures_.at(service)->span, error.what()}}}};
    }
  }
  if (known.state == State::Ended) {
    known.is_result_heard = true;
    workers_.send(asker, message::ServiceState{service, known.result});
    return;
  }
  (known.state == State::Starting ? known.pinged_for : known.waiting).push_back(asker);
  ping(known);
}

void Services::ping(Service& service) {
  if (service.state != State::Up || !service.pinged_for.empty() || service.waiting.empty()) return;
  service.pinged_for.swap(service.waiting);
  workers_.send(service.host, message::Ping{});
}

void Services::alive(const message::ServiceState& state) {
  Service& service = services_.at(state.service);
  if (service.state == State::Starting) {
    service.state = State::Up;
    up_order_.push_back(state.service);
  }
  for (const WorkerId asker : std::exchange(service.pinged_for, {})) workers_.send(asker, state);
  ping(service);
}

const Procedure& Services::ended(WorkerId host, AttemptResult result) {
  auto& [id, service] = *std::ranges::find_if(services_, [&](const auto& entry) {
    return entry.second.state != State::Ended && entry.second.host == host;
  });
  service.state = State::Ended;
  service.result = std::move(result);
  for (const WorkerId asker : service.pinged_for) need(asker, id);
  for (const WorkerId asker : service.waiting) need(asker, id);
  stop_unneeded();
  return *procedures_.at(id);
}

void Services::count_uses(const Test& test, int change) {
  if (procedures_.empty()) return;
  for (const Procedure* service : services_needed_by({test.procedure}))
    tests_left_[service->id] += change;
}

void Services::test_finished(const Test& test) {
  count_uses(test, -1);
  stop_unneeded();
}

void Services::stop_unneeded() {
  std::vector<const Procedure*> alive;
  for (const auto& [id, service] : services_) {
    if (service.state != State::Ended) alive.push_back(procedures_.at(id));
  }
  const std::vector<const Procedure*> needed = services_needed_by(alive);
  for (const Procedure* procedure : alive) {
    Service& service = services_.at(procedure->id);
    if (service.state != State::Up || tests_left_[procedure->id] > 0 ||
        find_step<BeforeStep>(procedure->steps) || std::ranges::count(needed, procedure) > 0)
      continue;
    service.state = State::Stopping;
    workers_.send(service.host, message::StopService{});
  }
}

std::vector<std::pair<const Procedure*, AttemptResult>> Services::unheard_failures() const {
  std::vector<std::pair<const Procedure*, AttemptResult>> failures;
  for (const ServiceId id : up_order_) {
    const Service& service = services_.at(id);
    if (is_failure(service.result.status) && !service.is_result_heard)
      failures.emplace_back(procedures_.at(id), service.result);
  }
  return failures;
}

std::vector<WorkerId> Services::hosts() const {
  std::vector<WorkerId> all;
  for (const auto& entry : services_) {
    if (entry.second.state != State::Ended) all.push_back(entry.second.host);
  }
  return all;
}

void Services::wind_down() {
  const auto is_changing = [](const auto& entry) {
    return entry.second.state == State::Starting || entry.second.state == State::Stopping;
  };
  if (std::ranges::any_of(services_, is_changing)) return;
  for (auto id = up_order_.rbegin(); id != up_order_.rend(); ++id) {
    Service& service = services_.at(*id);
    if (service.state != State::Up) continue;
    service.state = State::Stopping;
    workers_.send(service.host, message::StopService{});
    return;
  }
}

}  // namespace tspec
