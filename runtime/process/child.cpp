// The only file that includes Boost.Process and Asio.
#include <sys/wait.h>

#include <boost/asio/io_context.hpp>
#include <boost/optional.hpp>          // Boost.Process 1.81 uses it without including it
#include <boost/process/v2/error.hpp>  // first, to break a cycle of includes
#include <boost/process/v2/process_handle.hpp>
#include <csignal>

#include "base/linux/system.hpp"
#include "runtime/process/child.hpp"

namespace tspec {
namespace {

// Handles need an executor, but the supervisor does the waiting, so it never runs.
boost::asio::io_context& executor_for_handles() {
  static auto* const context = new boost::asio::io_context(1);
  return *context;
}

}  // namespace

// A process_handle and not a process, whose destructor would wait for the child a second time.
struct Child::Handle {
  boost::process::v2::process_handle process;
};

Child::Child(pid_t pid) {
  try {
    handle_ = std::make_unique<Handle>(Handle{{executor_for_handles().get_executor(), pid}});
  } catch (const boost::system::system_error& error) {
    kill(pid, SIGKILL);
    waitpid(pid, nullptr, 0);
    require_process_descriptors();
    throw std::system_error(error.code().value(), std::generic_category(), "cannot watch a child");
  }
}

Child::Child(Child&&) noexcept = default;
Child& Child::operator=(Child&&) noexcept = default;
Child::~Child() = default;

pid_t Child::id() const { return handle_->process.id(); }

std::optional<int> Child::try_reap() {
  int status = 0;
  if (handle_->process.running(status)) return std::nullopt;
  return status;
}

void Child::kill_and_reap() { handle_->process.terminate_if_running(); }

}  // namespace tspec
