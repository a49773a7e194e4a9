# The checks that judge a command's output, and what they say when it is wrong.
tspec_library(tspec_matching
  SOURCES diff.cpp json_check.cpp json_difference.cpp json_reader.cpp line_checks.cpp
          line_search.cpp nearest_line.cpp regex_checks.cpp text.cpp whole_check.cpp
  USES tspec_regex
  HIDES nlohmann_json::nlohmann_json)
