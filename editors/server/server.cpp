// JSON-RPC, the life cycle of a session, and keeping up with the editor's documents.
#include "editors/server/server.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "editors/server/answers.hpp"
#include "editors/server/positions.hpp"
#include "editors/server/transport.hpp"

namespace tspec::lsp {
namespace {

enum class ErrorCode {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
};

struct RequestError : std::runtime_error {
  RequestError(ErrorCode kind, const std::string& message)
      : std::runtime_error(message), code(kind) {}

  ErrorCode code;
};

// Null where a part is missing. It never copies: a copy of deeply nested JSON overflows the stack.
const Json& lookup(const Json& object, std::initializer_list<const char*> path) {
  static const Json missing;
  const Json* value = &object;
  for (const char* name : path) value = value->contains(name) ? &value->at(name) : &missing;
  return *value;
}

std::string uri_in(const Json& parameters) {
  return parameters.at("textDocument").at("uri").get<std::string>();
}

constexpr std::string_view kCapabilities = R"({
  "textDocumentSync": {"openClose": true, "change": 1, "save": true},
  "completionProvider": {"triggerCharacters": ["{", ".", "@"]},
  "hoverProvider": true,
  "definitionProvider": true,
  "documentSymbolProvider": true,
  "documentFormattingProvider": true,
  "codeActionProvider": true,
  "codeLensProvider": {"resolveProvider": false},
  "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}}
})";

constexpr std::string_view kWatchRequest = R"({
  "id": "watch", "method": "client/registerCapability",
  "params": {"registrations": [{"id": "suites", "method": "workspace/didChangeWatchedFiles",
                                "registerOptions": {"watchers": [{"globPattern": "**/*.tspec"}]}}]}
})";

class Server {
 public:
  explicit Server(const Host& host) : host_(host), documents_(host) {}

  int run(int input) {
    MessageReader reader(input);
    while (!exit_code_) {
      const std::optional<std::string> body = reader.next();
      if (body) receive(Json::parse(*body, nullptr, false));
      // Of keystrokes that have piled up, only the last is worth a check.
      if (!body || !reader.has_more()) publish_diagnostics();
      if (!body) break;
    }
    return exit_code_.value_or(0);
  }

