// The files that are open in the editor, and the disk as it would be if they were saved.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "compiler/check.hpp"
#include "editors/server/analysis.hpp"
#include "editors/server/server.hpp"

namespace tspec::lsp {

struct Document {
  std::string uri;  // as the editor spells it
  std::filesystem::path path;
  std::filesystem::path identity;
  bool is_file = true;  // else `path` is made up
  std::string text;
  std::int64_t version = 0;

  std::unique_ptr<Analysis> analysis;      // null while it is out of date
  std::set<std::filesystem::path> inputs;  // the files that the analysis looked for
};

class Overlay : public Disk {
 public:
  explicit Overlay(const Disk& real) : real_(real) {}

  // Makes read() return `text` for this document. The text must outlive the overlay.
  void cover(const Document& document, std::string_view text) { texts_[document.identity] = text; }
  const std::set<std::filesystem::path>& asked_for() const { return asked_for_; }

  std::string read(const std::filesystem::path& path) const override;
  bool has_file(const std::filesystem::path& path) const override;
  std::filesystem::path identity(const std::filesystem::path& path) const override;

 private:
  const Disk& real_;
  std::map<std::filesystem::path, std::string_view> texts_;
  mutable std::set<std::filesystem::path> asked_for_;
};

class Documents {
 public:
  explicit Documents(const Host& host) : host_(host) {}

  // The editor's workspace folders, used as the working directory where there is no project.
  std::set<std::filesystem::path> folders;

  // Each invalidates the analyses that it may affect.
  void set_text(const std::string& uri, std::string text, std::int64_t version);
  void close(const std::string& uri);
  void disk_changed();

  // Null if it is not open.
  Document* find(const std::string& uri);
  const Document* find_file(const std::filesystem::path& path) const;
  std::vector<Document*> out_of_date();

  const Analysis& analyse(Document& document);
  Overlay overlay() const;
  // As for `tspec check FILE`.
  CheckRequest request_for(const Document& document);

 private:
  Document make(const std::string& uri);
  void changed(Document& document);
  std::filesystem::path working_folder(const Document& document) const;
  std::vector<std::filesystem::path> suites_of(const std::filesystem::path& project_file);

  const Host& host_;
  std::map<std::string, Document> open_;
  std::map<std::filesystem::path, std::vector<std::filesystem::path>> suites_;  // by project
  int unnamed_count_ = 0;
};

}  // namespace tspec::lsp
