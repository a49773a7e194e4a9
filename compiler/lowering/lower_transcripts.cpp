// TRANSCRIPT, and the Markdown and cram files that are one.
#include <fmt/core.h>

#include <filesystem>

#include "base/strings.hpp"
#include "compiler/lowering/check_arguments.hpp"
#include "compiler/lowering/lower_lines.hpp"
#include "compiler/lowering/lowering.hpp"

namespace tspec {
namespace {

using enum Keyword;

Dialect dialect_of(TranscriptFormat format) {
  switch (format) {
    case TranscriptFormat::Markdown: return Dialect::Markdown;
    case TranscriptFormat::Scrut: return Dialect::Scrut;
    case TranscriptFormat::Cram: return Dialect::Cram;
    case TranscriptFormat::Directive: break;
  }
  return Dialect::Suite;
}

}  // namespace

void Lowering::lower_document() {
  const TranscriptDocument* document = layers_.own().document;
  if (!document) return;
  emit<DocumentStep>(command_, [&](op::Document& step) {
    step = {std::string(procedure_.folder),
            std::filesystem::path(procedure_.span.file->name()).filename(),
            document->format == TranscriptFormat::Cram};
  });
}

op::Exchange Lowering::lower_exchange(const ExchangeSyntax& written, Stream usual) {
  op::Exchange exchange{.blank_lines = written.blank_lines,
                        .exit_code = written.exit_code,
                        .dialect = dialect_of(written.format),
                        .stream = written.stream == "stdout"   ? Stream::Out
                                  : written.stream == "stderr" ? Stream::Err
                                  : written.stream.empty()     ? usual
                                                               : Stream::Both,
                        .span = written.span,
                        .exit_code_line = written.exit_code_line};
  if (written.file) {
    if (auto problem = fixture_path_problem(written.file->path.value()))
      context_.report(Code::BadFixture, written.span, *problem,
                      "give a path inside the test's folder");
    exchange.file = written.file->path.value();
    exchange.command = literal(written.file->text);
    return exchange;
  }
  if (written.timeout) {
    if (const auto limit = parse_duration(written.timeout->value()))
      exchange.timeout = limit->count();
    if (auto problem = form_problem(TextForm::Duration, written.timeout->value()))
      context_.report(Code::BadArgument, written.timeout->span(), *problem,
                      "write it like `{timeout: 10s}`");
  }
  // Only a suite has placeholders: a page runs as its reader would paste it.
  const bool may_have_values =
      exchange.dialect == Dialect::Suite && contains(written.command.value(), "{{");
  exchange.command = may_have_values ? templates_.command(narrowed_to(*command_, written.command))
                                     : literal(written.command.value());
  exchange.lines = lower_lines(written.output, exchange.dialect, *command_, test_scope_);
  for (op::ExpectedLine& stray : std::span(exchange.lines).last(written.stray_lines))
    stray = {.form = {LineForm::Kind::Never}, .text = stray.text, .span = stray.span};
  return exchange;
}

// A default that a transcript could not follow is an error too, unless to drop it is stricter.
void Lowering::refuse_beside_transcript() {
  const auto refuse = [&](const Directive* other, const char* fix) {
    if (other && !other->is_off()) conflict(*other, *command_, fix);
  };
  for (const Keyword keyword : {RETURN_CODE, WILL_FAIL})
    refuse(layers_.own().find(keyword), "write the exit code as `[1]` under the command's output");
  refuse(layers_.own().find(TIMEOUT_OK), "start that command with RUN, or under `timeout`");
  for (const Keyword keyword : {EXPECT_STDOUT, EXPECT_STDERR})
    refuse(layers_.nearest(keyword), "a transcript has no separate stdout and stderr; use RUN");
  for (const Directive* other : layers_.own().directives) {
    if (is_in_dialogue(*other) ||
        (other->is(ASSERT) && (needs_of(*check_step(*other)) & kNeedsScreen)))
      refuse(other, "a dialogue needs a RUN or a THEN");
  }
  refuse(layers_.nearest(STDIN), "pipe the text into the command that reads it");
  for (const Keyword keyword : {READY, AFTER})
    refuse(layers_.nearest(keyword), "start the server with BEFORE");
}

void Lowering::lower_transcript() {
  refuse_beside_transcript();
  const Directive& directive = *command_;
  const TranscriptDocument* document = layers_.own().document;
  if (!document && (directive.escaped ||
                    directive.text.span().position().line == directive.keyword.position().line)) {
    context_.report(Code::BadTranscript, directive.span, "a transcript starts on the next line",
                    "write TRANSCRIPT alone, and indent the commands and their output below it");
  }
  const bool is_cram = document && document->format == TranscriptFormat::Cram;
  const Stream stream = is_cram ? Stream::Both : stream_of_test(test_scope_, layers_);
  emit<TranscriptStep>(command_, [&](op::Transcript& step) {
    const TranscriptSyntax own =
        document ? TranscriptSyntax()
                 : read_exchanges(text_lines(directive), TranscriptFormat::Directive,
                                  context_.diagnostics);
    step.exchanges = mapped(document ? document->exchanges : own, [&](const ExchangeSyntax& each) {
      return lower_exchange(each, stream);
    });
    step.scrubs =
        mapped(layers_.each(SCRUB), [&](const Directive* scrub) { return scrub_step(*scrub); });
  });
  lower_checks(layers_);
}

}  // namespace tspec
