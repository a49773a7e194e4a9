#include "runtime/scheduling/services.hpp"

#include <algorithm>
#include <system_error>

namespace tspec {

using Kind = Message::Kind;

std::size_t Services::count_in(const Plan& plan) {
  std::vector<const Procedure*> procedures;
  procedures.reserve(plan.tests.size());
  for (const Test* test : plan.tests) procedures.push_back(test->procedure);
  return services_needed_by(procedures).size();
}

void Services::need(WorkerId asker, const Procedure* service) {
  const auto [entry, is_new] = services_.try_emplace(service);
  Service& known = entry->second;
  if (is_new) {
    try {
      known.host = pool_.hire();
      pool_.send(known.host, {.kind = Kind::RunService, .service = service});
    } catch (const std::system_error& error) {
      known = {.state = State::Ended,
               .result = {.findings = {{"error", service->span, error.what()}}}};
    }
  }
  if (known.state == State::Ended) {
    known.is_result_heard = true;
    pool_.send(asker, {.kind = Kind::Answer, .service = service, .result = known.result});
    return;
  }
  (known.state == State::Starting ? known.pinged_for : known.waiting).push_back(asker);
  ping(known);
}

void Services::ping(Service& service) {
  if (service.state != State::Up || !service.pinged_for.empty() || service.waiting.empty()) return;
  service.pinged_for.swap(service.waiting);
  pool_.send(service.host, {.kind = Kind::Ping});
}

std::pair<const Procedure* const, Services::Service>& Services::hosted_by(WorkerId host) {
  return *std::ranges::find_if(services_, [&](const auto& entry) {
    return entry.second.state != State::Ended && entry.second.host == host;
  });
}

void Services::alive(WorkerId host, Message news) {
  auto& [procedure, service] = hosted_by(host);
  if (service.state == State::Starting) {
    service.state = State::Up;
    up_order_.push_back(procedure);
  }
  news.kind = Kind::Answer;
  news.service = procedure;
  for (const WorkerId asker : std::exchange(service.pinged_for, {})) pool_.send(asker, news);
  ping(service);
}

void Services::ended(WorkerId host, AttemptResult result) {
  auto& [procedure, service] = hosted_by(host);
  service.state = State::Ended;
  service.result = std::move(result);
  for (const WorkerId asker : service.pinged_for) need(asker, procedure);
  for (const WorkerId asker : service.waiting) need(asker, procedure);
}

std::vector<std::pair<const Procedure*, AttemptResult>> Services::unheard_failures() const {
  std::vector<std::pair<const Procedure*, AttemptResult>> failures;
  for (const Procedure* procedure : up_order_) {
    const Service& service = services_.at(procedure);
    if (is_failure(service.result.status) && !service.is_result_heard)
      failures.emplace_back(procedure, service.result);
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
  for (auto procedure = up_order_.rbegin(); procedure != up_order_.rend(); ++procedure) {
    Service& service = services_.at(*procedure);
    if (service.state != State::Up) continue;
    service.state = State::Stopping;
    pool_.send(service.host, {.kind = Kind::Stop});
    return;
  }
}

}  // namespace tspec
