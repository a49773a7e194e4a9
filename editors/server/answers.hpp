// Handles Language Server Protocol (LSP) requests about one open document.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "editors/server/documents.hpp"
#include "editors/server/positions.hpp"

namespace tspec::lsp {

using Json = nlohmann::json;

// The capabilities that the editor declared.
struct Client {
  Encoding encoding = Encoding::Utf16;
  bool markdown_in_hover = false;
  bool nested_outline = false;
};

// Those with parameters throw Json::exception if they are malformed.
class Answers {
 public:
  Answers(Documents& documents, Document& document, const Client& client);

  Json diagnostics();
  Json completion(const Json& parameters);
  Json hover(const Json& parameters);
  Json definition(const Json& parameters);
  Json document_symbols(const Json& parameters);
  Json formatting(const Json& parameters);
  Json code_actions(const Json& parameters);
  Json code_lenses(const Json& parameters);

 private:
  Documents& documents_;
  Document& document_;
  const Client& client_;
  Positions positions_;
};

Point read_point(const Json& position);

}  // namespace tspec::lsp
