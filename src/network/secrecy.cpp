#include "network/secrecy.hpp"

#include <sodium.h>

#include <cstring>
#include <stdexcept>

namespace fold::network {
namespace {

/// A sealed packet's first byte is this plus its stream. No message starts so.
constexpr unsigned char first_sealed_kind = 0xF0;
constexpr std::size_t reliable_stream = 0;
constexpr std::size_t heading_bytes = 1 + sizeof(std::uint64_t);
static_assert(Seal::added_bytes == heading_bytes + crypto_aead_chacha20poly1305_ietf_ABYTES);

using GroupPoint = std::array<unsigned char, crypto_core_ristretto255_BYTES>;
using WideHash = std::array<unsigned char, crypto_core_ristretto255_HASHBYTES>;
using Nonce = std::array<unsigned char, crypto_aead_chacha20poly1305_ietf_NPUBBYTES>;

const unsigned char* as_bytes(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* as_writable_bytes(std::string& text) {
    return reinterpret_cast<unsigned char*>(text.data());
}

WideHash wide_hash(const std::string& text) {
    WideHash hash{};
    crypto_generichash(hash.data(), hash.size(), as_bytes(text), text.size(), nullptr, 0);
    return hash;
}

/// The heading is never used twice with one key, and as the nonce it is authenticated too.
Nonce nonce_of(std::string_view sealed) {
    Nonce nonce{};
    std::memcpy(nonce.data(), sealed.data(), heading_bytes);
    return nonce;
}

} // namespace

std::string Seal::close(std::string_view packet, Host::Delivery delivery) {
    const std::size_t stream = delivery == Host::Delivery::reliable ? reliable_stream : 1;
    const std::uint64_t number = ++sent_.at(stream);
    std::string sealed(packet.size() + added_bytes, '\0');
    sealed[0] = static_cast<char>(first_sealed_kind + stream);
    std::memcpy(&sealed[1], &number, sizeof number);
    crypto_aead_chacha20poly1305_ietf_encrypt(as_writable_bytes(sealed) + heading_bytes, nullptr, as_bytes(packet),
                                              packet.size(), nullptr, 0, nullptr, nonce_of(sealed).data(),
                                              sending_.data());
    return sealed;
}

std::optional<std::string> Seal::open(std::string_view sealed) {
    if (sealed.size() < added_bytes) return std::nullopt;
    const std::size_t stream = static_cast<unsigned char>(as_bytes(sealed)[0] - first_sealed_kind);
    std::uint64_t number = 0;
    std::memcpy(&number, &sealed[1], sizeof number);
    if (stream >= received_.size() || number <= received_.at(stream)) return std::nullopt;

    std::string packet(sealed.size() - added_bytes, '\0');
    const std::string_view cipher = sealed.substr(heading_bytes);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(as_writable_bytes(packet), nullptr, nullptr, as_bytes(cipher),
                                                  cipher.size(), nullptr, 0, nonce_of(sealed).data(),
                                                  receiving_.data()) != 0)
        return std::nullopt;
    has_lost_ = has_lost_ || (stream == reliable_stream && number != received_.at(stream) + 1);
    received_.at(stream) = number;
    if (has_lost_) return std::nullopt;
    return packet;
}

KeyExchange::KeyExchange(std::string_view token, Side side) : side_(side), share_(sizeof(GroupPoint), '\0') {
    if (sodium_init() < 0) throw std::runtime_error("libsodium has no source of random numbers");
    GroupPoint base{};
    crypto_core_ristretto255_from_hash(base.data(), wide_hash("foldspace base " + std::string(token)).data());
    crypto_core_ristretto255_scalar_random(secret_.data());
    if (crypto_scalarmult_ristretto255(as_writable_bytes(share_), secret_.data(), base.data()) != 0)
        throw std::runtime_error("a token's hash is the identity");
}

std::optional<Seal> KeyExchange::finish(std::string_view theirs) const {
    std::string agreed(sizeof(GroupPoint), '\0');
    if (theirs.size() != sizeof(GroupPoint) ||
        crypto_scalarmult_ristretto255(as_writable_bytes(agreed), secret_.data(), as_bytes(theirs)) != 0)
        return std::nullopt;
    const bool is_client = side_ == Side::client;
    const std::string shares = is_client ? share_ + std::string(theirs) : std::string(theirs) + share_;
    const WideHash keys = wide_hash("foldspace keys " + agreed + shares);
    SecretKey to_server{};
    SecretKey to_client{};
    std::memcpy(to_server.data(), keys.data(), to_server.size());
    std::memcpy(to_client.data(), keys.data() + to_server.size(), to_client.size());
    return is_client ? Seal(to_server, to_client) : Seal(to_client, to_server);
}

} // namespace fold::network
