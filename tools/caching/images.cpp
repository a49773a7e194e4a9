// Container images, pinned to their digests with skopeo.
#include "tools/caching/inputs.hpp"

#include <arpa/inet.h>

#include <stdexcept>
#include <thread>

#include "base/digest.hpp"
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

// Older versions of skopeo retry a broken connection, but not a server's error.
std::string ask_skopeo(const std::vector<std::string>& line) {
  for (int retries = 0;; ++retries) {
    try {
      return ask_helper(line, ".", std::chrono::seconds(70));
    } catch (const std::runtime_error& error) {
      if (retries == 2 || !contains(error.what(), "HTTP status: 5")) throw;
      std::this_thread::sleep_for(std::chrono::seconds(1 + retries));
    }
  }
}

}  // namespace

std::string pin_image(std::string_view reference) {
  if (reference.starts_with(kTransport)) reference.remove_prefix(kTransport.size());
  if (contains(reference, "@sha256:")) return std::string(reference);
  // Without --raw, skopeo looks for an image of this machine's architecture.
  std::vector<std::string> line = {"skopeo", "--command-timeout=60s", "inspect", "--raw",
                                   "--retry-times=2"};
  if (is_on_loopback(reference)) line.emplace_back("--tls-verify=false");
  line.push_back(std::string(kTransport).append(reference));
  const std::string manifest = ask_skopeo(line);
  if (!trim(manifest).starts_with('{')) throw std::runtime_error("skopeo gave no manifest");
  return std::string(without_tag(reference)) + "@sha256:" + sha256_of(manifest);
}

}  // namespace tspec
