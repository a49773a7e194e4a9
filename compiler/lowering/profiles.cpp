// Property-testing profiles (number of examples and seed): three built-in, and the project's own.
#include "compiler/lowering/project_settings.hpp"

#include "compiler/lowering/layers.hpp"

namespace tspec {

std::map<std::string, Profile> read_profiles(Context& context, const Unit* project) {
  std::map<std::string, Profile> profiles = {{"dev", {50, 0}}, {"ci", {300}}, {"deep", {2000}}};
  if (!project) return profiles;
  std::map<std::string_view, Span> seen;
  for (const Directive* directive : Layers({}, project->outside).each(Keyword::PROFILE)) {
    const std::string_view name = defined_name(*directive);
    const auto refuse = [&](Span span, std::string message) {
      context.refuse(*directive, span, std::move(message));
    };
    if (const auto [first, is_new] = seen.emplace(name, defined_name_span(*directive)); !is_new) {
      context.diagnostics.add(defined_twice(name, defined_name_span(*directive), first->second));
    }
    const auto options =
        parse_expression(Form::Options, after_name(*directive), context.diagnostics);
    if (!options) continue;
    Profile& profile = profiles[std::string(name)];
    for (const Expr& option : options->children) {
      const std::string& value = option.children[0].text;
      if (option.text == "examples" && !form_problem(TextForm::Examples, value)) {
        profile.examples = *parse_int(value);
      } else if (option.text == "seed" && (value == "random" || parse_int(value) >= 0)) {
        profile.seed = parse_int(value);
      } else {
        refuse(option.span,
               "expected `examples=` with a count, or `seed=` with a number or `random`");
      }
    }
    if (profile.examples == 0) refuse(directive->span, "a profile needs a name and `examples=`");
  }
  return profiles;
}

}  // namespace tspec
