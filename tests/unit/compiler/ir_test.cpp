// The generated code. TSPEC_UPDATE_GOLDEN=1 rewrites golden/*.ll from golden/*.suite.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "base/files.hpp"
#include "tests/unit/compiler/checked.hpp"

namespace tspec {
namespace {

TEST(Ir, EqualsTheGoldenFiles) {
  const char* const update = std::getenv("TSPEC_UPDATE_GOLDEN");
  int count = 0;
  for (std::filesystem::path path :
       std::filesystem::directory_iterator(TSPEC_SOURCE_DIR "/tests/unit/compiler/golden")) {
    if (path.extension() != ".suite") continue;
    const std::string ir = print_ir(Checked(read_file(path, kMaxFileBytes)).shapes());
    path.replace_extension(".ll");
    if (update != nullptr && std::string_view(update) == "1") replace_file(path, ir);
    EXPECT_EQ(read_file(path, kMaxFileBytes), ir) << path << ": TSPEC_UPDATE_GOLDEN=1 rewrites it";
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(Ir, TestsThatDifferInLiteralsShareTheirCode) {
  std::string suite;
  for (int i = 0; i < 10'000; ++i) {
    suite += fmt::format("NAME t{0}\nLET n = {0} + 1\nRUN x {{{{n}}}}\n", i);
    suite += i % 2 == 0 ? fmt::format("EXPECT_LINE {}\n\n", i)
                        : fmt::format("ASSERT int(output) in [{}, 1]\n\n", i);
  }
  Checked checked(suite);
  EXPECT_EQ(checked.shapes().procedures.size(), 2);
  EXPECT_EQ(checked.shapes().routines.size(), 3);
  EXPECT_EQ(checked.texts(Op::run, 0), Strings{"x '1'"});
  EXPECT_EQ(checked.texts(Op::run, 9999), Strings{"x '10000'"});
}

}  // namespace
}  // namespace tspec
