# The checks that judge a command's output, and what they say when it is wrong.
tspec_library(tspec_matching USES tspec_regex HIDES nlohmann_json::nlohmann_json)
