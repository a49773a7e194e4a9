// Every kind of diagnostic, with what `tspec explain` says about it.
#pragma once

#include <span>
#include <string_view>

namespace tspec {

enum class Code {
  // Files
  UnreadableFile,
  FileTooLarge,
  NotText,
  LimitExceeded,
  // File structure
  UnknownDirective,
  BadIndentation,
  MisplacedDirective,
  RepeatedDirective,
  ConflictingDirectives,
  MissingDirective,
  BadArgument,
  NoCheck,
  DuplicateName,
  // Names
  UnknownModule,
  UnknownName,
  AmbiguousName,
  DuplicateDefinition,
  Cycle,
  NotKnownYet,
  // Expressions
  BadExpression,
  TypeMismatch,
  BadCall,
  MisplacedDraw,
  EvaluationFailed,
  // Arguments
  UnsafeValue,
  BadRegex,
  MissingFile,
  BadFixture,
  BadTable,
  NoItems,
  TooManyTests,
  NoEffect,
  CannotFail,
  NotExpanded,
  // Warnings
  TakenAsText,
  FlakyExpiring,
  UnknownTest,
  AllExcluded,
};

enum class Severity { Error, Warning };

struct CodeSpec {
  Code code;
  std::string_view name;
  Severity severity;
  std::string_view explanation;
  std::string_view wrong;  // an example suite with this mistake; empty if none can be printed
  std::string_view right;  // the same suite, corrected
};

std::span<const CodeSpec> all_codes();
const CodeSpec& describe(Code code);

// Whether ALLOW may silence it: warnings, and errors that other runners' suites make on purpose.
bool can_be_allowed(Code code);

}  // namespace tspec
