add_executable(bare_spawn bare_spawn.cpp)
