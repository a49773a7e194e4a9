#include "base/secrets.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <bitset>
#include <map>
#include <tuple>
#include <unordered_map>

#include "base/strings.hpp"

namespace tspec {
namespace {

// Any part of a secret that is this long gives too much away.
constexpr std::size_t kPartBytes = 12;
// Indentation and rows of dashes are no one's secret.
constexpr std::size_t kFewestDistinctBytes = 5;
// A shell writes a quote as '\''.
constexpr std::size_t kLongestEscape = 4;

// Shells, JSON and regexes add these, so both sides are compared without them.
bool is_quoting(char c) { return c == '\\' || c == '\'' || c == '"'; }

std::string unquoted(std::string_view text) {
  std::string bare(text);
  std::erase_if(bare, is_quoting);
  return bare;
}

std::size_t distinct_bytes(std::string_view text) {
  std::bitset<256> seen;
  for (const unsigned char byte : text) seen.set(byte);
  return seen.count();
}

std::size_t first_pair(std::string_view text) {
  return static_cast<unsigned char>(text[0]) * 256U + static_cast<unsigned char>(text[1]);
}

std::string mark_of(std::string_view variable) { return fmt::format("<secret:{}>", variable); }

// By variable.
std::map<std::string, std::string> secrets_of_environment() {
  std::map<std::string, std::string> found;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const std::size_t equals = variable.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string_view name = variable.substr(0, equals);
    const std::string_view secret = secret_in_variable(name, variable.substr(equals + 1));
    if (!secret.empty()) found.emplace(name, secret);
  }
  return found;
}

class Secrets {
 public:
  Secrets() {
    for (const auto& [name, secret] : secrets_of_environment()) {
      if (std::string bare = unquoted(secret); bare.size() > 2) values_.emplace(name, bare);
      longest_ = std::max(longest_, secret.size());
    }
    for (const auto& [name, value] : values_) {
      for (std::size_t at = 0; at + kPartBytes <= value.size(); ++at) {
        const std::string_view part = std::string_view(value).substr(at, kPartBytes);
        if (distinct_bytes(part) < kFewestDistinctBytes) continue;
        parts_.emplace(part, name);
        part_starts_.set(first_pair(part));
      }
    }
  }

  bool empty() const { return values_.empty(); }
  // The most bytes that one secret takes in a text.
  std::size_t reach() const { return longest_ * kLongestEscape; }

  // `bare` has no quoting. The places are unordered, and may overlap.
  std::vector<SecretPlace> places_in(std::string_view bare) const {
    std::vector<SecretPlace> places;
    for (const auto& [name, value] : values_) {
      for (auto at = bare.find(value); at != bare.npos; at = bare.find(value, at + value.size()))
        places.push_back({at, at + value.size(), name});
    }
    for (std::size_t at = 0; at + kPartBytes <= bare.size(); ++at) {
      const std::string_view part = bare.substr(at, kPartBytes);
      if (!part_starts_[first_pair(part)]) continue;
      if (const auto found = parts_.find(part); found != parts_.end())
        places.push_back({at, at + kPartBytes, found->second});
    }
    return places;
  }

 private:
  std::map<std::string, std::string> values_;                     // by variable
  std::unordered_map<std::string_view, std::string_view> parts_;  // each with its variable
  std::bitset<65536> part_starts_;                                // saves most look-ups
  std::size_t longest_ = 0;
};

// Workers inherit the environment, so every process of a run finds the same secrets.
const Secrets& secrets() {
  static const Secrets all;
  return all;
}

std::vector<SecretPlace> merged(std::vector<SecretPlace> places) {
  // The longest first, so that it gives its name to the parts within it.
  std::ranges::sort(places, [](const SecretPlace& a, const SecretPlace& b) {
    return std::tie(a.begin, b.end, a.variable) < std::tie(b.begin, a.end, b.variable);
  });
  std::vector<SecretPlace> apart;
  for (const SecretPlace& place : places) {
    if (apart.empty() || apart.back().end <= place.begin) apart.push_back(place);
    apart.back().end = std::max(apart.back().end, place.end);
  }
  return apart;
}

}  // namespace

std::vector<SecretPlace> find_secrets(std::string_view text) {
  if (secrets().empty()) return {};
  std::vector<SecretPlace> places = merged(secrets().places_in(unquoted(text)));
  std::size_t at = 0;
  std::size_t bare_at = 0;
  const auto offset_in_text = [&](std::size_t bare_offset) {
    for (; is_quoting(text[at]) || bare_at < bare_offset; ++at)
      bare_at += is_quoting(text[at]) ? 0 : 1;
    return at;
  };
  for (SecretPlace& place : places) {
    place.begin = offset_in_text(place.begin);
    place.end = offset_in_text(place.end - 1) + 1;
  }
  return places;
}

std::string without_secrets(std::string_view text) {
  std::string hidden;
  std::size_t done = 0;
  for (const SecretPlace& place : find_secrets(text)) {
    hidden.append(text.substr(done, place.begin - done)).append(mark_of(place.variable));
    done = place.end;
  }
  return hidden.append(text.substr(done));
}

std::string with_secrets(std::string text) {
  for (const auto& [name, secret] : secrets_of_environment())
    text = replace_all(text, mark_of(name), secret);
  return text;
}

std::optional<SecretPlace> secret_across(std::string_view text, std::size_t offset) {
  const std::size_t reach = secrets().reach();
  const std::size_t start = offset - std::min(offset, reach);
  for (const SecretPlace& place : find_secrets(text.substr(start, offset - start + reach))) {
    if (start + place.begin < offset && offset < start + place.end)
      return SecretPlace{start + place.begin, start + place.end, place.variable};
  }
  return std::nullopt;
}

}  // namespace tspec
