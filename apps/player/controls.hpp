#pragma once

#include <foldspace/physics/character.hpp>

#include <SDL_events.h>
#include <SDL_gamecontroller.h>

#include <bitset>
#include <utility>

namespace fold::player {

enum class Action {
    quit,
    escape,
    primary, ///< Throws what is held, or else places the blue portal.
    blue_portal,
    orange_portal,
    remove_portals,
    use,
    throw_held,
    fly,
    respawn,
    overlay,
    next_view,
    previous_view,
    save,
    resume,
    full_screen,
    screenshot,
    capture_mouse,
};

/// Turns the keyboard, the mouse and any gamepads into a character's input and a list of actions.
class Controls {
public:
    /// The mouse looks around and shoots only while it is captured.
    void handle(const SDL_Event& event, bool mouse_captured);
    /// The input for a frame of this length. A key that came and went within the frame still counts.
    CharacterInput take_input(double seconds);
    std::vector<Action> take_actions() { return std::exchange(actions_, {}); }

private:
    using Pad = std::unique_ptr<SDL_GameController, decltype(&SDL_GameControllerClose)>;

    void handle_key(const SDL_KeyboardEvent& key);
    void handle_pad(const SDL_Event& event);
    bool down(SDL_Scancode key) const { return held_[key] || pressed_[key]; }
    double axis(SDL_Scancode less, SDL_Scancode more) const { return (down(more) ? 1 : 0) - (down(less) ? 1 : 0); }

    std::bitset<SDL_NUM_SCANCODES> held_;
    std::bitset<SDL_NUM_SCANCODES> pressed_;
    dvec2 mouse_{0};
    std::vector<Pad> pads_;
    std::array<bool, 2> triggers_{};
    bool pad_jumped_ = false;
    std::vector<Action> actions_;
};

/// Each control beside what it does, for the overlay.
std::span<const std::array<const char*, 2>> control_help();

} // namespace fold::player
