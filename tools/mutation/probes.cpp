#include "tools/mutation/probes.hpp"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"
#include "tools/mutation/languages/c_errors.hpp"
#include "tools/mutation/languages/changes.hpp"
#include "tools/mutation/languages/static_data.hpp"

namespace tspec::mutation {
namespace {

using enum Language;

constexpr std::string_view kFlags = "flags";

// A probe there could run while the program is compiled, or outside the statement's own shell.
bool takes_no_probes(const Node& node) {
  return node.is(
             "lambda_expression const_item static_item const_block command_substitution "
             "process_substitution heredoc_redirect") ||
         is_constant_function(node);
}

bool ends_in_here_document(const Node& node) {
  return node.children.empty() ? node.is("heredoc_end")
                               : ends_in_here_document(*node.children.back());
}

bool is_plain_shell_statement(const Node& node) {
  // The grammar gives the last command's redirections to the whole list.
  const Node* outer = node.parent;
  while (outer->is("list")) outer = outer->parent;
  return node.field != "value" && !node.parent->text.starts_with("((") && !node.next->is("&") &&
         !ends_in_here_document(node) &&
         !outer->is("redirected_statement pipeline negated_command");
}

// "" if the script may use them all.
std::string unused_descriptor(std::string_view script) {
  for (const std::string digit : {"9", "8", "7", "6", "5"}) {
    if (!contains(script, digit + ">") && !contains(script, digit + "<") &&
        !contains(script, "&" + digit) && !contains(script, "-u " + digit) &&
        !contains(script, "fd/" + digit))
      return digit;
  }
  return "";
}

class Instrumenter {
 public:
  // Only the regions that are `wanted`, by their numbers, get a probe.
  Instrumenter(const ParseTree& tree, const Rules& rules, std::string folder, std::size_t unique,
               std::vector<bool> wanted)
      : tree_(tree),
        rules_(rules),
        folder_(std::move(folder)),
        unique_(std::to_string(unique)),
        wanted_(std::move(wanted)) {
    if (rules.language == Shell && descriptor_.empty()) return;
    // Where the grammar does not fit a script, an insertion could change its meaning unnoticed.
    if (!is_c_ && tree.root().has_error) return;
    visit(tree.root(), std::nullopt);
    if (!regions.empty()) add_definitions();
  }

  void rename(std::size_t end_of_name) { insert_first(end_of_name, "_tspec"); }

  std::string text() const {
    std::string result;
    std::size_t done = 0;
    for (const auto& [offset, insertion] : insertions_) {
      result.append(tree_.text().substr(done, offset - done)).append(insertion);
      done = offset;
    }
    return result.append(tree_.text().substr(done));
  }

  std::vector<Probes::Region> regions;

 private:
  std::size_t begin_of(const Node& node) const { return tree_.offset_of(node.text); }
  std::size_t end_of(const Node& node) const { return begin_of(node) + node.text.size(); }

  std::string code(std::string_view pattern, std::size_t number) const {
    const std::string text = filled(pattern, std::to_string(number));
    return replace_all(replace_all(replace_all(text, "FILE", unique_), "FD", descriptor_), "FOLDER",
                       folder_);
  }

  bool is_unbraced_body(const Node& node) const {
    return rules_.has_c_statements && !node.is("if_statement") &&
           node.type.ends_with("_statement") &&
           (node.parent->is("else_clause") || (is_c_ && node.parent->is("labeled_statement")) ||
            is_one_of(node.field, "consequence body"));
  }

  bool takes_probe(const Node& node) const {
    if (!node.is_named || node.text.empty() || node.is(rules_.probes.skipped) ||
        is_lone_string(node) || (!node.parent->is(rules_.blocks) && !is_unbraced_body(node)))
      return false;
    if (rules_.language == Shell) return is_plain_shell_statement(node);
    // A pragma or an attribute belongs to the statement after it.
    if (node.previous->is("preproc_call attribute_item") || node.field == "value") return false;
    if (is_c_) {
      return (node.type.ends_with("_statement") || node.is("for_range_loop")) &&
             !node.is("compound_statement") && !node.is("function_definition.body");
    }
    return !node.first_named().child("function").is("super");
  }

  std::size_t add_region(const Node& node, std::optional<std::size_t> outer) {
    regions.push_back({begin_of(node), end_of(node), outer});
    return regions.size() - 1;
  }

