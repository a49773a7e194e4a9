#include "tools/selection/affected.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/ranges.hpp"
#include "tools/selection/pattern_index.hpp"

namespace tspec {
namespace {

bool excludes(const std::vector<std::string>& patterns, const std::string& path) {
  return std::ranges::any_of(
      patterns, [&](const std::string& pattern) { return matches_path(pattern, path); });
}

// Finds the pattern by which components claim one path, and asks each component once.
class Claimant {
 public:
  explicit Claimant(const std::string& path) : path_(path) {}

  // "src/* of @core", or empty.
  const std::string& claim_of(const Component& component) {
    const auto [entry, is_new] = claims_.try_emplace(&component);
    if (is_new) entry->second = find_claim(component);
    return entry->second;
  }

 private:
  std::string find_claim(const Component& component) {
    if (excludes(component.excluded, path_)) return {};
    for (const std::string& pattern : component.included) {
      if (!matches_change(pattern, path_)) continue;
      return component.name.empty() ? pattern : fmt::format("{} of @{}", pattern, component.name);
    }
    for (const Component* part : component.parts) {
      if (const std::string& claim = claim_of(*part); !claim.empty()) return claim;
    }
    return {};
  }

  const std::string& path_;
  std::map<const Component*, std::string> claims_;
};

// Leads from a path up through the components that hold it to their suites, so that a path costs
// nothing for the suites that it does not affect.
class ComponentGraph {
 public:
  using Suites = std::unordered_map<const Component*, const SourceFile*>;

  explicit ComponentGraph(Suites suites) : suites_(std::move(suites)), index_(link_all()) {}

  bool reaches_suite(const std::string& path) {
    visited_ = {};
    return std::ranges::any_of(index_.matching(path), [&](const std::string* pattern) {
      return reaches_suite(by_pattern_.at(*pattern), path);
    });
  }

  // The suites that `path` reaches. They leave the graph, so each is given once.
  std::vector<const SourceFile*> take_suites(const std::string& path) {
    visited_ = {};
    std::vector<const SourceFile*> taken;
    for (const std::string* pattern : index_.matching(path))
      take_suites(by_pattern_.at(*pattern), path, taken);
    return taken;
  }

 private:
  // The components that hold a pattern or a part, by their exclusions.
  using Holders = std::map<std::vector<std::string>, std::vector<const Component*>>;

  PatternIndex::Patterns link_all() {
    for (const auto& entry : suites_) link(*entry.first);
    return mapped(by_pattern_, [](const auto& entry) { return &entry.first; });
  }

  void link(const Component& component) {
    for (const std::string& pattern : component.included)
      by_pattern_[pattern][component.excluded].push_back(&component);
    for (const Component* part : component.parts) {
      if (by_part_.try_emplace(part).second) link(*part);
      by_part_[part][component.excluded].push_back(&component);
    }
  }

  bool reaches_suite(const Holders& holders, const std::string& path) {
    const auto leads_on = [&](const Component* holder) {
      return suites_.contains(holder) ||
             (visited_.insert(holder).second && reaches_suite(by_part_.at(holder), path));
    };
    return std::ranges::any_of(holders, [&](const auto& group) {
      return !excludes(group.first, path) && std::ranges::any_of(group.second, leads_on);
    });
  }

  void take_suites(Holders& holders, const std::string& path,
                   std::vector<const SourceFile*>& taken) {
    const auto is_used_up = [&](const Component* holder) {
      if (const auto suite = suites_.find(holder); suite != suites_.end()) {
        taken.push_back(suite->second);
        return true;
      }
      if (visited_.insert(holder).second) take_suites(by_part_.at(holder), path, taken);
      return by_part_.at(holder).empty();
    };
    for (auto& [excluded, members] : holders) {
      if (!excludes(excluded, path)) std::erase_if(members, is_used_up);
    }
    std::erase_if(holders, [](const auto& group) { return group.second.empty(); });
  }

