// A parsed file, with its directives sorted into the blocks that they belong to.
#pragma once

#include <bitset>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/transcript.hpp"

namespace tspec {

using Directives = std::vector<const Directive*>;

// The directives of one level of inheritance: a test, its suite's defaults, the project's, ...
struct Layer {
  const Directive* head = nullptr;
  Directives directives;
  std::vector<Layer> steps;    // each THEN, with what follows it
  std::vector<Layer> actions;  // each ACTION, likewise
  bool broken = false;         // a directive had an error, so do not report missing ones
  std::bitset<kKeywordCount> keywords;
  const TranscriptDocument* document = nullptr;  // in place of its TRANSCRIPT's text

  void add(const Directive& directive);
  bool has(Keyword keyword) const { return keywords[static_cast<std::size_t>(keyword)]; }
  const Directive* find(Keyword keyword) const;
};

enum class UnitKind { Suite, Project, Standard };

struct Unit {
  UnitKind kind = UnitKind::Suite;
  std::filesystem::path path;
  std::string folder;
  std::unique_ptr<SourceFile> source;
  SyntaxTree tree;
  std::optional<TranscriptDocument> document;

  Layer outside;
  Layer defaults;
  Layer policy;
  Layer allocation;
  Layer mutation;
  std::vector<Layer> tests;
  std::map<std::string_view, Layer> services;
  std::map<std::string_view, Layer> subjects;
  std::multimap<std::string_view, const Directive*> functions;
  std::map<std::string_view, const Directive*> types;
  std::map<std::string_view, const Directive*> features;
  std::map<std::string_view, const Directive*> components;

  std::vector<const Unit*> uses;

  // The name in its SUITE block, if it has one.
  std::string_view given_name() const;
};

// Fills the unit's layers from its tree, and reports misplaced and repeated directives.
void sort_blocks(Unit& unit, Diagnostics& diagnostics);

// The same for a Markdown or cram file.
void read_document(Unit& unit, TranscriptFormat format, Diagnostics& diagnostics);

// The name that a VAR, LET, FN, TYPE, EACH or MATRIX defines; for a FEATURE or COMPONENT, its first
// word.
std::string_view defined_name(const Directive& directive);
Span defined_name_span(const Directive& directive);
// What follows that name and the blanks after it.
Text after_name(const Directive& directive);

Diagnostic defined_twice(std::string_view name, Span again, Span first);

}  // namespace tspec
