#pragma once

#include <foldspace/runtime/server.hpp>

/// How a later layer takes its part in a server's tick.
namespace fold {

struct ServedPlayer {
    std::uint32_t number = 0;
    ObjectId object; ///< It follows the character, and only the server has it.
    Character* character = nullptr;
    dvec2 move{0};
    std::vector<std::string> told; ///< What its client has given to `Client::tell_rules` since the last tick.
};

struct ServedTick {
    std::vector<ServedPlayer> players;
    std::vector<PhysicsEvent> events; ///< The world's, and every player's.
    /// For the server's messages. Those with the code "said" go to the clients instead.
    std::vector<Error> messages;
};

/// From now on `rules` is called in every tick, after everything has moved, and edits to the scene reach the clients.
void add_rules(Server& server, std::function<void(ServedTick&)> rules);

} // namespace fold
