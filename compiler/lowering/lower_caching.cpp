// IMAGE, CACHE, INPUTS and FINGERPRINT.
#include "compiler/lowering/lowering.hpp"

namespace tspec {

using enum Keyword;

void Lowering::lower_images() {
  for (const Directive* directive : layers_.each(IMAGE)) {
    emit<PinImageStep>(directive, [&](PinImageStep& step) {
      const Text reference = after_name(*directive);
      if (reference.empty() || reference.value().find_first_of(" \t\"'") != std::string::npos) {
        context_.refuse(*directive, directive->text.span(),
                        "expected a name and one image, without quotes");
      }
      step.text = templates_.plain(scope_.expand(reference, false));
    });
  }
}

// A property is there to search on, so its pass is never reused.
void Lowering::lower_reuse() {
  const bool is_cached = layers_.nearest(CACHE)
                             ? layers_.flag(CACHE) != nullptr
                             : layers_.nearest(INPUTS) || context_.request.caches_all;
  if (!context_.request.observes_all && (!is_cached || is_property())) return;
  for (const Directive* directive : layers_.each(INPUTS))
    emit<InputsStep>(directive, [&](InputsStep& step) { step.words = words_of(*directive); });
  for (const Directive* directive : layers_.each(FINGERPRINT))
    emit_command<FingerprintStep>(*directive);
  emit<ReuseStep>();
}

}  // namespace tspec
