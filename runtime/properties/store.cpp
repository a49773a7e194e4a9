#include "runtime/properties/store.hpp"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/secrets.hpp"
#include "base/state_folder.hpp"
#include "base/strings.hpp"
#include "runtime/properties/shrinker.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

std::string name_for(std::string_view text) { return fmt::format("{:016x}", mix(0, text)); }

}  // namespace

ExampleStore::ExampleStore(const std::string& root, std::string id)
    : state_folder_(state_folder(root)),
      folder_(state_folder_ + "/examples/" + name_for(id)),
      id_(std::move(id)) {}

ExampleStore::Contents ExampleStore::load() const {
  Contents contents;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, absent)) {
    if (entry.path().extension() != ".json") continue;
    try {
      const Json stored = Json::parse(read_file(entry.path(), kMaxFileBytes));
      if (stored.at("format") != kFormat) throw std::runtime_error("another format");
      const Json& choices = stored.at("choices");
      if (!std::all_of(choices.begin(), choices.end(), std::mem_fn(&Json::is_number_unsigned)))
        throw std::runtime_error("no choices");
      contents.examples.push_back(choices.get<std::vector<Choice>>());
    } catch (const std::exception&) {
      contents.unreadable.push_back(entry.path());
    }
  }
  std::ranges::sort(contents.examples, is_simpler);
  return contents;
}

void ExampleStore::save(const std::vector<Choice>& choices, std::string_view values) const {
  const Json stored = {
      {"format", kFormat}, {"id", without_secrets(id_)}, {"values", values}, {"choices", choices}};
  make_state_folder(state_folder_);
  replace_file(fmt::format("{}/{}.json", folder_, name_for(encode_choices(choices))),
               stored.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
}

Corpus::Corpus(const std::string& root, std::string_view id)
    : state_folder_(state_folder(root)), folder_(state_folder_ + "/corpus/" + name_for(id)) {}

std::vector<std::vector<Choice>> Corpus::read_new() {
  std::vector<std::vector<Choice>> found;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, absent)) {
    if (!known_.insert(entry.path().filename()).second) continue;
    if (auto choices = decode_choices(trim(read_or_empty(entry.path(), kMaxFileBytes))))
      found.push_back(std::move(*choices));
  }
  std::ranges::sort(found, is_simpler);
  return found;
}

void Corpus::add(const std::vector<Choice>& choices) try {
  const std::string word = encode_choices(choices);
  if (!known_.insert(name_for(word)).second) return;
  make_state_folder(state_folder_);
  create_file(folder_ + "/" + name_for(word), word + "\n", 0644);
} catch (const std::system_error&) {
  return;
}

void Corpus::remove(const std::vector<Choice>& choices) const {
  std::error_code stays;
  fs::remove(folder_ + "/" + name_for(encode_choices(choices)), stays);
}

// The format, then each choice in hexadecimal. Zeros at the end need not be written.
std::string encode_choices(const std::vector<Choice>& choices) {
  std::string text = fmt::format("v{}", kFormat);
  const auto last =
      std::find_if(choices.rbegin(), choices.rend(), [](Choice choice) { return choice != 0; });
  for (auto choice = choices.begin(); choice != last.base(); ++choice)
    text += fmt::format(".{:x}", *choice);
  return text;
}

std::optional<std::vector<Choice>> decode_choices(std::string_view text) {
  const auto parts = split(text, ".");
  if (parts[0] != encode_choices({})) return std::nullopt;
  std::vector<Choice> choices;
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const auto [end, error] = std::from_chars(part.begin(), part.end(), choices.emplace_back(), 16);
    if (error != std::errc{} || end != part.end()) return std::nullopt;
  }
  return choices;
}

}  // namespace tspec
