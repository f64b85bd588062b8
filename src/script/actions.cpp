#include "script/actions.hpp"

#include <foldspace/script/scripts.hpp>

#include <algorithm>
#include <utility>

namespace fold {

std::vector<ActionDef> actions_of(const GameSettings& settings) {
    std::vector<ActionDef> actions{
        {"jump", "Jump", {"Space", "Pad a"}},
        {"run", "Run", {"Left Shift", "Right Shift", "Pad leftshoulder", "Pad leftstick"}},
        {"crouch", "Crouch", {"C", "Left Ctrl", "Pad b"}},
        {"use", "Use, pick up or drop", {"E", "Pad x"}},
        {"throw", "Throw", {"Q"}},
        {"fire", settings.gun ? "Blue portal, or throw" : "Fire, or throw", {"Mouse left", "Pad righttrigger"}},
        {"orange_portal", settings.gun ? "Orange portal" : "Second fire", {"Mouse right", "2", "Pad lefttrigger"}},
    };
    if (settings.gun) {
        actions.push_back({"blue_portal", "Blue portal", {"1"}});
        actions.push_back({"remove_portals", "Remove portals", {"3", "Pad dpdown"}});
    }
    if (settings.flying) {
        actions.push_back({"fly", "Fly", {"F", "Pad y"}});
        actions.push_back({"respawn", "Back to the start", {"R", "Pad dpup"}});
    }
    for (const ActionDef& own : settings.actions) {
        auto action = std::ranges::find(actions, own.name, &ActionDef::name);
        if (action == actions.end()) action = actions.insert(action, {own.name, own.name});
        action->controls = own.controls;
        if (!own.label.empty()) action->label = own.label;
    }
    return actions;
}

namespace script {

void Actions::begin_step() {
    turn = dvec2(0);
    released = std::exchange(pressed, {});
    std::erase_if(released, [&](const std::string& action) { return held.contains(action); });
}

void Actions::take(const InputEntry& entry) {
    move = entry.move.value_or(move);
    view = entry.view.value_or(view);
    turn += entry.turn;
    pressed.insert(entry.press.begin(), entry.press.end());
    for (const std::string& action : entry.hold)
        if (held.insert(action).second) pressed.insert(action);
    for (const std::string& action : entry.release)
        if (held.erase(action) > 0 && !pressed.contains(action)) released.insert(action);
}

CharacterInput Actions::character_input(bool flying) const {
    return {.move = move,
            .look_degrees = {-turn.x, turn.y},
            .rise = (is_down("jump") ? 1.0 : 0.0) - (is_down("crouch") ? 1.0 : 0.0),
            .run = is_down("run"),
            .jump = is_down("jump"),
            .fly = flying,
            .crouch = is_down("crouch") && !flying};
}

} // namespace script
} // namespace fold
