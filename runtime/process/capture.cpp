#include "runtime/process/capture.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include "base/linux/system.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

constexpr std::size_t kLogEnd = 8192;
constexpr std::size_t kWindow = 65536;
constexpr std::size_t kFlood = std::size_t{1} << 20;

}  // namespace

Log make_log(std::string label, std::string_view text) {
  if (text.size() <= 2 * kLogEnd) return {std::move(label), std::string(text)};
  const std::string_view head = first_bytes(text, kLogEnd);
  const std::string_view tail = last_bytes(text, kLogEnd);
  return {std::move(label), std::string(head), text.size() - head.size() - tail.size(),
          std::string(tail)};
}

Capture::Capture(Descriptor source, bool keeps_all, int echo)
    : source_(std::move(source)), keeps_all_(keeps_all), echo_(echo) {
  set_nonblocking(source_.get());
}

std::size_t Capture::read_some() {
  if (!source_) return 0;
  std::array<char, kWindow> buffer;
  const ssize_t count = read(source_.get(), buffer.data(), buffer.size());
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
  // A terminal signals its end with an error.
  if (count <= 0) source_.close();
  const std::string_view bytes(buffer.data(), std::max<ssize_t>(count, 0));
  if (keeps_all_ && text_.size() + bytes.size() > std::max(text_.capacity(), kFlood)) make_room();
  text_ += bytes;
  if (sanitizer_report_.empty())
    sanitizer_report_ = find_sanitizer_report(text_, text_.size() - bytes.size());
  try {
    if (echo_ >= 0) write_all(echo_, bytes, "cannot show the output");
  } catch (const std::system_error&) {
    echo_ = -1;
  }
  if (test_) scan_lines();
  keeps_all_ &= text_.size() <= most_kept_;
  if (!keeps_all_) drop_middle();
  return bytes.size();
}

// For much output, most of the time would go to page faults, to copying as the text grows, and to
// waking the writer. Room that is not used costs nothing.
void Capture::make_room() {
  std::string larger;
  larger.reserve(std::max(2 * text_.size(), 65 * kFlood));
  void* start = larger.data();
  std::size_t size = larger.capacity();
  if (std::align(kFlood, 1, start, size)) use_huge_pages(start, size);
  text_ = std::move(larger.append(text_));
  enlarge_pipe(source_.get(), kFlood / 4);
}

void Capture::scan_lines() {
  LineTest test = std::exchange(test_, nullptr);
  const std::string_view text = text_;
  while (line_start_ < size()) {
    const std::size_t newline = text.find('\n', scanned_ - dropped_);
    const bool is_whole = newline != std::string_view::npos;
    scanned_ = is_whole ? dropped_ + newline + 1 : size();
    if (!is_whole && source_) break;
    const std::size_t start = std::max(line_start_, dropped_) - dropped_;
    line_start_ = scanned_;
    std::string_view line = text.substr(start, newline - start);
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (test(line)) {
      ready_end_ = scanned_;
      return;
    }
  }
  test_ = std::move(test);
}

void Capture::drop_middle() {
  if (text_.size() <= 2 * kWindow) return;
  if (dropped_ == 0) head_ = first_bytes(text_, kLogEnd);
  const std::size_t excess = text_.size() - kWindow;
  text_.erase(0, excess);
  dropped_ += excess;
}

void Capture::keep_up_to(std::size_t bytes) {
  keeps_all_ = true;
  most_kept_ = bytes;
}

std::string Capture::take_all() {
  keeps_all_ = false;
  test_ = nullptr;
  return std::exchange(text_, {});
}

Log Capture::log(std::string label) const {
  if (dropped_ == 0) return make_log(std::move(label), text_);
  const std::string_view tail = last_bytes(text_, kLogEnd);
  return {std::move(label), head_, size() - head_.size() - tail.size(), std::string(tail)};
}

}  // namespace tspec
