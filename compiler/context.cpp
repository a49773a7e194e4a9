#include "compiler/context.hpp"

#include <fmt/core.h>

#include "compiler/expressions/library.hpp"
#include "compiler/expressions/names.hpp"

namespace tspec {
namespace {

constexpr std::size_t kMaxExpandedBytes = std::size_t{256} << 20;
constexpr int kMaxSuggestions = 100;
// A chain of definitions takes two levels for each link.
constexpr int kMaxDepth = 2 * kMaxNesting + 4;

}  // namespace

Context::Context(const CheckRequest& wanted, const Disk& files, Program& made, Diagnostics& found)
    : request(wanted),
      disk(files),
      program(made),
      diagnostics(found),
      loader(files, wanted.working_folder, made.units, found),
      library(std::make_unique<Library>(*this)) {}

Context::~Context() = default;

void Context::report(Code code, Span span, std::string message, std::string fix) {
  if (code == Code::UnknownName && forgives_unknown_names) return;
  diagnostics.add({code, span, std::move(message), std::move(fix)});
}

bool Context::afford_suggestion() {
  return !forgives_unknown_names && suggestions_++ < kMaxSuggestions;
}

const Names& Context::names_of(const Unit& unit) {
  std::unique_ptr<Names>& names = names_[&unit];
  if (!names) names = std::make_unique<Names>(*this, std::vector{&unit});
  return *names;
}

const Expr* Context::parsed(const Directive& directive, Form form) {
  const auto [entry, is_new] = parsed_.try_emplace(&directive);
  if (is_new) entry->second = parse_expression(form, directive.text, diagnostics);
  return entry->second ? &*entry->second : nullptr;
}

Routine& Context::new_routine(Span span) {
  Routine& routine = program.routines.emplace_back();
  routine.formula = {.id = program.routines.size() - 1, .type = kInvalid, .span = span};
  return routine;
}

bool Context::afford_expansion(std::size_t bytes, Span span) {
  if (expanded_bytes_ > kMaxExpandedBytes) return false;
  expanded_bytes_ += bytes;
  if (expanded_bytes_ <= kMaxExpandedBytes) return true;
  report(Code::LimitExceeded, span, "variables expand to more than 256 MB of text",
         "keep long text in a file");
  return false;
}

Context::RecursionGuard::RecursionGuard(Context& context, Span span)
    : context_(context), allowed_(++context.depth_ <= kMaxDepth) {
  if (allowed_) return;
  context.report(Code::LimitExceeded, span,
                 fmt::format("definitions are nested more than {} deep", kMaxNesting),
                 "shorten the chain of definitions that ends here");
}

}  // namespace tspec
