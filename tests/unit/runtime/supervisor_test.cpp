// With real processes. CTest gives each test a process of its own, whose orphans it adopts.
#include "runtime/process/supervisor.hpp"

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "base/strings.hpp"

namespace tspec {
namespace {

using namespace std::chrono_literals;

class Supervising : public testing::Test {
 protected:
  Supervising() { adopt_orphans(); }
  ~Supervising() override {
    EXPECT_TRUE(supervisor.stop_everything());
    remove_tree(folder);
  }

  Command& start(std::string script, const IoOptions& io = {}) {
    return supervisor.start(
        {std::move(script), {.environment = {"PATH=/usr/bin:/bin"}, .folder = folder}}, io);
  }

  void await(const std::function<bool()>& condition) {
    ASSERT_EQ(supervisor.wait_until(condition, {.deadline = Clock::now() + 60s}), Waited::Done);
  }

  Command& start_until_up(std::string script, const IoOptions& io = {}) {
    Command& command = start(std::move(script), io);
    await([&] { return contains(command.streams[0].text(), "up\n"); });
    return command;
  }

  std::string folder = make_unique_folder(testing::TempDir() + "supervisor-");
  Descriptor child_events = open_child_events();
  Pipe cancel = make_pipe();
  bash::ShellFolder shells{folder + "/shells"};
  Supervisor supervisor{{cancel.read.get(), child_events.get()}, shells};
};

TEST_F(Supervising, CollectsEachStreamAndTheExitCode) {
  Command& command = start("cat; echo wrong >&2; exit 3", {IoOptions::Output::Split, "given"});
  await([&] { return command.exit && !command.is_output_open(); });
  EXPECT_EQ(command.streams[0].text(), "given");
  EXPECT_EQ(command.streams[1].text(), "wrong\n");
  EXPECT_EQ(command.exit->code, 3);
  EXPECT_FALSE(supervisor.has_strays());
}

TEST_F(Supervising, AFloodHoldsOffNeitherADeadlineNorACancellation) {
  start("yes");
  const auto never = [] { return false; };
  EXPECT_EQ(supervisor.wait_until(never, {.deadline = Clock::now() + 20ms}), Waited::TimedOut);
  cancel.write.close();
  EXPECT_EQ(supervisor.wait_until(never, {}), Waited::Cancelled);
}

TEST_F(Supervising, KillsWhatIgnoresSigterm) {
  const Command& command = start_until_up("sh -c 'trap \"\" TERM; echo up; exec sleep 600'");
  supervisor.stop({&command});
  ASSERT_TRUE(command.exit);
  EXPECT_EQ(command.exit->signal, SIGKILL);
}

TEST_F(Supervising, StopsOneCommandWithItsDaemonAndLeavesAnother) {
  const IoOptions background{.in_background = true};
  const Command& first = start_until_up("setsid -f sh -c 'echo up; exec sleep 600'", background);
  const Command& second = start_until_up("sh -c 'echo up; exec sleep 600'", background);
  supervisor.stop({&first});
  EXPECT_THAT(supervisor.processes_of(first), testing::IsEmpty());
  EXPECT_THAT(supervisor.processes_of(second), testing::SizeIs(1));
}

TEST_F(Supervising, NamesADaemonThatOutlivesItsCommand) {
  const Command& command = start("setsid -f sleep 600");
  await([&] { return command.exit.has_value(); });
  EXPECT_THAT(supervisor.find_leaks(), testing::SizeIs(1));
}

TEST_F(Supervising, NotesAnOrphanThatCrashes) {
  start("ulimit -c 0; setsid -f sh -c 'kill -ABRT $$'");
  await([&] { return !supervisor.has_strays(); });
  const std::vector<FailedOrphan> orphans = supervisor.take_failed_orphans();
  ASSERT_EQ(orphans.size(), 1U);
  EXPECT_EQ(orphans[0].exit.signal, SIGABRT);
}

}  // namespace
}  // namespace tspec
