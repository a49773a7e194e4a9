// Gathers the footprints of a run, and at its end stores the passes that may be reused.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "runtime/scheduling/executor.hpp"

namespace tspec {

struct UnkeptPass {
  std::string id;
  Doubt doubt;
};

class PassKeeper : public FootprintSink {
 public:
  void take(const Test& test, Footprint footprint) override;
  void take(const Procedure& service, Footprint footprint) override;

  // Also drops all passes of a test that has failed. Throws std::system_error.
  std::vector<UnkeptPass> store(const Plan& plan, const RunResult& run) const;

 private:
  using SeenInput = std::pair<Input, std::string>;

  // Tests have most of their inputs in common, so each is held once.
  struct Compact {
    Footprint rest;
    std::vector<const SeenInput*> inputs;
  };

  Compact compact(Footprint footprint);
  Compact with_services(const Test& test) const;

  std::set<SeenInput> inputs_;
  std::map<const Test*, Compact> tests_;
  std::map<const Procedure*, Compact> services_;
};

}  // namespace tspec
