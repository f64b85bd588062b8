#pragma once

#include "window.hpp"

#include <chrono>
#include <deque>

namespace fold::player {

/// The crosshair, the status line, the keys, and messages that fade.
class Overlay {
public:
    /// From everything, to the status alone, to nothing but messages, and round again.
    void cycle() { detail_ = static_cast<Detail>((static_cast<int>(detail_) + 1) % 3); }
    /// Shows a message for a few seconds.
    void say(std::string message);
    void draw(Window& window, const std::string& status);

private:
    using Clock = std::chrono::steady_clock;
    enum class Detail { keys, status, none };

    Detail detail_ = Detail::keys;
    std::deque<std::pair<std::string, Clock::time_point>> messages_;
};

} // namespace fold::player
