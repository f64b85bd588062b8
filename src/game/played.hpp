#pragma once

#include <foldspace/runtime/client.hpp>
#include <foldspace/script/playthrough.hpp>

namespace fold::game {

/// What a window shows: a game of its own, or a server's.
class Played {
public:
    virtual ~Played() = default;

    virtual void give(InputEntry entry) = 0;
    virtual Result<> advance(double seconds) = 0;
    virtual Level& level() = 0;
    virtual World& world() = 0;
    virtual const GameSettings& settings() = 0;
    virtual Eye take_eye() = 0;
    virtual Pose listener() = 0;
    virtual std::vector<Error> take_messages() = 0;
    /// Null on a server.
    virtual Playthrough* playthrough() = 0;
};

std::unique_ptr<Played> played_alone(Playthrough playthrough);
/// Waits until the server has admitted the player.
Result<std::unique_ptr<Played>> played_on_server(Level level, const ClientDef& server);

} // namespace fold::game
