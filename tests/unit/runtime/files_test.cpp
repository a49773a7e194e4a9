// Reading, writing, removing and finding files.
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <system_error>

#include "base/files.hpp"
#include "tests/unit/runtime/folder.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using Files = InFolder;
using Glob = InFolder;

TEST_F(Files, ReadingRefusesWhatCouldHangOrFillMemory) {
  write("four", "abcd");
  ASSERT_EQ(mkfifo(path("pipe").c_str(), 0600), 0);
  EXPECT_EQ(read_file(path("four"), 4), "abcd");
  for (const std::string& refused : {path("four"), path("pipe"), path("absent"), folder,
                                     std::string("/dev/zero"), std::string("/proc/self/stat")}) {
    EXPECT_THROW(read_file(refused, 3), std::system_error) << refused;
  }
}

TEST_F(Files, CreatingNeverOverwrites) {
  write("a/b", "old");
  EXPECT_THROW(write("a/b", "new"), std::system_error);
  EXPECT_EQ(read("a/b"), "old");
}

TEST_F(Files, ASignalDuringReplacingLeavesNoDraft) {
  write("file", "old");
  const auto be_signalled_while_writing = [&] {
    const rlimit nothing{};
    setrlimit(RLIMIT_FSIZE, &nothing);
    std::signal(SIGXFSZ, [](int) { _exit(7); });
    try {
      replace_file(path("file"), "new");
    } catch (const std::system_error&) {
      _exit(1);
    }
  };
  EXPECT_EXIT(be_signalled_while_writing(), testing::ExitedWithCode(7), "");
  EXPECT_EQ(read("file"), "old");
  EXPECT_THAT(find_glob(folder, ".*"), ElementsAre());
}

TEST_F(Files, ReplacingLeavesAReaderTheOldFileWhole) {
  create_file(path("file"), "old", 0751);
  std::ifstream reader(path("file"));
  replace_file(path("file"), "new");
  std::string seen;
  reader >> seen;
  EXPECT_EQ(seen, "old");
  EXPECT_EQ(read("file"), "new");
  EXPECT_EQ(fs::status(path("file")).permissions(), fs::perms{0751});
  EXPECT_THAT(find_glob(folder, ".*"), ElementsAre());
}

TEST_F(Files, ReplacingFollowsLinksToTheirEnd) {
  fs::create_symlink("second", path("first"));
  fs::create_symlink("sub/file", path("second"));
  replace_file(path("first"), "new");
  EXPECT_EQ(read("sub/file"), "new");

  fs::create_symlink("loop", path("loop"));
  EXPECT_THROW(replace_file(path("loop"), "new"), std::system_error);
  EXPECT_TRUE(fs::is_symlink(path("loop")));
}

TEST_F(Files, RemovingFollowsNoLinkAtAnyDepth) {
  write("precious/data", "kept");
  std::string level = "doomed";
  for (int depth = 0; depth < 100; ++depth, level += "/d") {
    write(level + "/side/file", "");
    fs::create_symlink(path("precious"), path(level + "/link"));
  }
  remove_tree(path("doomed"));
  EXPECT_THAT(find_glob(folder, "**"), ElementsAre("precious", "precious/data"));
}

TEST_F(Glob, FindsWhatItMatches) {
  const std::vector<std::string> files = {".git/d.c", ".h.c", "a.c", "b.h", "x/b.c", "x/y/c.c"};
  for (const std::string& file : files) write(file, "");
  using Paths = std::vector<std::string>;
  for (const auto& [pattern, wanted] : {std::pair("*.c", Paths{"a.c"}),
                                        {"?.[ch]", {"a.c", "b.h"}},
                                        {"*/*.c", {"x/b.c"}},
                                        {"**/*.c", {"a.c", "x/b.c", "x/y/c.c"}},
                                        {"x/**/c.c", {"x/y/c.c"}},
                                        {".*.c", {".h.c"}},
                                        {"absent/*", {}},
                                        {"a.c/*", {}}}) {
    EXPECT_EQ(find_glob(folder, pattern), wanted) << pattern;
    for (const std::string& file : files) {
      EXPECT_EQ(matches_glob(pattern, file), std::ranges::count(wanted, file) == 1)
          << pattern << " " << file;
    }
  }
}

TEST_F(Glob, DoesNotCircleThroughLinks) {
  write("x/a.c", "");
  fs::create_symlink("..", path("x/up"));
  EXPECT_THAT(find_glob(folder, "**/*.c"), ElementsAre("x/a.c"));
}

}  // namespace
}  // namespace tspec
