#pragma once

#include "network/host.hpp"

#include <array>
#include <optional>

namespace fold::network {

using SecretKey = std::array<unsigned char, 32>;

/// One end of a connection whose packets are encrypted and authenticated, with ChaCha20-Poly1305.
///
/// Each way has two numbered streams, one for each kind of delivery. ENet hands over each in order, so a packet whose
/// number is not above the last is a replay.
class Seal {
public:
    /// What sealing adds to a packet: its stream, its number and its tag.
    static constexpr std::size_t added_bytes = 1 + 8 + 16;

    Seal(const SecretKey& sending, const SecretKey& receiving) : sending_(sending), receiving_(receiving) {}

    std::string close(std::string_view packet, Host::Delivery delivery);
    /// Nothing for a packet that was altered, replayed or sealed by anyone but the other end.
    std::optional<std::string> open(std::string_view sealed);

    /// Whether any packet has opened, which proves that the other end has the token.
    bool is_proven() const { return received_[0] + received_[1] > 0; }
    /// Whether a packet that had to arrive never opened. ENet has acknowledged it, so it will not come again.
    bool has_lost_a_packet() const { return has_lost_; }

private:
    SecretKey sending_;
    SecretKey receiving_;
    std::array<std::uint64_t, 2> sent_{};
    std::array<std::uint64_t, 2> received_{};
    bool has_lost_ = false;
};

/// Two ends come to the same fresh keys if they have the same token. It is a Diffie-Hellman exchange in ristretto255
/// whose base point is the token's hash, as in CPace. So a share tells nothing of the token, not even to someone who
/// tries every word against a recording, and an impostor gets one guess for each connection.
class KeyExchange {
public:
    enum class Side { client, server };

    KeyExchange(std::string_view token, Side side);

    /// What to send to the other end.
    const std::string& share() const { return share_; }
    /// Nothing if theirs is no share.
    std::optional<Seal> finish(std::string_view theirs) const;

private:
    Side side_;
    SecretKey secret_{};
    std::string share_;
};

} // namespace fold::network
