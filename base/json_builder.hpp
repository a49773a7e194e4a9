// Builds a document from the events of nlohmann's parser. A subclass says how to keep numbers
// without rounding, and how to refuse input.
#pragma once

#include <nlohmann/json.hpp>

namespace tspec {

class JsonBuilder {
 public:
  using Json = nlohmann::json;

  explicit JsonBuilder(Json& root) : slot_(&root) {}
  virtual ~JsonBuilder() = default;

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool end_object() { return end_array(); }

  bool end_array() {
    open_.pop_back();
    return true;
  }

  // Keeping either value of a repeated key would hide the other from every check.
  bool key(std::string& name) {
    const auto [member, is_new] = open_.back()->get_ref<Json::object_t&>().try_emplace(name);
    if (!is_new) refuse_repeated(name);
    slot_ = &member->second;
    return true;
  }

 protected:
  bool add(Json value) {
    if (!open_.empty() && open_.back()->is_array()) slot_ = &open_.back()->emplace_back();
    *slot_ = std::move(value);
    return true;
  }

 private:
  virtual void refuse_repeated(const std::string& key) = 0;
  virtual void check_depth(int depth) = 0;

  bool open(Json container) {
    add(std::move(container));
    open_.push_back(slot_);
    check_depth(static_cast<int>(open_.size()));
    return true;
  }

  Json* slot_;  // where the next value goes, unless an array is open
  std::vector<Json*> open_;
};

}  // namespace tspec
