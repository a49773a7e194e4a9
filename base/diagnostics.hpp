// Collects errors and warnings about suites, so that all of them are reported together.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/codes.hpp"
#include "base/frame.hpp"
#include "base/source.hpp"

namespace tspec {

struct Diagnostic {
  Code code;
  Span span;
  std::string message;
  std::string fix;
  Span related;  // a second location involved, if any
  std::string related_label;
};

class Diagnostics {
 public:
  static constexpr std::size_t kMaxPerFile = 1000;

  // Drops duplicates: an error in a default is found again for every test that inherits it.
  void add(Diagnostic diagnostic);

  // Leaves a kind of warning out of sorted(). An error must be silenced before it is added.
  void silence(const SourceFile* file, Code code) { silenced_.emplace(file, code); }

  // Includes duplicates, so a caller can compare counts to see whether its own work failed.
  std::size_t errors_seen() const { return errors_seen_; }
  bool has_errors() const { return errors_seen_ > 0; }
  bool is_full(const SourceFile* file) const;

  // Sorted by file, then by position.
  std::vector<Diagnostic> sorted() const;

 private:
  std::vector<Diagnostic> kept_;
  std::set<std::tuple<const SourceFile*, std::uint32_t, std::string>> seen_;
  std::map<std::pair<const SourceFile*, Severity>, std::size_t> counts_;
  std::set<std::pair<const SourceFile*, Code>> silenced_;
  std::size_t errors_seen_ = 0;
};

std::string render(const Diagnostic& diagnostic, Palette palette);

// Interface through which library code sends notes, warnings and errors to the user.
class Notices {
 public:
  virtual ~Notices() = default;

  virtual void note(std::string_view message) = 0;
  virtual void warn(std::string_view message) = 0;
  virtual void error(std::string_view message) = 0;
  virtual void show(const Diagnostic& diagnostic) = 0;
};

}  // namespace tspec
