#include "tools/queue/address.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "base/encoding.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "runtime/plan/quantity.hpp"

namespace tspec::queue {
namespace {

constexpr int kDefaultPort = 6379;
constexpr int kHighestPort = 65535;

// What stands between the scheme and the last @, since passwords often hold an unescaped one.
std::string_view login_in(std::string_view url) {
  const std::size_t at = url.rfind('@');
  if (at == std::string_view::npos) return url.substr(0, 0);
  url = url.substr(0, at);
  return contains(url, "://") ? url.substr(url.find("://") + 3) : url;
}

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

bool is_host(std::string_view host, bool is_in_brackets) {
  return !host.empty() && std::ranges::all_of(host, [&](char c) {
    return is_name_letter(c) || contains(is_in_brackets ? ".:%" : ".-", {&c, 1});
  });
}

}  // namespace

std::string RedisAddress::describe() const {
  return contains(host, ":") ? fmt::format("Redis at [{}]:{}", host, port)
                             : fmt::format("Redis at {}:{}", host, port);
}

// As for redis-cli, a login without a colon is a password.
std::string_view password_in(std::string_view url) {
  const std::string_view login = login_in(url);
  return login.substr(login.find(':') + 1);
}

RedisAddress read_address(std::string_view url) {
  const auto require = [](bool holds) {
    if (holds) return;
    throw std::invalid_argument(
        "--queue takes redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS");
  };
  url = trim(url);
  RedisAddress address{.port = kDefaultPort, .uses_tls = url.starts_with("rediss://")};
  require(address.uses_tls || url.starts_with("redis://"));
  const std::string_view login = login_in(url);
  if (contains(login, ":")) address.user = percent_decoded(login.substr(0, login.find(':')));
  address.password = percent_decoded(password_in(url));
  if (address.password.empty()) address.password = own_variable(kPasswordVariable);

  const auto parts =
      split(url.substr(contains(url, "@") ? url.rfind('@') + 1 : url.find('/') + 2), "/");
  if (parts.size() > 1) address.database = parts[1];
  require(parts.size() <= 2 && (address.database.empty() || is_number(address.database)));
  std::string_view host = parts[0];
  if (const std::size_t colon = host.rfind(':'); colon != host.npos && !host.ends_with(']')) {
    const std::int64_t port = parse_int(host.substr(colon + 1)).value_or(0);
    require(port > 0 && port <= kHighestPort);
    address.port = static_cast<int>(port);
    host = host.substr(0, colon);
  }
  const bool is_in_brackets = host.starts_with('[') && host.ends_with(']');
  address.host = is_in_brackets ? host.substr(1, host.size() - 2) : host;
  require(is_host(address.host, is_in_brackets));
  return address;
}

}  // namespace tspec::queue
