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

}  // namespace

void read_mutation(Context& context, const Unit& project) {
  context.program.mutation = std::make_shared<MutationSettings>();
  MutationSettings& settings = *context.program.mutation;
  for (const Directive* directive : project.mutation.directives) {
    if (directive->is(SOURCES)) read_patterns(context, *directive, settings.sources);
    if (directive->is(SUITES)) read_patterns(context, *directive, settings.suites);
    if (!directive->is(MEMORY_LIMIT)) continue;
    settings.memory_limit = parse_size(directive->text.value()).value_or(0);
    if (settings.memory_limit >= 1 << 20) continue;
    context.refuse(*directive, directive->text.span(), "expected a size of at least 1MB");
  }
}

}  // namespace tspec
