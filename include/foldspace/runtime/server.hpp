#pragma once

#include <foldspace/runtime/world.hpp>

namespace fold {

inline constexpr std::uint16_t default_port = 47800;

struct ServerDef {
    std::string address = "127.0.0.1"; ///< IPv4. "0.0.0.0" is every interface.
    std::uint16_t port = default_port; ///< 0 takes any that is free.
    std::string token;                 ///< Clients must give it, unless it is empty. At most 256 bytes.
    std::size_t max_players = 32;      ///< From 1 to 1024.
    double interest_distance = 60;     ///< A player is told of what is within this many metres, by way of openings.
};

/// Someone in a shared world. Numbers start at 1, and are not used again.
struct Participant {
    std::uint32_t number = 0;
    Character character;
};

/// Runs a scene for clients, and decides where every body, agent and player is. It needs no GPU. With a token,
/// traffic is encrypted. The scene must outlive it, and edits to the scene reach the clients only after `run_rules`.
class Server {
public:
    static constexpr double tick_seconds = 1.0 / 60;

    /// Fails with "bad-server", "bad-address" or "cannot-listen".
    static Result<Server> open(Scene& scene, const ServerDef& def = {});
    Server(Server&&) noexcept;
    Server& operator=(Server&&) noexcept;
    ~Server();

    /// Takes in what has arrived, runs the ticks that `seconds` of real time cover, and sends the result. It never
    /// waits. Call it about once a tick: past a quarter of a second, the world slows down.
    Result<> advance(double seconds);

    std::uint16_t port() const;
    /// Whether only this machine can reach it.
    bool on_loopback() const;
    /// Its `Player` object follows the player who has been there longest.
    World& world();
    std::vector<Participant> players() const;
    /// Who joined, left, or was refused or dropped, and the world's messages, since the last call.
    std::vector<Error> take_messages();

    /// The library's own.
    struct State;
    State& state() { return *state_; }

private:
    explicit Server(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace fold
