#pragma once

#include <foldspace/core/math.hpp>
#include <foldspace/core/result.hpp>

#include <optional>

namespace fold::player {

struct Options {
    std::string level;
    std::string camera; ///< Starts there instead of at the level's player.
    uvec2 size{1280, 720};
    bool full_screen = false;
    bool fly = false;
    bool plain = false;
    int depth = 16;
    std::optional<double> resolution; ///< The share of the window to render. Unset adapts it to the frame rate.
    std::optional<double> frame_rate;
    bool vsync = true;
    std::string join; ///< A server's HOST or HOST:PORT. Empty plays alone.
    std::string token;
    std::string output = "."; ///< The folder for screenshots and saves.
};

/// Plays a level until the window is closed.
Result<> play(const Options& options);

} // namespace fold::player
