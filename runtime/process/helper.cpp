#include "runtime/process/helper.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

#include "base/descriptor.hpp"
#include "base/log.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/process/child.hpp"

namespace tspec {
namespace {

const Logger logger("runtime.process");

void read_some(Descriptor& source, const pollfd& state, std::string& text) {
  if (state.revents == 0) return;
  std::array<char, 65536> buffer;
  const ssize_t count = read(source.get(), buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), count);
  if (count == 0) source.close();
}

}  // namespace

std::string ask_helper(std::vector<std::string> arguments, const std::string& folder,
                       std::chrono::seconds limit, std::vector<std::string> environment) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  const std::string name = arguments[0];
  Pipe out = make_pipe();
  Pipe err = make_pipe();
  Child child = Child::start(
      {std::move(arguments), std::move(environment), folder, -1, out.write.get(), err.write.get()});
  out.write.close();
  err.write.close();
  std::string answer;
  std::string complaint;
  while (std::chrono::steady_clock::now() < deadline) {
    std::array<pollfd, 2> states = {{{out.read.get(), POLLIN, 0}, {err.read.get(), POLLIN, 0}}};
    // A daemon that it has started may keep standard error open.
    const std::optional<int> status = out.read ? std::nullopt : child.try_reap();
    poll(states.data(), states.size(), out.read ? 100 : 0);
    read_some(out.read, states[0], answer);
    read_some(err.read, states[1], complaint);
    if (status == 0) return answer;
    if (status) {
      throw std::runtime_error(
          fmt::format("{} failed: {}", name, visible_line(last_bytes(trim(complaint), 1000))));
    }
    if (!out.read) usleep(100);
  }
  child.kill_and_reap();
  throw std::runtime_error(fmt::format("{} gave no answer within {} s", name, limit.count()));
}

std::optional<std::string> output_of(std::vector<std::string> arguments,
                                     const std::string& folder) {
  try {
    return ask_helper(std::move(arguments), folder);
  } catch (const std::runtime_error& error) {
    logger.info("{}", error.what());
    return std::nullopt;
  }
}

}  // namespace tspec
