#include "compiler/lowering/mutation.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "compiler/lowering/options.hpp"

namespace tspec {
namespace {

using enum Keyword;

void read_patterns(Context& context, const Directive& directive,
                   std::vector<MutationSettings::Pattern>& patterns) {
  const auto read = read_words_and_options(context, directive, {});
  if (!read) return;
  for (const std::string& word : read->words) {
    if (word.empty() || word.starts_with('/') || contains(word, "{{") ||
        std::filesystem::path(word).lexically_normal().native().starts_with("../")) {
      context.report(Code::BadArgument, directive.text.span(),
                     fmt::format("`{}` is not a plain path or pattern under the root", word),
                     "only the root is copied, so put project.tspec in a folder that holds both "
                     "the sources and the suites");
    }
    patterns.push_back({word, directive.text.span()});
  }
}

void read_allowances(Context& context, const Directive& directive, MutationSettings& settings) {
  const auto read = read_words_and_options(context, directive, {});
  if (!read) return;
  for (const std::string& word : read->words) {
    const std::int64_t port = parse_int(word).value_or(0);
    if (directive.is(ALLOW_WRITE) && !word.empty() && !contains(word, "{{")) {
      settings.writable.push_back({word, directive.text.span()});
    } else if (directive.is(ALLOW_CONNECT) && port >= 1 && port <= 65535) {
      settings.ports.push_back(static_cast<int>(port));
    } else {
      context.refuse(directive, directive.text.span(),
                     directive.is(ALLOW_WRITE) ? "expected paths without placeholders"
                                               : "expected ports from 1 to 65535");
    }
  }
}

}  // namespace

void read_mutation(Context& context, const Unit& project) {
  context.program.mutation = std::make_shared<MutationSettings>();
  MutationSettings& settings = *context.program.mutation;
  for (const Directive* directive : project.mutation.directives) {
    if (directive->is(SOURCES)) read_patterns(context, *directive, settings.sources);
    if (directive->is(SUITES)) read_patterns(context, *directive, settings.suites);
    if (directive->is(ALLOW_WRITE) || directive->is(ALLOW_CONNECT))
      read_allowances(context, *directive, settings);
    if (!directive->is(MEMORY_LIMIT)) continue;
    settings.memory_limit = parse_size(directive->text.value()).value_or(0);
    if (settings.memory_limit >= 1 << 20) continue;
    context.refuse(*directive, directive->text.span(), "expected a size of at least 1MB");
  }
}

}  // namespace tspec
