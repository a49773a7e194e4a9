tspec_library(tspec_attempt
  SOURCES attempt.cpp backgrounds.cpp channel.cpp entries.cpp examples.cpp exit_checks.cpp helpers.cpp
          isolation.cpp output_checks.cpp reuse.cpp run.cpp settings.cpp shared_work.cpp skips.cpp
          folders.cpp lifecycle.cpp native.cpp property.cpp subjects.cpp threshold.cpp
          expected_files.cpp placeholders.cpp snapshot_checks.cpp
          explanations.cpp fixtures.cpp late_output.cpp variables.cpp
  USES tspec_process tspec_values
  HIDES tspec_matching cereal::cereal)
