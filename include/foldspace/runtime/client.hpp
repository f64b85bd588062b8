#pragma once

#include <foldspace/runtime/server.hpp>

namespace fold {

struct ClientDef {
    std::string address = "127.0.0.1"; ///< IPv4, or a name for one.
    std::uint16_t port = default_port;
    std::string token;
};

/// Shows a server's world in a scene loaded from the same level, and predicts its own player's walk.
///
/// While it lives it hides the bodies and agents that the server is not telling it of, and adds an object for each
/// other player. The scene must outlive it.
class Client {
public:
    struct Traffic {
        std::uint64_t bytes_received = 0; ///< As UDP payload.
        std::uint64_t bytes_sent = 0;
    };

    /// Starts to join. Fails with "bad-address", "bad-token" or "cannot-connect".
    static Result<Client> connect(Scene& scene, const ClientDef& def = {});
    /// With a level, it also takes what the server's rules spawn, remove and set. Those edits stay when it ends.
    static Result<Client> connect(Level& level, const ClientDef& def = {});
    Client(Client&&) noexcept;
    Client& operator=(Client&&) noexcept;
    ~Client();

    /// Runs one frame, in place of `World::advance`. It never waits. Flying is ignored.
    /// It fails, from then on, with the server's reason: "wrong-version", "wrong-level", "wrong-token", "server-full"
    /// and others; with "no-server" after ten seconds without an answer; or with "disconnected".
    Result<> advance(double seconds, const CharacterInput& input = {});

    /// Sends the server's rules the text of an input file, of up to 1,100 bytes. Its times, moves and turns are
    /// ignored.
    void tell_rules(const std::string& input);
    /// What the server's scripts have said, and the world's messages, since the last call.
    std::vector<Error> take_messages();

    /// The player's number, which is 0 until the server has admitted it and said where it is.
    std::uint32_t number() const;
    /// For the player's character and eye, and for queries.
    World& world();
    /// The objects that show the other players in the vicinity, by number.
    std::map<std::uint32_t, ObjectId> others() const;
    /// How far, in all, the server has moved the player from where it was predicted to be.
    double corrected_distance() const;
    Traffic traffic() const;

private:
    struct State;
    explicit Client(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace fold
