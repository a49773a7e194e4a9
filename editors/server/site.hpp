// The compiler's state at a cursor position: the directive there, and the names in scope.
#pragma once

#include <optional>
#include <string_view>

#include "compiler/lowering/test_scope.hpp"

namespace tspec::lsp {

class Site {
 public:
  // `place` is a byte offset in the request's single suite. `disk` must outlive this object.
  Site(CheckRequest wanted, const Disk& disk, std::size_t place);
  Site(const Site&) = delete;

  const CheckRequest request;
  const std::size_t offset;
  Program program;
  Diagnostics ignored;
  Context context;

  // The rest is set only if the place is in a directive.
  const Directive* directive = nullptr;
  const Block* block = nullptr;
  const Unit* unit = nullptr;
  const Unit* base = nullptr;     // the suite that it extends, if any
  std::optional<std::size_t> at;  // offset in the directive's text; nothing if in its keyword

  Scope& scope() { return test_->scope; }
  const Names& names() const { return *names_; }
  std::string_view text() const { return directive->text.value(); }

 private:
  void find_directive_at_offset();
  const Layer& own_layer() const;

  Layer no_layer_;
  std::optional<Names> names_;
  std::optional<TestScope> test_;
};

}  // namespace tspec::lsp
