// Collects what a command writes to one stream, in bounded memory.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"
#include "runtime/results/result.hpp"

namespace tspec {

// Both ends of `text`, with the middle left out if it is long.
Log make_log(std::string label, std::string_view text);

class Capture {
 public:
  using LineTest = std::function<bool(std::string_view line)>;

  Capture() = default;
  // Unless `keeps_all`, only the head and tail are kept. Data is also copied to `echo`.
  Capture(Descriptor source, bool keeps_all, int echo = -1);

  int fd() const { return source_.get(); }
  bool is_open() const { return static_cast<bool>(source_); }
  void end_here() { source_.close(); }
  // Reads once, without waiting. Returns how many bytes came.
  std::size_t read_some();
  std::size_t size() const { return dropped_ + text_.size(); }

  // Calls `test` on each complete line until one passes. An exception from it ends the watch.
  void watch(LineTest test) { test_ = std::move(test); }
  // The offset just past that line.
  std::optional<std::size_t> ready_end() const { return ready_end_; }

  void keep_all() { keeps_all_ = true; }
  // Like keep_all(), until the output exceeds `bytes`.
  void keep_up_to(std::size_t bytes);
  bool is_whole() const { return dropped_ == 0; }
  std::string_view text() const { return text_; }
  // Hands over everything so far; from then on only the ends are kept.
  std::string take_all();
  Log log(std::string label) const;
  // The first line of a sanitizer's report, if one has come since the last call.
  std::string take_sanitizer_report() { return std::exchange(sanitizer_report_, {}); }

 private:
  void make_room();
  void scan_lines();
  void drop_middle();

  Descriptor source_;
  bool keeps_all_ = false;
  std::size_t most_kept_ = SIZE_MAX;
  int echo_ = -1;
  std::string head_;  // set once something is dropped
  std::size_t dropped_ = 0;
  std::string text_;
  std::string sanitizer_report_;
  LineTest test_;
  std::size_t line_start_ = 0;
  std::size_t scanned_ = 0;
  std::optional<std::size_t> ready_end_;
};

// The first line of a sanitizer's report among those that extend past offset `from`, or "".
std::string find_sanitizer_report(std::string_view text, std::size_t from);

}  // namespace tspec
