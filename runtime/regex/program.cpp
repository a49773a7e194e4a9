#include "runtime/regex/program.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <limits>
#include <new>
#include <string>

namespace tspec::regex {
namespace {

// On short text the interpreter is done before the JIT has compiled. It allocates, so it cannot be
// interrupted; these two bound its work instead, and a search that needs more goes to the JIT.
constexpr std::size_t kSmallProgramBytes = 2048;
constexpr std::uint32_t kInterpreterSteps = 300;

// Address space only: a search touches as much of it as it needs.
constexpr std::size_t kLargeStackBytes = std::size_t{1} << 30;
constexpr std::size_t kFirstStackBytes = std::size_t{1} << 20;

// The translator has its own limit, and may turn one group into three.
constexpr std::uint32_t kNestingLimit = 1000;

template <typename Object>
Object* allocated(Object* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

PCRE2_SPTR code_units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

std::string describe_error(int error) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

std::size_t program_bytes(const pcre2_code* code) {
  std::size_t size = 0;
  pcre2_pattern_info(code, PCRE2_INFO_SIZE, &size);
  return size;
}

bool is_answer(int result) { return result > 0 || result == PCRE2_ERROR_NOMATCH; }

}  // namespace

Program compile(std::string_view pcre_pattern, Alphabet alphabet) {
  const Owned<pcre2_compile_context, pcre2_compile_context_free> context(
      allocated(pcre2_compile_context_create(nullptr)));
  pcre2_set_newline(context.get(), PCRE2_NEWLINE_LF);
  pcre2_set_parens_nest_limit(context.get(), kNestingLimit);
  pcre2_set_compile_extra_options(context.get(), PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
  const std::uint32_t options = PCRE2_MULTILINE | PCRE2_ALT_CIRCUMFLEX |
                                (alphabet == Alphabet::Unicode ? PCRE2_UTF | PCRE2_UCP : 0);
  int error = 0;
  std::size_t error_offset = 0;
  Program program(pcre2_compile(code_units(pcre_pattern), pcre_pattern.size(), options, &error,
                                &error_offset, context.get()));
  if (program) return program;
  throw RegexSyntaxError("this pattern is beyond the regex engine: " + describe_error(error), 0,
                         "simplify it, or split it into several checks");
}

Search::Search(const Program& program, Subject subject, std::size_t start,
               std::chrono::milliseconds limit)
    : code_(program.get()),
      subject_(std::move(subject)),
      offset_(subject_.to_text_offset(start)),
      limit_(limit),
      data_(allocated(pcre2_match_data_create_from_pattern(code_, nullptr))),
      context_(allocated(pcre2_match_context_create(nullptr))) {}

bool Search::next(RegexMatch& match) {
  const int result = run();
  if (result == PCRE2_ERROR_NOMATCH) return false;
  if (result == PCRE2_ERROR_JIT_STACKLIMIT) {
    throw RegexGaveUp("the regex ran out of memory for backtracking");
  }
  if (!is_answer(result)) throw RegexGaveUp("the regex gave up: " + describe_error(result));
  const std::size_t* const offsets = pcre2_get_ovector_pointer(data_.get());
  offset_ = offsets[1];
  after_empty_match_ = offsets[0] == offsets[1];
  read_groups(match);
  return true;
}

int Search::run() {
  if (!deadline_) {
    if (subject_.text().size() <= kShortTextBytes && program_bytes(code_) <= kSmallProgramBytes) {
      const int result = run_interpreter();
      if (is_answer(result)) return result;
    }
    // Does nothing the second time.
    if (const int error = pcre2_jit_compile(code_, PCRE2_JIT_COMPLETE); error != 0) return error;
    pcre2_set_match_limit(context_.get(), std::numeric_limits<std::uint32_t>::max());
    deadline_.emplace(limit_);
  }
  const int result = run_machine_code();
  if (result != PCRE2_ERROR_JIT_STACKLIMIT || large_stack_) return result;
  large_stack_.reset(pcre2_jit_stack_create(kFirstStackBytes, kLargeStackBytes, nullptr));
  if (!large_stack_) return result;
  pcre2_jit_stack_assign(context_.get(), nullptr, large_stack_.get());
  return run_machine_code();
}

int Search::run_interpreter() {
  const std::string_view text = subject_.text();
  const std::uint32_t options =
      PCRE2_NO_JIT | PCRE2_NO_UTF_CHECK | (after_empty_match_ ? PCRE2_NOTEMPTY_ATSTART : 0);
  pcre2_set_match_limit(context_.get(), kInterpreterSteps);
  return pcre2_match(code_, code_units(text), text.size(), offset_, options, data_.get(),
                     context_.get());
}

int Search::run_machine_code() {
  const std::string_view text = subject_.text();
  const std::uint32_t options = after_empty_match_ ? PCRE2_NOTEMPTY_ATSTART : 0;
  int result = 0;
  const bool finished = deadline_->run([&] {
    result = pcre2_jit_match(code_, code_units(text), text.size(), offset_, options, data_.get(),
                             context_.get());
  });
  if (finished) return result;
  throw RegexGaveUp(fmt::format("the regex had no answer after {:g} s of processor time",
                                std::chrono::duration<double>(limit_).count()));
}

void Search::read_groups(RegexMatch& match) {
  const std::size_t* const offsets = pcre2_get_ovector_pointer(data_.get());
  match.groups.assign(pcre2_get_ovector_count(data_.get()), std::nullopt);
  for (std::size_t group = 0; group < match.groups.size(); ++group) {
    if (offsets[2 * group] == PCRE2_UNSET) continue;
    match.groups[group] = ByteRange{subject_.to_byte_offset(offsets[2 * group]),
                                    subject_.to_byte_offset(offsets[2 * group + 1])};
  }
  match.begin = match.groups[0]->begin;
  match.end = match.groups[0]->end;
}

}  // namespace tspec::regex