 private:
  enum class State { New, Running, ShutDown };

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    // A file on the disk, or its name, need not be UTF-8.
    if (!host_.write(with_header(message.dump(-1, ' ', false, Json::error_handler_t::replace))))
      exit_code_ = 1;
  }

  void send_error(const Json& id, ErrorCode code, std::string_view message) {
    send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
  }

  // For what has gone wrong where no request can be answered with it.
  void log(std::string_view message) {
    send({{"method", "window/logMessage"}, {"params", {{"type", 1}, {"message", message}}}});
  }

  void receive(const Json& message) {
    const Json& id = lookup(message, {"id"});
    const Json& method = lookup(message, {"method"});
    const Json& parameters = lookup(message, {"params"});
    const bool has_id = id.is_string() || id.is_number();
    if (message.is_discarded()) {
      send_error(nullptr, ErrorCode::ParseError, "expected a Content-Length and that much JSON");
    } else if (method.is_string() && has_id) {
      request(id, method.get<std::string>(), parameters);
    } else if (method.is_string() && id.is_null()) {
      try {
        notification(method.get<std::string>(), parameters);
      } catch (const std::exception& error) {
        log(method.get<std::string>() + ": " + error.what());
      }
    } else if (!message.contains("result") && !message.contains("error")) {
      send_error(has_id ? id : Json(), ErrorCode::InvalidRequest, "this is no request");
    }
  }

  void request(const Json& id, const std::string& method, const Json& parameters) {
    publish_diagnostics();
    try {
      send({{"id", id}, {"result", answer(method, parameters)}});
    } catch (const RequestError& error) {
      send_error(id, error.code, error.what());
    } catch (const Json::exception& error) {
      send_error(id, ErrorCode::InvalidParams, error.what());
    } catch (const std::exception& error) {
      send_error(id, ErrorCode::InternalError, error.what());
    }
  }

  Json answer(const std::string& method, const Json& parameters) {
    static const std::map<std::string_view, Json (Answers::*)(const Json&)> methods = {
        {"textDocument/codeAction", &Answers::code_actions},
        {"textDocument/codeLens", &Answers::code_lenses},
        {"textDocument/completion", &Answers::completion},
        {"textDocument/definition", &Answers::definition},
        {"textDocument/documentSymbol", &Answers::document_symbols},
        {"textDocument/formatting", &Answers::formatting},
        {"textDocument/hover", &Answers::hover},
    };
    if (state_ == State::New) {
      if (method == "initialize") return initialize(parameters);
      throw RequestError(ErrorCode::ServerNotInitialized, "send `initialize` first");
    }
    if (state_ == State::ShutDown || method == "initialize")
      throw RequestError(ErrorCode::InvalidRequest, "it is too late for " + method);
    if (method == "shutdown") {
      state_ = State::ShutDown;
      return nullptr;
    }
    const auto found = methods.find(method);
    if (found == methods.end())
      throw RequestError(ErrorCode::MethodNotFound, "there is no method " + method);
    Document* document = documents_.find(uri_in(parameters));
    if (!document) return nullptr;
    return (Answers(documents_, *document, client_).*found->second)(parameters);
  }

  Json initialize(const Json& parameters) {
    static const std::map<std::string, Encoding> encodings = {
        {"utf-8", Encoding::Utf8}, {"utf-16", Encoding::Utf16}, {"utf-32", Encoding::Utf32}};
    Json capabilities = Json::parse(kCapabilities);
    const Json& offered = lookup(parameters, {"capabilities"});
    for (const Json& name : lookup(offered, {"general", "positionEncodings"})) {
      if (!name.is_string() || !encodings.contains(name)) continue;
      client_.encoding = encodings.at(name);
      capabilities["positionEncoding"] = name;
      break;
    }
    for (const Json& format : lookup(offered, {"textDocument", "hover", "contentFormat"}))
      client_.markdown_in_hover |= format == "markdown";
    client_.nested_outline = lookup(offered, {"textDocument", "documentSymbol",
                                              "hierarchicalDocumentSymbolSupport"}) == true;
    can_watch_ =
        lookup(offered, {"workspace", "didChangeWatchedFiles", "dynamicRegistration"}) == true;

    for (const Json& folder : lookup(parameters, {"workspaceFolders"}))
      set_folder(lookup(folder, {"uri"}), true);
    if (documents_.folders.empty()) set_folder(lookup(parameters, {"rootUri"}), true);
    state_ = State::Running;
    return {{"capabilities", std::move(capabilities)},
            {"serverInfo", {{"name", "tspec"}, {"version", host_.version}}}};
  }

  void set_folder(const Json& uri, bool is_open) {
    const auto path = uri.is_string() ? path_of(uri.get<std::string>()) : std::nullopt;
    if (path && is_open) documents_.folders.insert(*path);
    if (path && !is_open) documents_.folders.erase(*path);
  }

  void notification(const std::string& method, const Json& parameters) {
    if (method == "exit") exit_code_ = state_ == State::ShutDown ? 0 : 1;
    if (state_ != State::Running) return;
    if (method == "initialized" && can_watch_) {
      send(Json::parse(kWatchRequest));
    } else if (method == "textDocument/didOpen") {
      set_text(parameters, parameters.at("textDocument").at("text").get<std::string>());
    } else if (method == "textDocument/didChange") {
      change_text(parameters);
    } else if (method == "textDocument/didClose") {
      documents_.close(uri_in(parameters));
      publish({{"uri", uri_in(parameters)}, {"diagnostics", Json::array()}});
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      documents_.disk_changed();
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      for (const char* change : {"removed", "added"}) {
        for (const Json& folder : lookup(parameters, {"event", change}))
          set_folder(lookup(folder, {"uri"}), change == std::string_view("added"));
      }
      documents_.disk_changed();
    }
  }

  void set_text(const Json& parameters, std::string text) {
    const Json& version = lookup(parameters, {"textDocument", "version"});
    documents_.set_text(uri_in(parameters), std::move(text),
                        version.is_number_integer() ? version.get<std::int64_t>() : 0);
  }

  // The server asks for whole texts, with which one lost message does no lasting harm.
  void change_text(const Json& parameters) {
    const Document* document = documents_.find(uri_in(parameters));
    if (!document) return;
    std::string text = document->text;
    for (const Json& change : parameters.at("contentChanges")) {
      std::size_t begin = 0;
      std::size_t end = text.size();
      if (const Json& range = lookup(change, {"range"}); !range.is_null()) {
        const Positions positions(text, client_.encoding);
        begin = positions.offset(read_point(range.at("start")));
        end = std::max(begin, positions.offset(read_point(range.at("end"))));
      }
      text.replace(begin, end - begin, change.at("text").get_ref<const std::string&>());
    }
    set_text(parameters, std::move(text));
  }

  void publish(Json parameters) {
    send({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(parameters)}});
  }

  void publish_diagnostics() {
    for (Document* document : documents_.out_of_date()) {
      try {
        publish({{"uri", document->uri},
                 {"version", document->version},
                 {"diagnostics", Answers(documents_, *document, client_).diagnostics()}});
      } catch (const std::exception& error) {
        log("cannot check " + document->uri + ": " + error.what());
      }
    }
  }

  const Host& host_;
  Documents documents_;
  Client client_;
  bool can_watch_ = false;
  State state_ = State::New;
  std::optional<int> exit_code_;
};

}  // namespace

int serve(int input, const Host& host) { return Server(host).run(input); }

}  // namespace tspec::lsp
