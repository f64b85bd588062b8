#pragma once

#include "game/bindings.hpp"

#include <foldspace/ui/interface.hpp>

#include <chrono>
#include <deque>

namespace fold::game {

/// What the engine itself draws over a game: the crosshair, the status line, the keys, and messages that fade.
class Hud {
public:
    enum class Detail { keys, status, none };

    Hud();

    Detail detail = Detail::none;
    Interface interface;

    void cycle() { detail = static_cast<Detail>((static_cast<int>(detail) + 1) % 3); }
    void list_keys(std::span<const BoundAction> actions);
    /// Shows a message for a few seconds, or longer if it is long.
    void say(std::string message);
    void draw(Overlay& overlay, uvec2 window, const std::string& status, bool has_crosshair);

private:
    using Clock = std::chrono::steady_clock;

    ObjectId add(ObjectId parent, const Widget& widget);
    void show_text(ObjectId object, const std::string& text);

    Scene scene_;
    ObjectId status_;
    ObjectId keys_;
    ObjectId key_names_;
    ObjectId key_labels_;
    ObjectId messages_;
    std::deque<std::pair<std::string, Clock::time_point>> said_;
};

/// A bar in the middle of the window.
Overlay progress_bar(uvec2 window, double share);

} // namespace fold::game
