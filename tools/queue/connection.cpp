// Debian 12's hiredis has no TLS. So it connects, writes commands and parses replies, and the bytes
// pass through an OpenSSL BIO.
#include "tools/queue/connection.hpp"

#include <hiredis/hiredis.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <array>
#include <cstring>
#include <span>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec::queue {
namespace {

template <auto Free>
struct Deleter {
  void operator()(auto* handle) const { Free(handle); }
};

template <typename Type, auto Free>
using Owned = std::unique_ptr<Type, Deleter<Free>>;

std::string text_of(const redisReply& reply) {
  return reply.str ? std::string(reply.str, reply.len) : "";
}

ConnectionLost broken_connection() {
  if (errno == EAGAIN) return ConnectionLost("it does not answer");
  if (errno != 0) return ConnectionLost(std::strerror(errno));
  const char* reason = ERR_reason_error_string(ERR_get_error());
  return ConnectionLost(reason ? reason : "it closed the connection");
}

[[noreturn]] void refuse(const std::string& command, const std::string& error) {
  const std::string_view kind = split(error, " ")[0];
  if (is_among(kind, {"BUSY", "LOADING", "NOSCRIPT", "TRYAGAIN", "MASTERDOWN"}) ||
      contains(error, "max number of clients"))
    throw ConnectionLost(visible_line(error));
  // The error may quote the password.
  if (command == "AUTH") throw QueueError("it does not accept this user and password");
  if (kind == "NOAUTH" || contains(error, "unauthenticated"))
    throw QueueError(std::string("it needs a password; set ") + kPasswordVariable);
  if (contains(error, "OOM command")) throw QueueError("it is full; raise its maxmemory");
  throw QueueError("it answered: " + visible_line(error));
}

}  // namespace

struct Connection::Handles {
  Owned<redisContext, redisFree> redis;
  Owned<BIO, BIO_free_all> stream;

  ~Handles() {
    // Workers are forks, and would keep it open.
    if (stream) shutdown(redis->fd, SHUT_RDWR);
  }
};

Connection::Connection(const RedisAddress& address, std::chrono::milliseconds timeout)
    : handles_(std::make_unique<Handles>()) {
  const timeval limit{timeout.count() / 1000, timeout.count() % 1000 * 1000};
  auto& [redis, stream] = *handles_;
  redis.reset(redisConnectWithTimeout(address.host.c_str(), address.port, limit));
  if (!redis) throw std::bad_alloc();
  if (redis->err != 0 || redisSetTimeout(redis.get(), limit) != REDIS_OK)
    throw ConnectionLost(redis->errstr);
  stream.reset(BIO_new_socket(redis->fd, BIO_NOCLOSE));
  if (address.uses_tls) start_tls(address.host);
  if (!address.password.empty()) {
    call(address.user.empty() ? RedisCommand{"AUTH", address.password}
                              : RedisCommand{"AUTH", address.user, address.password});
  }
  if (!address.database.empty()) call({"SELECT", address.database});
}

Connection::~Connection() = default;

void Connection::start_tls(const std::string& host) {
  const Owned<SSL_CTX, SSL_CTX_free> context(SSL_CTX_new(TLS_client_method()));
  if (!context) throw QueueError("OpenSSL cannot start; is its configuration valid?");
  SSL_CTX_set_default_verify_paths(context.get());
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  auto& stream = handles_->stream;
  stream.reset(BIO_push(BIO_new_ssl(context.get(), 1), stream.release()));
  SSL* session = nullptr;
  BIO_get_ssl(stream.get(), &session);
  SSL_set_tlsext_host_name(session, host.c_str());
  errno = 0;
  if (SSL_set1_host(session, host.c_str()) == 1 && BIO_do_handshake(stream.get()) == 1) return;
  if (const long verdict = SSL_get_verify_result(session); verdict != X509_V_OK) {
    throw QueueError(std::string("its certificate is not trusted: ") +
                     X509_verify_cert_error_string(verdict) +
                     "; SSL_CERT_FILE names the authorities to trust");
  }
  throw ConnectionLost(std::string("the TLS handshake failed: ") + broken_connection().what());
}

void Connection::send(const RedisCommand& command) {
  auto words = mapped(command, [](const std::string& word) { return word.data(); });
  const auto sizes = mapped(command, [](const std::string& word) { return word.size(); });
  char* formatted = nullptr;
  const auto size = redisFormatCommandArgv(&formatted, static_cast<int>(words.size()), words.data(),
                                           sizes.data());
  if (size < 0) throw std::bad_alloc();
  const Owned<char, redisFreeCommand> bytes(formatted);
  for (std::string_view rest(formatted, size); !rest.empty();) {
    std::size_t count = 0;
    errno = 0;
    if (BIO_write_ex(handles_->stream.get(), rest.data(), rest.size(), &count) != 1)
      throw broken_connection();
    rest.remove_prefix(count);
  }
}

RedisReply Connection::call(const RedisCommand& command) {
  ERR_clear_error();
  send(command);
  redisReader* reader = handles_->redis->reader;
  void* parsed = nullptr;
  while (!parsed) {
    std::array<char, 1 << 16> buffer;
    errno = 0;
    const int count = BIO_read(handles_->stream.get(), buffer.data(), buffer.size());
    if (count <= 0) throw broken_connection();
    if (redisReaderFeed(reader, buffer.data(), count) != REDIS_OK ||
        redisReaderGetReply(reader, &parsed) != REDIS_OK)
      throw QueueError("it does not speak the Redis protocol; for TLS, write rediss://");
  }
  const Owned<redisReply, freeReplyObject> reply(static_cast<redisReply*>(parsed));
  if (reply->type == REDIS_REPLY_ERROR) refuse(command[0], text_of(*reply));
  if (reply->type != REDIS_REPLY_ARRAY) return {text_of(*reply)};
  return mapped(std::span(reply->element, reply->elements),
                [](const redisReply* item) { return text_of(*item); });
}

}  // namespace tspec::queue
