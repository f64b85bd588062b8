#pragma once

#include "game/bindings.hpp"

#include <foldspace/script/input.hpp>

#include <SDL_events.h>
#include <SDL_gamecontroller.h>

#include <set>
#include <utility>

namespace fold::game {

/// Turns the keyboard, the mouse and any gamepads into actions.
class Controls {
public:
    /// Who has the input.
    enum class Focus {
        game,
        widgets, ///< The game's widgets have the mouse and the menu's keys, and the game has the other actions.
        menu,
    };

    double mouse_speed = 1;
    bool inverts_mouse = false;

    void bind(std::vector<BoundAction> actions);
    std::span<const BoundAction> actions() const { return actions_; }
    /// A change lets go of whatever the game held.
    void set_focus(Focus focus);

    /// For when the game no longer knows what it was told.
    void forget_held() {
        held_.clear();
        last_move_ = dvec2(0);
    }

    /// The mouse looks around and acts only while it is captured.
    void handle(const SDL_Event& event, bool mouse_captured);
    /// What the game gets for a frame of this length. A key that came and went within the frame still counts.
    std::vector<InputEntry> take_entries(double seconds);
    /// The local and menu actions that went down. Those that move through a menu repeat while they are held.
    std::vector<std::string> take_commands(double seconds);

    /// The next control that goes down is kept for `take_heard`, and does nothing else.
    void listen() { is_listening_ = true; }
    bool is_listening() const { return is_listening_; }
    std::optional<std::string> take_heard() { return std::exchange(heard_, std::nullopt); }

private:
    using Pad = std::unique_ptr<SDL_GameController, decltype(&SDL_GameControllerClose)>;

    void handle_pad(const SDL_Event& event);
    void set_control(const std::string& control, double strength);
    void went_down(const BoundAction& action, const std::string& control);
    bool is_the_menus(const std::string& control) const;
    double strength_of(const BoundAction& action) const;
    /// Two pairs of steering actions as a stick, with its dead zone taken out.
    dvec2 steering(const char* left, const char* right, const char* down, const char* up) const;

    std::vector<BoundAction> actions_;
    Focus focus_ = Focus::game;
    std::map<std::string, double> strengths_; ///< By control, in lower case.
    std::set<std::string> controls_down_;
    std::set<std::string> tapped_; ///< The steering actions whose keys went down in this frame.
    std::set<std::string> held_;   ///< The actions that the game has been told are held.
    dvec2 mouse_{0};
    dvec2 last_move_{0};
    std::vector<Pad> pads_;
    std::vector<InputEntry> entries_;
    std::vector<std::string> commands_;
    std::string repeating_;
    double until_repeat_ = 0;
    bool is_listening_ = false;
    std::optional<std::string> heard_;
};

} // namespace fold::game
