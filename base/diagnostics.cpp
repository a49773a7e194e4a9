#include "base/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/visible.hpp"

namespace tspec {

void Diagnostics::add(Diagnostic diagnostic) {
  const Severity severity = describe(diagnostic.code).severity;
  const Span span = diagnostic.span;
  if (silenced_.contains({span.file, diagnostic.code})) return;
  if (severity == Severity::Error) ++errors_seen_;
  std::size_t& count = counts_[{span.file, severity}];
  if (count > kMaxPerFile) return;
  if (!seen_.emplace(span.file, span.begin, diagnostic.message).second) return;
  if (++count <= kMaxPerFile) {
    kept_.push_back(std::move(diagnostic));
  } else if (severity == Severity::Error) {
    kept_.push_back({Code::LimitExceeded, span, "too many errors in this file to show more",
                     "mend the ones shown, and check that this file is a suite"});
  }
}

bool Diagnostics::is_full(const SourceFile* file) const {
  const auto found = counts_.find({file, Severity::Error});
  return found != counts_.end() && found->second > kMaxPerFile;
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  std::vector<Diagnostic> all = kept_;
  std::erase_if(all, [&](const Diagnostic& diagnostic) {
    return silenced_.contains({diagnostic.span.file, diagnostic.code});
  });
  std::ranges::sort(all, {}, [](const Diagnostic& diagnostic) {
    const Span span = diagnostic.span;
    return std::tuple(span.file ? std::string_view(span.file->name()) : "", span.begin,
                      std::string_view(diagnostic.message));
  });
  return all;
}

std::string render(const Diagnostic& diagnostic, Palette palette) {
  constexpr std::size_t kLongestText = 500;
  const CodeSpec& spec = describe(diagnostic.code);
  const bool is_error = spec.severity == Severity::Error;
  const Colour accent = is_error ? Colour::Red : Colour::Yellow;
  const std::vector<Note> fix = {{"fix", clipped(diagnostic.fix, kLongestText)}};
  std::string out = fmt::format(
      "{}: {}\n",
      palette.paint(accent, fmt::format("{}[{}]", is_error ? "error" : "warning", spec.name)),
      palette.paint(Colour::Bold, visible_line(clipped(diagnostic.message, kLongestText))));
  if (diagnostic.related.file) {
    out += render_frame(diagnostic.span, "", {}, palette, accent) +
           render_frame(diagnostic.related, diagnostic.related_label, fix, palette, Colour::Blue);
  } else {
    out += render_frame(diagnostic.span, "", fix, palette, accent);
  }
  return without_ci_markers(std::move(out));
}

}  // namespace tspec