  // In Python, only a simple statement can follow a semicolon.
  std::string probe_before(const Node& node, std::size_t number) const {
    std::string probe = code(rules_.probes.before, number);
    if (rules_.language != Python || !node.holds("block")) return probe;
    const std::string_view above = tree_.text().substr(0, begin_of(node));
    std::string_view indentation = above.substr(above.rfind('\n') + 1);
    if (indentation == kByteOrderMark) indentation = "";
    return probe.append("\n").append(indentation);
  }

  // Such a body has been entered exactly if one of its probes has run.
  bool starts_with_probe(const Node& body) const {
    const Node& list = body.first_named().is("statement_list") ? body.first_named() : body;
    for (const Node* statement : list.named_children()) {
      if (!is_lone_string(*statement)) return list.is(rules_.blocks) && takes_probe(*statement);
    }
    return false;
  }

  void visit(const Node& node, std::optional<std::size_t> outer) {
    if (takes_no_probes(node)) return;
    // With a macro before its name, a class looks like a function.
    if (node.is(rules_.functions) && node.has_error &&
        !(has_known_body(node) && node.child("declarator").holds("function_declarator")))
      return;
    // A local class can be used where its function has never run.
    if (outer && node.is("field_declaration_list")) {
      outer = add_region(node, outer);
      regions.back().is_guard = false;
    }
    const bool is_body = node.field == "body" && node.parent->is(rules_.functions);
    // C declarations run code but take no probe, so the body gets one of its own.
    const bool is_c_body = is_c_ && is_body && node.is("compound_statement");
    std::string closing;
    if (is_c_body || (takes_probe(node) && (outer || !is_c_))) {
      outer = add_region(node, outer);
      if (*outer < wanted_.size() && wanted_[*outer]) {
        const bool needs_braces = !node.parent->is(rules_.blocks);
        insertions_[begin_of(node)] += (needs_braces ? "{ " : "") + probe_before(node, *outer);
        closing = code(rules_.probes.after, *outer) + (needs_braces ? " }" : "");
      }
    } else if (is_body && !is_c_ && starts_with_probe(node)) {
      outer = add_region(node, outer);
    }
    if (!node.has_error || !node.is("compound_statement") || has_known_statements(node)) {
      for (const Node* child : node.children) visit(*child, outer);
    }
    if (!closing.empty()) insertions_[end_of(node)] += closing;
  }

  void insert_first(std::size_t offset, const std::string& text) {
    insertions_[offset].insert(0, text);
  }

  void add_definitions() {
    const std::string_view source = tree_.text();
    const std::string definitions = code(rules_.probes.definitions, regions.size());
    const std::size_t start = source.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
    const Node& first = tree_.root().first_named();
    if (is_c_) return insert_first(start, definitions);
    if (rules_.language == Python) return insert_first(regions[0].begin, definitions);
    if (definitions.empty()) return;
    insertions_[source.size()] += "\n" + definitions;
    if (rules_.language == Go) {
      return insert_first(end_of(first), R"(; import (tspecatomic "sync/atomic"; )"
                                         R"(tspecstrconv "strconv"; tspecsyscall "syscall"))");
    }
    std::string head = rules_.language == JavaScript ? "" : std::string(kNoTypeChecks);
    if (tree_.root().holds("import_statement export_statement"))
      head += code("import * as tspec_fs_FILE from \"fs\"; ", 0);
    insert_first(first.is("hash_bang_line") ? std::min(end_of(first) + 1, source.size()) : start,
                 head);
  }

  const ParseTree& tree_;
  const Rules& rules_;
  std::string folder_;
  std::string unique_;
  std::vector<bool> wanted_;
  bool is_c_ = rules_.language == C || rules_.language == Cpp;
  std::string descriptor_ = unused_descriptor(tree_.text());
  std::map<std::size_t, std::string> insertions_;  // by offset
};

}  // namespace

Probes::Probes(const SourceFile& file, Language language,
               std::optional<std::span<const Mutant>> mutants, const std::string& folder,
               std::size_t unique, bool traces_data)
    : folder_(folder) {
  const Rules& rules = rules_of(language);
  const ParseTree tree(file.text(), rules.grammar());
  regions_ = Instrumenter(tree, rules, folder, unique, {}).regions;
  std::vector<std::size_t> renamed;
  if (mutants && traces_data && language == C && !regions_.empty())
    renamed = find_data(tree, *mutants);
  // A probe costs a file in each test that reaches it, so only the guards get one, and all in them.
  std::vector<bool> wanted(regions_.size(), !mutants);
  for (const Mutant& mutant : mutants.value_or(std::span<const Mutant>())) {
    if (const auto guard = region_of(mutant.span.begin, mutant.span.end)) wanted[*guard] = true;
  }
  for (const auto& entry : data_) {
    for (const std::size_t user : entry.second.users) wanted[user] = true;
  }
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    if (const auto outer = regions_[i].outer; outer && wanted[*outer]) wanted[i] = true;
  }
  // Some probe must show that the source has run at all.
  for (std::size_t i = 0; i < regions_.size() && !contains(rules.probes.definitions, "@"); ++i) {
    if (!regions_[i].outer || !regions_[i - 1].outer) wanted[i] = true;
  }
  Instrumenter instrumenter(tree, rules, folder, unique, std::move(wanted));
  for (const std::size_t end : renamed) instrumenter.rename(end);
  text_ = instrumenter.text();
}

