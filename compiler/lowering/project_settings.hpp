// Reads what concerns a whole project: profiles, the policy, allocation and who owns which files.
#pragma once

#include "compiler/context.hpp"
#include "compiler/expressions/names.hpp"

namespace tspec {

// `project` may be null.
std::map<std::string, Profile> read_profiles(Context& context, const Unit* project);

Policy read_policy(Context& context, const Layer& block);

// Warns of entries that name no test. Unless `has_all_suites`, only for the loaded suites.
void check_policy_ids(const Policy& policy, const std::vector<Test>& tests, bool has_all_suites,
                      Diagnostics& diagnostics);

// Call once, before read_spread(). `project` may be null.
void read_allocation(Context& context, const Unit* project);
void read_spread(Context& context, const Unit& suite, const Names& names);

void read_claims(Context& context, const Unit& suite, const Names& names);
// Checks every COMPONENT of the file, used or not, and takes its UNCLAIMED_OK.
void read_components(Context& context, const Unit& unit);

void claim_file(Context& context, const SourceFile* suite, const std::filesystem::path& path);

}  // namespace tspec
