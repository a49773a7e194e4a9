// Which checks a step has, and which stream each of them reads.
#include "compiler/lowering/check_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace tspec {
namespace {

using enum Keyword;

// Any directive that is named like a check is one, so that none can be parsed and then dropped.
bool follows_stream(const Directive& check) {
  return check.spec->name.starts_with("EXPECT") && !check.is(EXPECT_STYLE) &&
         !check.is(EXPECT_TREE) && !check.is(EXPECT_SCREEN) && !check.is(EXPECT_STDOUT) &&
         !check.is(EXPECT_STDERR);
}

const Directive* lone_stream(const Layer& layer) {
  if (!layer.has(STREAM) || layer.head->is(THEN) || layer.head->is(ACTION)) return nullptr;
  const Directives streams = Layers({}, layer).each(STREAM);
  return streams.size() == 1 ? streams[0] : nullptr;
}

class CheckCollector {
 public:
  CheckCollector(TestScope& scope, const Layers& test)
      : templates_(scope.templates), context_(scope.scope.context) {
    for (const Layer* layer : test.all()) {
      if (const Directive* stream = lone_stream(*layer)) test_stream_ = stream;
    }
  }

  void add(const Layer& layer, bool only_negative) {
    const bool goes_by_position = !lone_stream(layer);
    const Directive* choice = test_stream_;
    Stream stream = read_stream(choice);
    const Directive* unused = nullptr;
    for (const Directive* directive : layer.directives) {
      if (directive->is(STREAM) && goes_by_position) {
        refuse_unused(std::exchange(unused, directive), layer);
        choice = directive;
        stream = read_stream(choice);
      }
      if (follows_stream(*directive)) unused = nullptr;
      if (only_negative && !is_negative(*directive)) continue;
      if (follows_stream(*directive)) {
        add({directive, stream, choice}, layer);
      } else if (directive->is(EXPECT_STDOUT) || directive->is(EXPECT_STDERR)) {
        add({directive, directive->is(EXPECT_STDOUT) ? Stream::Out : Stream::Err, nullptr}, layer);
      } else if (directive->is(ASSERT) || directive->is(EXPECT_TREE)) {
        add({directive, Stream::Both, nullptr}, layer);
      }
    }
    refuse_unused(unused, layer);
  }

  Stream test_stream() { return read_stream(test_stream_); }

  std::vector<PlacedCheck> take() {
    std::erase_if(checks_, [](const PlacedCheck& check) { return !check.directive; });
    return std::move(checks_);
  }

 private:
  struct Snapshot {
    const Layer* layer;
    std::size_t index;
  };

  Stream read_stream(const Directive* choice) {
    if (!choice) return Stream::Both;
    const std::string name = templates_.fixed_text(*choice);
    if (name == "stdout") return Stream::Out;
    if (name == "stderr") return Stream::Err;
    if (name != "both") {
      context_.report(Code::BadArgument, choice->text.span(), "this is not a stream",
                      "write `stdout`, `stderr` or `both`");
    }
    return Stream::Both;
  }

  void refuse_unused(const Directive* choice, const Layer& layer) {
    if (!choice || layer.broken) return;
    context_.report(Code::MissingDirective, choice->span, "no check below this `STREAM` reads it",
                    "move it above the checks that it is meant for; in an ASSERT, write `stdout` "
                    "or `stderr`");
  }

  // A snapshot replaces a farther one of its kind and stream.
  void add(const PlacedCheck& check, const Layer& layer) {
    const Directive& directive = *check.directive;
    checks_.push_back(check);
    if (!is_snapshot(directive)) return;
    const Snapshot added{&layer, checks_.size() - 1};
    const auto [entry, is_new] =
        snapshots_.try_emplace({directive.spec->keyword, check.stream}, added);
    if (is_new) return;
    const Snapshot earlier = std::exchange(entry->second, added);
    const Directive* replaced = std::exchange(checks_[earlier.index].directive, nullptr);
    if (earlier.layer != &layer) return;
    context_.diagnostics.add(
        {Code::RepeatedDirective, directive.keyword,
         fmt::format("`{}` is given twice for one stream", directive.spec->name),
         "remove one, or put `STREAM stdout` above one and `STREAM stderr` above the other",
         replaced->span, "first given here"});
  }

  TemplateMaker& templates_;
  Context& context_;
  const Directive* test_stream_ = nullptr;
  std::vector<PlacedCheck> checks_;
  std::map<std::pair<Keyword, Stream>, Snapshot> snapshots_;
};

}  // namespace

bool is_negative(const Directive& check) {
  return check.is(EXPECT_NONE) || check.is(EXPECT_REGEX_NONE);
}

bool is_snapshot(const Directive& check) {
  return check.is(EXPECT_OUTPUT) || check.is(EXPECT_FILE) || check.is(EXPECT_JSON) ||
         check.is(EXPECT_LIKE) || check.is(EXPECT_UNORDERED);
}

Stream stream_of_test(TestScope& scope, const Layers& test) {
  return CheckCollector(scope, test).test_stream();
}

std::vector<PlacedCheck> checks_of(TestScope& scope, const Layers& test, const Layers& step) {
  CheckCollector collector(scope, test);
  // What a suite forbids, it forbids in every step.
  if (step.defaults().empty()) {
    for (const Layer* layer : test.defaults()) collector.add(*layer, true);
  }
  for (const Layer* layer : step.all()) collector.add(*layer, false);
  return collector.take();
}

}  // namespace tspec
