// Each function registers one subcommand, with its options and its action.
#pragma once

#include "cli/subcommand.hpp"

namespace tspec {

void add_run(Subcommand top);
void add_fuzz(Subcommand top);
void add_shell(Subcommand top);
void add_diagnose(Subcommand top);
void add_sample(Subcommand top);
void add_list(Subcommand top);
void add_check(Subcommand top);
void add_plan(Subcommand top);
void add_history(Subcommand top);
void add_merge(Subcommand top);
void add_alloc(Subcommand top);
void add_mutate(Subcommand top);
void add_fmt(Subcommand top);
void add_lsp(Subcommand top);
void add_completion(Subcommand top);
void add_manual(Subcommand top);
void add_init(Subcommand top);
void add_explain(Subcommand top);

// In the order of --help.
inline constexpr auto kCommands = {add_run,    add_fuzz,   add_shell,  add_diagnose, add_sample,
                                   add_list,   add_check,  add_plan,   add_history,  add_merge,
                                   add_alloc,  add_mutate, add_fmt,    add_lsp,      add_completion,
                                   add_manual, add_init,   add_explain};

}  // namespace tspec