std::vector<std::size_t> Probes::find_data(const ParseTree& tree, std::span<const Mutant> mutants) {
  const auto end_of = [&](std::string_view part) { return tree.offset_of(part) + part.size(); };
  std::vector<std::size_t> renamed;
  for (const StaticVariable& variable : static_variables_of(tree)) {
    const std::size_t begin = tree.offset_of(variable.value);
    Data data{end_of(variable.value), regions_.size() + 1 + data_.size()};
    const auto first = std::ranges::partition_point(
        mutants, [&](const Mutant& mutant) { return mutant.span.begin < begin; });
    const auto add_user = [&](std::string_view mention) {
      const auto region = region_of(tree.offset_of(mention), end_of(mention));
      if (region) data.users.insert(*region);
      return region.has_value();
    };
    if (first == mutants.end() || first->span.begin >= data.end ||
        !std::ranges::all_of(variable.mentions, add_user))
      continue;
    data_[begin] = std::move(data);
    renamed.push_back(end_of(variable.name));
    std::ranges::transform(variable.mentions, std::back_inserter(renamed), end_of);
  }
  return renamed;
}

void Probes::prepare() const {
  std::filesystem::remove_all(folder_);
  create_file(path_from(folder_, kFlags), std::string(regions_.size() + 1, '\0'), 0600);
}

std::set<std::size_t> Probes::take_hits() const {
  std::set<std::size_t> hit;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (entry.path().filename() == kFlags) continue;
    hit.insert(std::stoul(entry.path().filename()));
    std::filesystem::remove(entry.path());
  }
  const std::string path = path_from(folder_, kFlags);
  const std::string flags = read_file(path, kMaxFileBytes);
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] != 0) hit.insert(i);
  }
  // In place, since a service may have it mapped.
  if (contains(flags, "\1"))
    write_all(open_descriptor(path, O_WRONLY).get(), std::string(flags.size(), '\0'), path);
  return with_enclosing(hit);
}

bool Probes::can_name(std::string_view folder) {
  return std::ranges::none_of(folder, [](char c) {
    return static_cast<unsigned char>(c) < ' ' || contains("\"\\$`%?", {&c, 1});
  });
}

std::optional<std::size_t> Probes::guard_of(const Mutant& mutant) const {
  const auto later = data_.upper_bound(mutant.span.begin);
  if (later != data_.begin() && mutant.span.end <= std::prev(later)->second.end)
    return std::prev(later)->second.guard;
  return region_of(mutant.span.begin, mutant.span.end);
}

std::optional<std::size_t> Probes::region_of(std::size_t begin, std::size_t end) const {
  const auto later = std::ranges::upper_bound(regions_, begin, {}, &Region::begin);
  if (later == regions_.begin()) return std::nullopt;
  std::optional<std::size_t> number = later - regions_.begin() - 1;
  while (number && regions_[*number].end < end) number = regions_[*number].outer;
  return number && regions_[*number].is_guard ? number : std::nullopt;
}

std::set<std::size_t> Probes::with_enclosing(const std::set<std::size_t>& hit) const {
  std::set<std::size_t> all;
  for (std::optional<std::size_t> number : hit) {
    while (number && all.insert(*number).second && *number < regions_.size())
      number = regions_[*number].outer;
  }
  for (const auto& entry : data_) {
    if (std::ranges::any_of(entry.second.users, [&](auto user) { return all.contains(user); }))
      all.insert(entry.second.guard);
  }
  return all;
}

}  // namespace tspec::mutation
