#include "base/secrets.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <utf8.h>

#include <algorithm>
#include <bitset>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "base/encoding.hpp"
#include "base/strings.hpp"

namespace tspec {
namespace {

// Any part of a secret that is this long gives too much away.
constexpr std::size_t kPartBytes = 12;
// Shorter ones turn up in any text.
constexpr std::size_t kShortestPiece = 4;
// Indentation and rows of dashes are no one's secret.
constexpr std::size_t kFewestDistinctBytes = 5;
// A shell writes a quote as '\''.
constexpr std::size_t kLongestEscape = 4;

// Shells, JSON and regexes add these, so both sides are compared without them.
bool is_quoting(char c) { return c == '\\' || c == '\'' || c == '"'; }

// The offset of the first byte from `at` on that is no quoting, colour code or folding of a line.
std::size_t next_bare(std::string_view text, std::size_t at) {
  for (bool is_folded = false; at < text.size(); ++at) {
    if (text[at] == '\x1b' && text.substr(at + 1).starts_with('[')) {
      at = std::min(text.find_first_not_of("0123456789;:", at + 2), text.size() - 1);
      continue;
    }
    is_folded |= text[at] == '\n' || text[at] == '\r';
    if (!is_quoting(text[at]) && !(is_folded && contains(" \t\r\n", text.substr(at, 1)))) break;
  }
  return at;
}

std::string unquoted(std::string_view text) {
  std::string bare;
  bare.reserve(text.size());
  for (std::size_t at = 0; (at = next_bare(text, at)) < text.size(); ++at) bare += text[at];
  return bare;
}

// As Python writes it by default.
std::string in_ascii_json(const std::string& text) {
  if (!is_utf8_text(text)) return text;
  std::string json;
  for (const char16_t unit : utf8::utf8to16(text))
    json +=
        unit < 0x80 ? std::string(1, static_cast<char>(unit)) : fmt::format("\\u{:04x}", int{unit});
  return json;
}

// The length of their longest common subsequence.
std::size_t bytes_in_common(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  for (const char byte : a) {
    std::size_t diagonal = 0;
    for (std::size_t i = 1; i <= b.size(); ++i)
      diagonal =
          std::exchange(row[i], byte == b[i - 1] ? diagonal + 1 : std::max(row[i], row[i - 1]));
  }
  return row.back();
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
      for (const std::string& spelling :
           std::set{secret, in_ascii_json(secret), percent_decoded(secret)}) {
        if (std::string bare = unquoted(spelling); bare.size() > 2) values_.emplace(name, bare);
        longest_ = std::max(longest_, spelling.size());
      }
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
  std::multimap<std::string, std::string> values_;                // by variable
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
  std::size_t at = next_bare(text, 0);
  std::size_t bare_at = 0;
  const auto offset_in_text = [&](std::size_t bare_offset) {
    for (; bare_at < bare_offset; ++bare_at) at = next_bare(text, at + 1);
    return at;
  };
  for (SecretPlace& place : places) {
    place.begin = offset_in_text(place.begin);
    place.end = offset_in_text(place.end - 1) + 1;
  }
  // The end of a line and the start of the next may well spell `testpass`.
  std::erase_if(places, [&](const SecretPlace& place) {
    const std::string_view found = text.substr(place.begin, place.end - place.begin);
    if (!contains(found, "\n")) return false;
    const std::string bare = unquoted(found);
    return bare.size() < kPartBytes &&
           std::ranges::all_of(bare, [](char c) { return c >= 'a' && c <= 'z'; });
  });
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

void SecretPieces::add_ends(std::string_view text) {
  for (const SecretPlace& place : find_secrets(text)) {
    const std::string_view value = text.substr(place.begin, place.end - place.begin);
    for (std::size_t size = kShortestPiece; size < std::min(value.size(), kPartBytes); ++size) {
      variables_.emplace(value.substr(0, size), place.variable);
      variables_.emplace(value.substr(value.size() - size), place.variable);
    }
  }
}

void SecretPieces::add_lines(std::string_view text) {
  for (const SecretPlace& place : find_secrets(text)) {
    const std::string_view secret = text.substr(place.begin, place.end - place.begin);
    if (contains(secret, "\n")) add(secret, place.variable);
  }
}

void SecretPieces::add(std::string_view lines, std::string_view variable) {
  for (const std::string_view line : split(lines, "\n")) {
    if (trim(line).size() >= kShortestPiece) variables_.emplace(trim(line), variable);
  }
}

void SecretPieces::add_remains(std::string_view text,
                               const std::function<std::string(std::string)>& change) {
  std::map<std::string, std::string_view> found;
  for (const SecretPlace& place : find_secrets(text))
    found.emplace(text.substr(place.begin, place.end - place.begin), place.variable);
  for (const auto& [secret, variable] : found) {
    const std::string remains = change(secret);
    if (remains != secret && 2 * bytes_in_common(secret, remains) > secret.size())
      add(remains, variable);
  }
}

std::string_view SecretPieces::hide_in(std::string& text) const {
  std::string_view hidden;
  for (const auto& [piece, variable] : variables_) {
    for (std::size_t at = 0; (at = text.find(piece, at)) != std::string::npos; ++at) {
      const auto whole = secret_across(text, at + 1);
      if (whole && !contains(text.substr(whole->begin, whole->end - whole->begin), "\n")) continue;
      const SecretPlace place = whole.value_or(SecretPlace{at, at + piece.size(), variable});
      text.replace(place.begin, place.end - place.begin, mark_of(hidden = variable));
      at = place.begin + mark_of(variable).size() - 1;
    }
  }
  return hidden;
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
