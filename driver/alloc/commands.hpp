// The subcommands of `tspec alloc`, which plans how tests are sharded. All throw UserError.
#pragma once

#include "base/diagnostics.hpp"
#include "driver/options.hpp"
#include "tools/selection/affected.hpp"

namespace tspec {

// Command-line overrides for the ALLOCATION block.
struct SizeOptions {
  std::optional<std::string> model;
  std::optional<std::string> target;
  std::optional<std::size_t> shards;
};

// Observation or report files, with values for the fields that such files lack.
struct ObservationFiles {
  std::vector<std::string> paths;
  std::optional<std::string> run;
  std::optional<std::string> job;
  std::optional<std::string> at;
  std::optional<std::string> unit_from;
};

struct PlanRequest {
  InputOptions inputs;
  SelectionOptions selection;
  SizeOptions size;
  std::optional<std::string> units;
};

struct EmitRequest {
  InputOptions inputs;
  SelectionOptions selection;
  SizeOptions size;
  std::string service;
  bool adds_shadows = false;
  std::optional<std::string> job;
  std::string program = "tspec";
  std::optional<std::string> include;
  std::optional<std::string> extends;
  std::optional<std::string> queue;
  std::vector<std::string> may_differ;
};

struct ModelRequest {
  ObservationFiles observations;
  std::optional<std::string> half_life;
  std::optional<std::string> window;
  std::optional<std::string> holdout;
  std::optional<double> quantile;
};

struct ReplayRequest {
  ObservationFiles observations;
  InputOptions inputs;
  SizeOptions size;
  std::optional<std::string> commits;
  std::optional<std::string> changes;
};

// Where -o goes; stdout by default.
using OutputPath = std::optional<std::string>;

// A subcommand's output. `text` is what remains to be printed after any -o file was written.
struct Product {
  std::optional<std::string> text;
  std::string summary;
};

struct Judgement {
  std::string text;
  bool is_met = false;
};

Product alloc_plan(const PlanRequest& request, const OutputPath& path, Notices& notices);
Product alloc_emit(const EmitRequest& request, const OutputPath& path, Notices& notices);
Product alloc_ingest(const ObservationFiles& files, const OutputPath& path, Notices& notices);
Product alloc_model(const ModelRequest& request, const OutputPath& path, Notices& notices);
Product alloc_replay(const ReplayRequest& request, const OutputPath& path, Notices& notices);
Product alloc_live(const ObservationFiles& files, const OutputPath& path, Notices& notices);
Judgement alloc_ratchet(const std::vector<std::string>& files, Notices& notices);
Judgement alloc_verify(const std::string& first, const std::string& second,
                       const std::vector<std::string>& ignored);

// The files that each past commit changed: from --changes, or else from git.
std::vector<Changes> past_commits(const ReplayRequest& request, const std::string& root);

}  // namespace tspec
