// Decides which environment variables hold a secret.
#include "base/secrets.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "base/strings.hpp"

namespace tspec {
namespace {

using Words = std::vector<std::string_view>;

// A word of the name ends in one of these, as in PGPASSWORD.
constexpr auto kSecretEndings = std::to_array<std::string_view>(
    {"TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "APIKEY", "WEBHOOK"});
constexpr auto kSecretWords =
    std::to_array<std::string_view>({"KEY", "PASS", "SSHPASS", "PW", "PWD", "PAT", "PIN", "AUTH",
                                     "AUTHORIZATION", "BEARER", "COOKIE", "CRED", "DSN", "JWT"});
// With one of these last, the variable only describes a secret: TOKEN_FILE, AUTH_MODE.
constexpr auto kDescriptions =
    std::to_array<std::string_view>({"FILE", "PATH", "DIR", "SOCK", "TYPE", "MODE", "METHOD",
                                     "NAME", "USER", "USERNAME", "HOST", "TTL", "LIMIT", "LENGTH"});
// These look random, but are public.
constexpr auto kIdentifiers =
    std::to_array<std::string_view>({"SHA", "SHA256", "COMMIT", "HASH", "DIGEST", "REF", "REV",
                                     "REVISION", "ID", "VERSION", "BRANCH", "TAG", "HOSTNAME"});
// Hiding these would garble reports, and protect nothing.
constexpr auto kCommonValues = std::to_array<std::string_view>(
    {"TRUE", "FALSE", "NONE", "NULL", "TEST", "ROOT", "ADMIN", "PASSWORD", "SECRET", "POSTGRES"});

bool is_listed(const auto& list, std::string_view word) {
  return std::ranges::find(list, word) != list.end();
}

bool is_digit(unsigned char c) { return std::isdigit(c) != 0; }
bool is_alphanumeric(unsigned char c) { return std::isalnum(c) != 0; }

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return result;
}

bool names_secret(const Words& words) {
  const auto is_secret = [](std::string_view word) {
    while (!word.empty() && is_digit(word.back())) word.remove_suffix(1);
    if (is_listed(kSecretWords, word)) return true;
    if (word.ends_with('S')) word.remove_suffix(1);
    return is_listed(kSecretWords, word) ||
           std::ranges::any_of(kSecretEndings, [&](auto ending) { return word.ends_with(ending); });
  };
  return !is_listed(kDescriptions, words.back()) && std::ranges::any_of(words, is_secret);
}

// One word with a long run of letters and digits, as generated tokens have.
bool looks_generated(std::string_view value) {
  constexpr std::ptrdiff_t kShortestRun = 20;
  const auto is_in_token = [](char c) { return is_alphanumeric(c) || contains("_-.+/=", {&c, 1}); };
  if (!std::ranges::all_of(value, is_in_token)) return false;
  for (const auto* start = value.begin(); start != value.end();) {
    const auto* const end = std::find_if_not(start, value.end(), is_alphanumeric);
    const std::ptrdiff_t digits = std::count_if(start, end, is_digit);
    if (end - start >= kShortestRun && digits > 0 && digits < end - start) return true;
    start = std::find_if(end, value.end(), is_alphanumeric);
  }
  return false;
}

// Base64 can start with a slash too, so the first folder must exist.
bool is_path(std::string_view value) {
  return value.starts_with('/') && !value.starts_with("//") &&
         access(std::string(value.substr(0, value.find('/', 1))).c_str(), F_OK) == 0;
}

std::string_view password_of_url(std::string_view value) {
  const std::size_t scheme_end = value.find("://");
  if (scheme_end == std::string_view::npos) return {};
  std::string_view authority = value.substr(scheme_end + 3);
  authority = authority.substr(0, authority.find_first_of("/ \n"));
  const std::size_t at = authority.rfind('@');
  if (at == std::string_view::npos) return {};
  const std::string_view user = authority.substr(0, at);
  if (const std::size_t colon = user.find(':'); colon != std::string_view::npos)
    return user.substr(colon + 1);
  return looks_generated(user) ? user : "";
}

bool is_worth_hiding(std::string_view value, const Words& name) {
  constexpr std::size_t kShortestText = 4;
  constexpr std::size_t kShortestNumber = 6;
  const std::string word = upper(value);
  return value.size() >= (std::ranges::all_of(value, is_digit) ? kShortestNumber : kShortestText) &&
         !is_listed(kCommonValues, word) && !is_listed(name, word) && !is_path(value);
}

}  // namespace

std::string_view secret_in_variable(std::string_view name, std::string_view value) {
  const std::string upper_name = replace_all(upper(name), "-", "_");
  const Words words = split(upper_name, "_");
  value = trim(value);
  const bool is_all_secret =
      names_secret(words) || (!is_listed(kIdentifiers, words.back()) && looks_generated(value));
  const std::string_view secret = is_all_secret ? value : password_of_url(value);
  return is_worth_hiding(secret, words) ? secret : "";
}

}  // namespace tspec
