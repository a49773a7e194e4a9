// Reads the project's POLICY block.
#include "compiler/lowering/project_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "compiler/lowering/options.hpp"

namespace tspec {
namespace {

using enum Keyword;

void read_entry(Context& context, const Directive& directive, PolicyEntries& entries) {
  auto read = directive.is(ATTEMPT_TO_FIX) ? read_words_and_options(context, directive, {})
                                           : read_words_and_options(context, directive, {"reason"});
  if (!read) return;
  if (read->words.size() != 1)
    return context.refuse(directive, directive.span, "expected one test's id, in quotes");
  const auto [first, is_new] =
      entries.emplace(read->words[0], PolicyEntry{read->options["reason"], directive.span});
  if (!is_new)
    context.diagnostics.add(defined_twice(first->first, directive.span, first->second.span));
}

void read_auto_retry(Context& context, const Directive& directive, Policy& policy) {
  const auto read = read_words_and_options(context, directive, {"budget"});
  if (!read) return;
  const auto budget = read->options.contains("budget") ? parse_int(read->options.at("budget"))
                                                       : policy.retry_budget;
  if (read->words.size() != 1 || form_problem(TextForm::Retries, read->words[0]) || budget < 0) {
    return context.refuse(directive, directive.span,
                          "expected a number of retries, and perhaps a budget for the run");
  }
  policy.auto_retries = *parse_int(read->words[0]);
  policy.retry_budget = *budget;
}

void read_early_detection(Context& context, const Directive& directive, Policy& policy) {
  const auto read = read_words_and_options(context, directive, {"known"});
  if (!read || directive.is_off()) return;
  if (!read->words.empty())
    return context.refuse(directive, directive.span, "its one option is `known`");
  policy.detects_early = true;
  if (read->options.contains("known")) policy.known_file = read->options.at("known");
}

}  // namespace

Policy read_policy(Context& context, const Layer& block) {
  Policy policy;
  for (const Directive* directive : block.directives) {
    if (directive->is(AUTO_RETRY)) read_auto_retry(context, *directive, policy);
    if (directive->is(EARLY_FLAKE_DETECTION)) read_early_detection(context, *directive, policy);
    if (directive->is(ATTEMPT_TO_FIX)) read_entry(context, *directive, policy.attempts_to_fix);
    if (directive->is(QUARANTINE)) read_entry(context, *directive, policy.quarantined);
    if (directive->is(DISABLE)) read_entry(context, *directive, policy.disabled);
    if (!directive->is(ADVISORY)) continue;
    if (const auto read = read_words_and_options(context, *directive, {})) {
      require_check_names(context, *directive, read->words);
      policy.advisory.insert(read->words.begin(), read->words.end());
    }
  }
  return policy;
}

void check_policy_ids(const Policy& policy, const std::vector<Test>& tests, bool has_all_suites,
                      Diagnostics& diagnostics) {
  if (policy.attempts_to_fix.empty() && policy.quarantined.empty() && policy.disabled.empty())
    return;
  std::unordered_set<std::string_view> ids;
  std::set<std::string_view> suites;  // each with its dot
  for (const Test& test : tests) {
    const auto& [id, suite, name] =
        std::tie(test.identity.id, test.identity.suite, test.identity.name);
    ids.insert({id, std::string_view(id).substr(0, suite.size() + 1 + name.size())});
    suites.insert(std::string_view(id).substr(0, suite.size() + 1));
  }
  for (const PolicyEntries* entries :
       {&policy.attempts_to_fix, &policy.quarantined, &policy.disabled}) {
    for (const auto& entry : *entries) {
      const std::string& id = entry.first;
      const auto is_its_suite = [&](std::string_view suite) { return id.starts_with(suite); };
      if (ids.contains(id) || (!has_all_suites && std::ranges::none_of(suites, is_its_suite)))
        continue;
      // Any other entry errs on the strict side, but this one would pass without its repeats.
      const bool is_error = entries == &policy.attempts_to_fix && !tests.empty();
      diagnostics.add({is_error ? Code::UnknownName : Code::UnknownTest, entry.second.span,
                       fmt::format("no test has the id {}", in_quotes(id)),
                       did_you_mean(id, {ids.begin(), ids.end()},
                                    "remove the entry; `tspec list` shows the ids")});
    }
  }
}

}  // namespace tspec
