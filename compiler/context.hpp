// The state shared by all parts of the compiler during one call of check().
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/check.hpp"
#include "compiler/load/loader.hpp"
#include "grammar/expression.hpp"

namespace tspec {

class Library;
class Names;
struct Subject;

class Context {
 public:
  Context(const CheckRequest& wanted, const Disk& files, Program& made, Diagnostics& found);
  ~Context();

  const CheckRequest& request;
  const Disk& disk;
  Program& program;
  Diagnostics& diagnostics;
  Loader loader;
  std::vector<const Unit*> covering;  // the --use modules and the project, outermost first
  std::unique_ptr<Library> library;

  std::set<const Directive*> checked_definitions;
  std::set<std::string, std::less<>> used_settings;
  std::set<std::string, std::less<>> unset_names;     // that --set could have replaced
  std::map<const Layer*, const Procedure*> services;  // null while it is being checked
  std::map<const Layer*, std::shared_ptr<Subject>> subjects;
  std::map<const Directive*, const Component*> components;  // null while it is being read
  std::int64_t generator_count = 0;
  bool forgives_unknown_names = false;

  void report(Code code, Span span, std::string message, std::string fix);
  // Reports a bad argument, with the directive's example as the fix.
  void refuse(const Directive& directive, Span span, std::string message) {
    report(Code::BadArgument, span, std::move(message), directive.spec->advice());
  }

  // Whether to compute another "did you mean" hint. Each scans all names, so they are limited.
  bool afford_suggestion();

  // The names visible to the tests of `unit`.
  const Names& names_of(const Unit& unit);

  // The directive's text, parsed once. Null after an error.
  const Expr* parsed(const Directive& directive, Form form);

  Routine& new_routine(Span span);

  // Counts bytes produced by VAR expansion. Reports an error and returns false over the limit.
  bool afford_expansion(std::size_t bytes, Span span);

  // Recursion guard for the checker, through expressions and definitions alike.
  class RecursionGuard {
   public:
    RecursionGuard(Context& context, Span span);
    RecursionGuard(const RecursionGuard&) = delete;
    ~RecursionGuard() { --context_.depth_; }
    explicit operator bool() const { return allowed_; }

   private:
    Context& context_;
    bool allowed_;
  };

 private:
  std::map<const Unit*, std::unique_ptr<Names>> names_;
  std::unordered_map<const Directive*, std::optional<Expr>> parsed_;
  std::size_t expanded_bytes_ = 0;
  int suggestions_ = 0;
  int depth_ = 0;
};

}  // namespace tspec
