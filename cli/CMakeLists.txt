tspec_library(tspec_cli
  SOURCES rerun_command.cpp changes.cpp command_line.cpp word_wrap.cpp input.cpp run_planner.cpp options.cpp
          project.cpp shard.cpp usage_hints.cpp stream.cpp workspace.cpp
          alloc/commands.cpp alloc/commits.cpp alloc/compare.cpp alloc/emit.cpp alloc/files.cpp
          alloc/learn.cpp alloc/plan.cpp alloc/settings.cpp alloc/sharding.cpp alloc/tests.cpp
          alloc/verify.cpp
          commands/check.cpp commands/explain.cpp commands/history.cpp commands/init.cpp
          commands/list.cpp commands/merge.cpp commands/plan.cpp commands/sample.cpp
          editing/commands.cpp editing/fmt.cpp editing/lsp.cpp
          manual/bash.cpp manual/commands.cpp manual/fish.cpp manual/help.cpp manual/man_page.cpp
          manual/usage.cpp manual/zsh.cpp
          mutate/commands.cpp mutate/mutate.cpp mutate/outside_facts.cpp mutate/progress_bar.cpp
          mutate/subject.cpp
          reports/output_file.cpp reports/presentation.cpp reports/report_files.cpp
          reports/report_formats.cpp reports/report_inputs.cpp reports/stale_reports.cpp
          run/caching.cpp run/fuzz.cpp run/rewrite.cpp run/run.cpp run/search_profile.cpp
          run/updates.cpp run/watch.cpp
          slurm/submission.cpp slurm/task.cpp
  USES tspec_allocation tspec_caching tspec_compiler tspec_history tspec_merging tspec_mutation
       tspec_slurm tspec_reports tspec_scheduling tspec_selection
  HIDES CLI11::CLI11 tspec_language_server)
target_compile_definitions(tspec_cli PRIVATE TSPEC_VERSION="${PROJECT_VERSION}")

# Loading shared libraries would be a quarter of a short run. An archive that comes first is used in
# place of the shared library that the layers name.
add_executable(tspec main.cpp static_fmt.cpp)
target_link_libraries(tspec PRIVATE -l:libsqlite3.a -l:libpugixml.a -l:libpcre2-8.a tspec_cli)
target_link_options(tspec PRIVATE -static-libstdc++ -static-libgcc)
if(TSPEC_FUNCTION_ORDER)  # a file that scripts/package makes
  target_link_options(tspec PRIVATE "LINKER:--symbol-ordering-file=${TSPEC_FUNCTION_ORDER}"
                      LINKER:--no-warn-symbol-ordering)
endif()
set_target_properties(tspec PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
