// Reads untrusted JSON, with errors that name the line and the field.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tspec::alloc {

// Invalid file contents. The caller adds the file's name to the message.
class BadData : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A BadData whose message starts with the number of the line that holds byte `offset`.
BadData at_line(std::string_view text, std::size_t offset, std::string_view message);

// A view of a value, or of one that is missing or null. Asking for the wrong type throws BadData.
class Json {
 public:
  Json(const nlohmann::json* value, std::string name);

  explicit operator bool() const { return value_ != nullptr; }
  bool is_array() const;
  bool is_object() const;
  bool is_number() const;
  bool is_text() const;
  bool is_true() const;

  // "ci.job.name" is either one key with dots in it, or a path through nested objects.
  Json operator[](std::string_view path) const;
  std::vector<Json> items() const;
  // Sorted by key. Each member's name() is its key.
  std::vector<Json> members() const;
  const std::string& name() const { return name_; }

  // Also accepts an integer, because ids come as either.
  std::string text() const;
  std::string text_or(std::string_view missing) const;
  double number() const;
  // From 0 to kMostSeconds, after division by `per_second`.
  double seconds(double per_second = 1) const;

  std::string dump() const;
  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  const nlohmann::json* value_;
  std::string name_;
};

// The text holds any number of documents, such as one on each line. Adds the line to any BadData.
void for_each_document(std::string_view text, const std::function<void(const Json&)>& visit);

// Calls `visit` for the one document of a file that tspec wrote, such as a "tspec-model".
void read_stored(std::string_view text, std::string_view kind,
                 const std::function<void(const Json&)>& visit);

// Refuses a "format" other than the one that this tspec writes, which is 1.
void require_format(const Json& document);

// The opening text of such a file: its header, up to the first field specific to `kind`.
std::string stored_head(std::string_view kind);

// In double quotes, so that both JSON and YAML read the same text. Refuses what is not UTF-8.
std::string json_text(std::string_view text);

bool is_utf8(std::string_view text);

}  // namespace tspec::alloc