  Suites suites_;
  std::unordered_map<std::string, Holders> by_pattern_;
  std::unordered_map<const Component*, Holders> by_part_;
  PatternIndex index_;
  std::unordered_set<const Component*> visited_;
};

class OwnFiles {
 public:
  explicit OwnFiles(const Ownership& ownership) {
    for (const auto& [suite, claims] : ownership.suites) {
      for (const std::string& file : claims.own_files) owners_[file].push_back(suite);
    }
  }

  // Nothing if `path` is no suite's own; else those of its owners that have not been given for it
  // yet. A link or a submodule counts for the files behind it.
  std::optional<std::vector<const SourceFile*>> take_owners(const std::string& path) {
    std::optional<std::vector<const SourceFile*>> taken;
    const auto take = [&](std::vector<const SourceFile*>& owners) {
      if (!taken) taken.emplace();
      std::ranges::copy(std::exchange(owners, {}), std::back_inserter(*taken));
    };
    if (const auto file = owners_.find(path); file != owners_.end()) take(file->second);
    std::string folder = path.ends_with('/') ? path : path + "/";
    if (folder == "./") folder.clear();
    for (auto file = owners_.lower_bound(folder);
         file != owners_.end() && file->first.starts_with(folder); ++file)
      take(file->second);
    return taken;
  }

 private:
  std::map<std::string_view, std::vector<const SourceFile*>> owners_;
};

ComponentGraph::Suites paths_of(const Ownership& ownership) {
  ComponentGraph::Suites suites;
  for (const auto& [suite, claims] : ownership.suites) suites[&claims.paths] = suite;
  return suites;
}

ComponentGraph::Suites used_files_of(const Ownership& ownership) {
  ComponentGraph::Suites suites;
  for (const auto& [suite, claims] : ownership.suites) {
    for (const Component& files : claims.used_files) suites[&files] = suite;
  }
  return suites;
}

std::optional<std::string> first_unclaimed(const Ownership& ownership, const Changes& changes) {
  const PatternIndex harmless(mapped(ownership.unclaimed_ok, [](auto& text) { return &text; }));
  ComponentGraph claims(paths_of(ownership));
  for (const std::string& path : changes) {
    const auto excuses = [&](const std::string* pattern) { return matches_path(*pattern, path); };
    if (std::ranges::none_of(harmless.matching(path), excuses) && !claims.reaches_suite(path))
      return path;
  }
  return std::nullopt;
}

}  // namespace

Reasons find_affected(const Ownership& ownership, const Changes& changes) {
  Reasons affected;
  ComponentGraph paths(paths_of(ownership));
  ComponentGraph used_files(used_files_of(ownership));
  OwnFiles own_files(ownership);
  Changes not_owned;
  for (const std::string& path : changes) {
    Claimant claimant(path);
    for (const SourceFile* suite : paths.take_suites(path)) {
      if (affected.contains(suite)) continue;
      const std::string& claim = claimant.claim_of(ownership.suites.at(suite).paths);
      affected[suite] = {path, fmt::format("{} matches {}", path, claim)};
    }
    if (const auto owners = own_files.take_owners(path)) {
      for (const SourceFile* suite : *owners)
        affected.try_emplace(suite, Reason{path, path + " is part of the suite"});
    } else {
      not_owned.push_back(path);
    }
    for (const SourceFile* suite : used_files.take_suites(path))
      affected.try_emplace(suite, Reason{path, "a test of the suite reads " + path});
  }
  const std::optional<std::string> unclaimed = first_unclaimed(ownership, not_owned);
  for (const auto& [suite, claims] : ownership.suites) {
    if (!claims.has_paths) affected.try_emplace(suite, Reason{{}, "the suite has no PATHS"});
    if (unclaimed) affected.try_emplace(suite, Reason{*unclaimed, "no suite claims " + *unclaimed});
  }
  return affected;
}

bool is_read_by_a_test(const Ownership& ownership, const std::string& path) {
  return ComponentGraph(used_files_of(ownership)).reaches_suite(path);
}

bool is_claimed(const Ownership& ownership, const std::string& path) {
  Claimant claimant(path);
  return std::ranges::any_of(ownership.suites, [&](const auto& entry) {
    return !claimant.claim_of(entry.second.paths).empty();
  });
}

}  // namespace tspec
