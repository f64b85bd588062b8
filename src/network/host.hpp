#pragma once

#include <foldspace/core/result.hpp>

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace fold::network {

/// One UDP socket and its connections, on ENet. No call but the opening ones waits.
class Host {
public:
    /// Names a connection. It is never used for another.
    using Peer = std::uint64_t;

    enum class Delivery { reliable, unreliable };

    struct Event {
        enum class Kind { connected, received, disconnected };

        Kind kind = Kind::connected;
        Peer peer = 0;
        std::string bytes;
    };

    /// Port 0 takes any that is free.
    static Result<Host> listen(const std::string& address, std::uint16_t port, std::size_t max_peers);
    /// Starts to connect. The first event says how that went.
    static Result<Host> connect(const std::string& address, std::uint16_t port);

    Host(Host&&) noexcept;
    Host& operator=(Host&&) noexcept;
    /// Tells every peer, without waiting to learn that it heard.
    ~Host();

    std::uint16_t port() const;
    /// Whether only this machine can reach it.
    bool on_loopback() const;
    /// Fails if the system has granted too small a buffer for a packet from every peer at once. It works all the same.
    Result<> check_buffer() const;

    /// What has arrived, up to a limit that keeps a flood from stalling the caller.
    std::vector<Event> poll();
    /// Does nothing for a peer that has gone.
    void send(Peer peer, std::string_view bytes, Delivery delivery);
    void flush();
    /// Closes a connection once what was sent has arrived. Its `disconnected` event follows.
    void close(Peer peer);
    /// Forgets a connection at once, with no event.
    void abandon(Peer peer);

    /// As UDP payload, with ENet's own headers.
    std::uint64_t bytes_received() const;
    std::uint64_t bytes_sent() const;

private:
    struct State;
    explicit Host(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace fold::network
