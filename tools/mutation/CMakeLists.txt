tspec_library(tspec_mutants
  SOURCES mutant.cpp languages/c.cpp languages/c_types.cpp languages/cursor.cpp
          languages/javascript.cpp languages/numbers.cpp languages/operators.cpp
          languages/python.cpp languages/shell.cpp languages/shell_commands.cpp languages/tokens.cpp
  USES tspec_base)

tspec_library(tspec_mutation
  SOURCES campaign.cpp includes.cpp inputs.cpp jobs.cpp json_report.cpp judge.cpp
          mutant_runner.cpp orders.cpp report.cpp results.cpp read_write_lock.cpp
          limited_executor.cpp test_order.cpp copies/redirection.cpp copies/scratch.cpp
          copies/tree.cpp copies/work_copy.cpp
  USES tspec_mutants tspec_scheduling
  HIDES tspec_reports cereal::cereal nlohmann_json::nlohmann_json)
