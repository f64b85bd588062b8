#pragma once

#include "network/host.hpp"
#include "network/protocol.hpp"
#include "network/secrecy.hpp"

#include <deque>
#include <map>

namespace fold::network {

/// A client's inputs, of which the server takes exactly one a tick, so that sending more gains nothing.
/// It waits as long as they arrive unevenly, and no longer.
class InputQueue {
public:
    void add(const Inputs& inputs);
    /// With none waiting, the player stands.
    Input take();
    std::uint32_t last_taken() const { return last_taken_; }

    std::vector<std::string> deeds; ///< Until the next tick. The rate of packets limits them.

private:
    void skip_one();

    std::deque<std::pair<std::uint32_t, Input>> waiting_;
    std::uint32_t last_added_ = 0;
    std::uint32_t last_taken_ = 0;
    std::size_t least_waiting_ = SIZE_MAX;
    std::uint32_t ticks_ = 0;
};

/// A server's door: it admits clients, refuses or drops them with the reason, and gathers their inputs.
class Lobby {
public:
    struct Rules {
        std::uint64_t level = 0;
        std::string token;
        std::size_t max_players = 0;
    };

    Lobby(Host host, Rules rules);

    /// Takes in what has arrived in the last `seconds`.
    void receive(double seconds);
    /// By number, which rises as they join.
    std::map<std::uint32_t, InputQueue>& players() { return players_; }
    void send(std::uint32_t player, const Message& message);
    /// Who joined, left, or was refused or dropped since the last call.
    std::vector<Error> take_news();

    Host& host() { return host_; }

private:
    struct Connection {
        std::uint32_t player = 0; ///< 0 until it is admitted, and again once it is dropped.
        bool closing = false;
        double deadline = 0; ///< While it is no player.
        double allowance = 0;
        std::optional<Seal> seal; ///< From when keys have been exchanged.
    };

    void unseal(Host::Peer peer, Connection& connection, std::string_view bytes);
    void read(Host::Peer peer, Connection& connection, std::string_view bytes);
    void greet(Host::Peer peer, Connection& connection, const Hello& hello);
    void exchange_keys(Host::Peer peer, Connection& connection, const Hello& hello);
    void send(Host::Peer peer, Connection& connection, const Message& message, Host::Delivery delivery);
    void refuse(Host::Peer peer, Connection& connection, const Refusal& refusal);
    void remove_player(Connection& connection);
    void tell(Error news);

    Host host_;
    Rules rules_;
    double now_ = 0;
    std::uint32_t last_player_ = 0;
    std::map<Host::Peer, Connection> connections_;
    std::map<std::uint32_t, InputQueue> players_;
    std::map<std::uint32_t, Host::Peer> peers_;
    std::vector<Error> news_;
};

} // namespace fold::network
