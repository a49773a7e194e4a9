#include "tools/queue/shared_queue.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/scheduling/executor.hpp"
#include "runtime/scheduling/interrupts.hpp"

namespace tspec::queue {
namespace {

using Json = nlohmann::json;

constexpr const char* kSecondsOfDay = "86400";
constexpr std::chrono::milliseconds kBetweenTriesToJoin{20};

// Padded, because Redis orders equal scores by their text.
std::string unit_name(UnitId id) { return fmt::format("{:07}", id); }
UnitId unit_id(const Json& name) { return std::stoul(name.get<std::string>()); }

// Lua writes numbers with 14 digits.
double milliseconds(alloc::Micros time) { return static_cast<double>(time) / 1000; }

// Numbers that Lua uses as keys are text.
Json lane_json(const Lane& lane, const Layout& layout) {
  alloc::Micros setup_time = 0;
  for (const std::size_t setup : lane.setups) setup_time += layout.setup_times[setup];
  Json object = {
      {"is_serial", lane.is_serial},
      {"locks", lane.locks},
      {"cap", lane.cap},
      {"setups", mapped(lane.setups, [](std::size_t setup) { return std::to_string(setup); })},
      {"setup_time", milliseconds(setup_time)}};
  if (lane.group) object["group"] = std::to_string(*lane.group);
  return object;
}

Json layout_json(const Layout& layout) {
  const auto unit_json = [](const QueuedUnit& unit) {
    return Json{unit_name(unit.id), milliseconds(unit.time), unit.lane, unit.size};
  };
  return {{"units", mapped(layout.units, unit_json)},
          {"lanes", mapped(layout.lanes, [&](auto& lane) { return lane_json(lane, layout); })},
          {"setup_times", mapped(layout.setup_times, milliseconds)}};
}

std::string differences(const Fingerprint& own, Fingerprint others) {
  for (const auto& [name, digest] : own) {
    if (others[name] == digest) others.erase(name);
  }
  return join(mapped(others, [](const auto& entry) { return entry.first; }), "; ");
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileVersion, use, digest)

SharedQueue::SharedQueue(const QueuePlace& place)
    : place_(place), redis_(place.redis, place.lease, kQueueScript) {
  for (const char* part : {"build", "ready", "failed", "read", "versions"})
    keys_.push_back(fmt::format("tspec:{{{}}}:{}", place.build, part));
}

void SharedQueue::refuse_as_lost() const {
  throw QueueError(
      fmt::format("{} has lost data of the build {}, as in a restart or an eviction; run all its "
                  "jobs again, with a new --build",
                  place_.redis.describe(), in_quotes(place_.build)));
}

Json SharedQueue::ask(Json request, std::vector<std::string> attachments) {
  if (!token_.empty()) request["token"] = token_;
  attachments.insert(attachments.begin(), request.dump());
  Json reply = Json::parse(redis_.run_script(keys_, std::move(attachments)).at(0));
  const std::string refusal = reply.value("refusal", "");
  if (refusal == "lost") refuse_as_lost();
  if (refusal == "dropped") {
    throw JobDropped(fmt::format("this job was silent for {}, so its tests went to others",
                                 format_duration(place_.lease)));
  }
  if (refusal == "format")
    throw QueueError(in_quotes(place_.build) + " is a build of another version of tspec");
  token_ = reply.value("token", token_);
  return reply;
}

Json SharedQueue::ask_as_job(Json request, const std::vector<UnitReport>& done,
                             FileVersions versions) {
  request["job"] = job_;
  request["number"] = ++requests_;
  request["done"] = mapped(done, [](const UnitReport& unit) {
    return Json{{"id", unit_name(unit.id)},
                {"has_failed", unit.has_failed},
                {"has_skip", unit.has_skip},
                {"awaits_end", unit.awaits_end}};
  });
  data_->look();
  FileVersions read = data_->take_read();
  for (const auto& [name, version] : read) request["read"].push_back(name);
  versions.merge(read);
  if (!versions.empty()) request["versions"] = Json{{"job", job_}, {"files", versions}}.dump();
  unsent_data_.merge(data_->take_opened());
  std::erase_if(unsent_data_, [&](auto& entry) { return !sent_data_.insert(entry.first).second; });
  if (!unsent_data_.empty()) request["data"] = Json(std::exchange(unsent_data_, {})).dump();
  return ask(std::move(request), mapped(done, &UnitReport::report));
}

Admission SharedQueue::join(const JobDescription& job, const std::function<Layout()>& make_layout) {
  job_ = unstarted_run({}).id;
  requests_ = 1;
  data_ = job.data;
  unsent_data_ = data_->assumed();
  sent_data_.clear();
  Json request = {{"action", "join"},
                  {"job", job_},
                  {"number", requests_},
                  {"fingerprint", Json(job.fingerprint).dump()},
                  {"machine", job.machine},
                  {"files", job.files},
                  {"programs", Json(job.programs_under_test).dump()},
                  {"lease", place_.lease.count()},
                  {"fails_fast", job.fails_fast}};
  if (job.is_retry) request["is_retry"] = *job.is_retry;
  if (job.name) request["name"] = visible(*job.name);
  Json reply = ask(request);
  if (reply.value("refusal", "") == "absent") {
    const Layout layout = make_layout();
    request["layout"] = layout_json(layout);
    reply = ask(request, {Json(layout.test_ids).dump()});
  }
  while (reply.value("refusal", "") == "undecided") {
    const Json& details = reply.at("details");
    request.emplace("since", details.at("now"));
    if (details.contains("batches")) {
      request["compared"] = details.at("last");
      request["has_other_data"] =
          !data_->matches(mapped(details.at("batches"), [](const Json& batch) {
            return Json::parse(batch.get<std::string>()).get<DataDigests>();
          }));
    } else {
      std::this_thread::sleep_for(kBetweenTriesToJoin);
      if (interrupting_signal() != 0) throw QueueError("interrupted before this job had joined");
    }
    reply = ask(request);
  }
  if (reply.value("refusal", "") == "differs") {
    const std::string different =
        differences(job.fingerprint, Json::parse(reply.at("details").get<std::string>()));
    throw QueueError(fmt::format(
        "this job differs from the first of the build {} in: {}. Give all jobs the same checkout "
        "and options, and each new build or configuration its own --build{}",
        in_quotes(place_.build), different,
        contains(different, kVariableLabel)
            ? ". If a variable only says where a job runs, give all jobs --may-differ NAME"
            : ""));
  }
  if (reply.value("refusal", "") == "programs") {
    throw QueueError(fmt::format(
        "this job has other programs than the earlier ones of the build {}: {}. Give all jobs one "
        "copy, or make them with a BUILD; another program needs another --build. If one is not "
        "under test, give all jobs --may-differ NAME",
        in_quotes(place_.build),
        differences(job.programs_under_test, Json::parse(reply.at("details").get<std::string>()))));
  }
  data_->start();
  return {mapped(reply.at("failed"), unit_id), reply.at("starts_over")};
}

Exchange SharedQueue::exchange(const std::vector<UnitReport>& done, std::size_t wanted) {
  const Json reply = ask_as_job({{"action", "exchange"}, {"wanted", wanted}}, done);
  const auto assignment = [](const Json& unit) {
    return Assignment{unit_id(unit.at("id")), unit.at("losses"), unit.at("failure")};
  };
  return {mapped(reply.at("units"), assignment), reply.at("open") == 0, reply.at("is_halted")};
}

std::vector<UnitId> SharedQueue::leave(const std::vector<UnitReport>& done, bool saw_end) {
  unsent_data_.merge(data_->outputs());
  // No test is left to read more. A job that leaves early vouches only for what it has read.
  FileVersions own = data_->own_versions(saw_end ? redis_.call({"SMEMBERS", keys_[3]})
                                                 : std::vector<std::string>());
  const Json reply = ask_as_job({{"action", "leave"}, {"saw_end", saw_end}}, done, std::move(own));
  return mapped(reply.at("failed"), unit_id);
}

std::optional<BuildStatus> SharedQueue::status() {
  const Json reply = ask({{"action", "status"}});
  if (reply.contains("refusal")) return std::nullopt;
  return BuildStatus{reply.at("open"), reply.at("jobs"), reply.at("joins"), reply.at("is_halted"),
                     reply.at("has_refused")};
}

std::vector<std::vector<std::string>> SharedQueue::test_ids() {
  const std::string text = redis_.call({"HGET", keys_[0], "ids"}).at(0);
  if (text.empty()) refuse_as_lost();
  return Json::parse(text);
}

std::vector<FileVersions> SharedQueue::file_versions() {
  std::map<std::string, FileVersions> by_job;
  for (const std::string& text : redis_.call({"LRANGE", keys_[4], "0", "-1"})) {
    const Json batch = Json::parse(text);
    FileVersions& files = by_job[batch.at("job")];
    for (const auto& [name, version] : batch.at("files").items()) files[name] = version;
  }
  return mapped(by_job, [](const auto& job) { return job.second; });
}

std::vector<std::string> SharedQueue::reports(UnitId first, UnitId end) {
  RedisCommand command = {"HMGET", keys_[0]};
  for (UnitId id = first; id < end; ++id) command.push_back("report:" + unit_name(id));
  return redis_.call(command);
}

void SharedQueue::store_coverage(const std::string& run, const std::string& report) {
  redis_.call({"SET", keys_[0] + ":coverage:" + run, report, "EX", kSecondsOfDay});
}

std::string SharedQueue::coverage(const std::string& run) {
  return redis_.call({"GET", keys_[0] + ":coverage:" + run}).at(0);
}

}  // namespace tspec::queue
