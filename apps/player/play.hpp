#pragma once

#include <foldspace/game/game.hpp>

namespace fold::player {

struct Options {
    std::string level;
    GameDef game;
    std::string camera; ///< Starts there instead of at the level's player.
    std::string input;
    std::string join; ///< A server's HOST or HOST:PORT. Empty plays alone.
    std::string token;
    bool is_exported = false; ///< Its files do not change, and its warnings are its author's.
    bool json = false;
};

/// Plays a level until the game ends or the window is closed.
Result<> play(Options options);

} // namespace fold::player
