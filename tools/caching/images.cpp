// Container images, pinned to their digests with skopeo.
#include "tools/caching/inputs.hpp"

#include <arpa/inet.h>

#include <stdexcept>

#include "base/strings.hpp"
#include "runtime/process/helper.hpp"

namespace tspec {
namespace {

constexpr std::string_view kTransport = "docker://";

// As for Docker, a registry on this machine needs no certificate.
bool is_on_loopback(std::string_view reference) {
  if (!contains(reference, "/")) return false;
  const std::string host(reference.substr(0, reference.find_first_of(":/")));
  in_addr address{};
  return host == "localhost" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

std::string_view without_tag(std::string_view reference) {
  const std::size_t last = reference.find_last_of(":/");
  return last != std::string_view::npos && reference[last] == ':' ? reference.substr(0, last)
                                                                  : reference;
}

}  // namespace

std::string pin_image(std::string_view reference) {
  if (reference.starts_with(kTransport)) reference.remove_prefix(kTransport.size());
  if (contains(reference, "@sha256:")) return std::string(reference);
  std::vector<std::string> line = {"skopeo", "--command-timeout=60s", "inspect", "--no-tags",
                                   "--format={{.Digest}}"};
  if (is_on_loopback(reference)) line.emplace_back("--tls-verify=false");
  line.push_back(std::string(kTransport).append(reference));
  const std::string answer = ask_helper(std::move(line), ".", std::chrono::seconds(70));
  const std::string_view digest = trim(answer);
  if (!digest.starts_with("sha") || !contains(digest, ":"))
    throw std::runtime_error("skopeo gave no digest");
  return std::string(without_tag(reference)).append("@").append(digest);
}

}  // namespace tspec
