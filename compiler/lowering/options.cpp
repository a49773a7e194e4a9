#include "compiler/lowering/options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "grammar/words.hpp"

namespace tspec {

std::optional<WordsAndOptions> read_words_and_options(
    Context& context, const Directive& directive, std::initializer_list<std::string_view> keys) {
  const auto refuse = [&](std::string message) {
    context.refuse(directive, directive.span, std::move(message));
    return std::nullopt;
  };
  auto words = split_words(directive.text.value());
  if (!words) return refuse("a quote is not closed");
  WordsAndOptions read;
  for (Word& word : *words) {
    const std::size_t equals = word.text.find('=');
    const std::string key = word.text.substr(0, equals);
    if (equals == std::string::npos || std::ranges::count(keys, key) == 0) {
      read.words.push_back(std::move(word.text));
    } else if (!read.options.emplace(key, word.text.substr(equals + 1)).second) {
      return refuse(fmt::format("`{}` is given twice", key));
    }
  }
  if (std::ranges::count(keys, "reason") > 0 && trim(read.options["reason"]).empty()) {
    return refuse(fmt::format("`{}` needs a reason", directive.spec->name));
  }
  return read;
}

void require_check_names(Context& context, const Directive& directive,
                         const std::vector<std::string>& names) {
  const std::vector<std::string_view> known(kLifecycleChecks.begin(), kLifecycleChecks.end());
  const std::string all = "the checks are " + join({known.begin(), known.end()}, ", ");
  if (names.empty()) context.report(Code::BadArgument, directive.span, "no check is named", all);
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) > 0) continue;
    context.report(Code::UnknownName, directive.text.span(),
                   fmt::format("unknown lifecycle check `{}`", name),
                   did_you_mean(name, known, all));
  }
}

}  // namespace tspec
