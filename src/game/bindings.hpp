#pragma once

#include <foldspace/scene/rule_components.hpp>

#include <map>

/// Named actions, and the keys and buttons that they are bound to.
namespace fold::game {

/// Controls by action. A control is a key as SDL names its place on the keyboard, "Mouse left", "Mouse right", "Mouse
/// middle", "Mouse back", "Mouse forward", "Wheel up", "Wheel down", or "Pad " and SDL's name of a button or a trigger,
/// or of a stick's axis with + or -.
using Bindings = std::map<std::string, std::vector<std::string>>;

struct BoundAction : ActionDef {
    enum class Kind {
        steering, ///< It walks or looks, as far as a stick is pushed.
        played,   ///< It goes to the game, and is recorded.
        local,    ///< It is the window's.
        menu,     ///< It cannot be bound anew.
    };

    Kind kind = Kind::played;
};

/// The engine's actions that a game leaves on, then the game's own, with a person's bindings over both.
std::vector<BoundAction> bound_actions(const GameSettings& settings, const Bindings& chosen);

bool is_a_control(const std::string& name);
inline bool is_on_a_pad(std::string_view control) {
    return control.starts_with("Pad ") || control.starts_with("pad ");
}

/// As it is printed on this keyboard.
std::string label_of_control(const std::string& control);

} // namespace fold::game
