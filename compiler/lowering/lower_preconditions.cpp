// Whether and when a test runs: locks, skips, builds and services.
#include <fmt/core.h>

#include "base/strings.hpp"
#include "compiler/lowering/lowering.hpp"

namespace tspec {

using enum Keyword;

void Lowering::lower_scheduling() {
  if (const Directive* objective = layers_.nearest(SLO)) emit<SerialStep>(objective);
  if (const Directive* serial = layers_.flag(SERIAL)) {
    emit<SerialStep>(serial, [&](SerialStep& step) {
      const Expr* options = context_.parsed(*serial, Form::Options);
      if (!options || options->children.empty()) return;
      const Expr& first = options->children[0];
      if (first.is(Expr::Kind::If)) {
        step.condition = &scope_.compile(first.children[0], kBool).formula;
      } else {
        context_.refuse(*serial, first.span, "`SERIAL` has no options");
      }
    });
  }
  for (const Directive* lock : layers_.each(LOCK)) {
    emit<LockStep>(lock, [&](LockStep& step) { step.words = words_of(*lock); });
  }
}

void Lowering::lower_host_skips() {
  for (const Directive* skip : layers_.each(SKIP))
    emit<SkipStep>(skip, [&](SkipStep& step) { fill_skip(step, *skip); });
  if (const Directive* bug = layers_.flag(XFAIL))
    emit<KnownBugStep>(bug, [&](KnownBugStep& step) { fill_skip(step, *bug); });
  if (const Directive* arch = layers_.nearest(ARCH)) lower_arch(*arch);
  emit_text<MinKernelStep>(layers_.nearest(MIN_KERNEL), TextForm::Version);
  emit_text<MaxKernelStep>(layers_.nearest(MAX_KERNEL), TextForm::Version);
  for (const Directive* skip : layers_.each(SKIP_IF_ENV_HAS)) {
    emit<SkipIfEnvStep>(skip, [&](SkipIfEnvStep& step) { step.variables = assignments_of(*skip); });
  }
}

void Lowering::fill_skip(op::Skip& step, const Directive& directive) {
  const Expr* options = context_.parsed(directive, Form::Options);
  if (!options) return;
  const std::string_view keyword = directive.spec->name;
  for (const Expr& option : options->children) {
    const Expr& value = option.children[0];
    if (option.is(Expr::Kind::If)) {
      step.condition = &scope_.compile(value, kBool).formula;
    } else if (option.text != "reason" || !step.reason.pieces.empty()) {
      context_.refuse(directive, option.span,
                      fmt::format("`{}` has one option, `reason`", keyword));
    } else {
      step.reason = text_option(value);
    }
  }
  if (!step.reason.pieces.empty()) return;
  context_.refuse(directive, directive.span,
                  directive.is(SKIP) ? "a skip needs a reason" : "a known bug needs a reason");
}

Template Lowering::text_option(const Expr& value) {
  if (value.is(Expr::Kind::Name))
    return templates_.plain(scope_.expand({value.text, value.span}, false));
  return {{{"", &scope_.compile(value, kString).formula}}};
}

void Lowering::lower_arch(const Directive& directive) {
  emit<RequireArchStep>(&directive, [&](RequireArchStep& step) {
    const std::string text = templates_.fixed_text(directive);
    for (const std::string_view written : split(text, "|")) {
      const std::string_view name = trim(written);
      if (!is_identifier(name.substr(name.starts_with('!') ? 1 : 0))) {
        context_.report(Code::BadArgument, directive.text.span(),
                        "expected names as `uname -m` prints them, or `le` or `be`",
                        "write it like `ARCH x86_64|aarch64` or `ARCH !s390x`");
      }
      step.names.emplace_back(name);
    }
  });
}

void Lowering::lower_requirements(std::span<const Layer* const> layers) {
  for (const Layer* layer : layers) {
    if (!layer->has(REQUIRES) && !layer->has(REQUIRES_FEATURE)) continue;
    for (const Directive* directive : layer->directives) {
      if (directive->is(REQUIRES)) emit_command<RequireStep>(*directive);
      if (directive->is(REQUIRES_FEATURE)) lower_features(*directive);
    }
  }
}

void Lowering::lower_features(const Directive& directive) {
  emit<RequireFeaturesStep>(&directive, [&](RequireFeaturesStep& step) {
    for (const std::string& written : templates_.fixed_words(directive)) {
      const auto name = std::string_view(written).substr(written.starts_with('!') ? 1 : 0);
      const Unit* unit = scope_.names.owner(&Unit::features, name);
      if (!unit) {
        context_.report(Code::UnknownName, directive.text.span(),
                        fmt::format("unknown feature `{}`", name),
                        did_you_mean(name, scope_.names.keys(&Unit::features),
                                     fmt::format("declare it with `FEATURE {} command`", name)));
        continue;
      }
      const Directive& feature = *unit->features.at(name);
      const Text probe = after_name(feature);
      if (probe.empty()) {
        context_.refuse(feature, feature.span, "this feature has no command");
      }
      step.features.push_back({written, templates_.command(scope_.expand(probe, false), feature)});
    }
  });
}

// A build has the settings of its own block and those farther out, so that it is the same build
// for every suite that it covers.
void Lowering::lower_builds() {
  if (!layers_.nearest(BUILD)) return;
  std::vector<const Step*> settings;
  for (const Layer* layer : layers_.defaults()) {
    for (const Directive* directive : layer->directives) {
      if (directive->is(SHELL)) settings.push_back(shell_step(*directive));
      if (directive->is(ENV)) settings.push_back(env_step(*directive));
    }
    for (const Directive* build : layer->directives) {
      if (!build->is(BUILD)) continue;
      emit<BuildStep>(build, [&](BuildStep& step) {
        step.command = templates_.command(*build);
        if (const Directive* limit = layers_.nearest(BUILD_TIMEOUT))
          step.limit = templates_.plain(*limit, TextForm::Duration);
        step.settings = settings;
      });
    }
  }
}

void Lowering::lower_needs() {
  for (const Directive* directive : layers_.each(NEEDS)) {
    std::size_t position = 0;
    for (const std::string& name : templates_.fixed_words(*directive)) {
      const Span span = directive->text.span();
      const Unit* unit = scope_.names.owner(&Unit::services, name);
      if (!unit) {
        context_.report(Code::UnknownName, span, fmt::format("unknown service `{}`", name),
                        did_you_mean(name, scope_.names.keys(&Unit::services),
                                     "describe it in a SERVICE block here or in project.tspec"));
        continue;
      }
      const auto fill = [&](NeedStep& step) {
        step.service = tspec::lower_service(context_, *unit, unit->services.at(name), span);
      };
      emit<NeedStep>(directive, fill, position++);
    }
  }
}

}  // namespace tspec
