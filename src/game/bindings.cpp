#include "game/bindings.hpp"

#include <SDL.h>
#include <foldspace/script/scripts.hpp>

#include <algorithm>

namespace fold::game {
namespace {

using Kind = BoundAction::Kind;

struct BuiltIn {
    Kind kind;
    const char* name;
    const char* label;
    std::array<const char*, 5> controls;
    bool is_for_debugging = false;
};

constexpr BuiltIn built_in[] = {
    {Kind::steering, "forward", "Walk forward", {"W", "Pad lefty-"}},
    {Kind::steering, "back", "Walk back", {"S", "Pad lefty+"}},
    {Kind::steering, "left", "Walk left", {"A", "Pad leftx-"}},
    {Kind::steering, "right", "Walk right", {"D", "Pad leftx+"}},
    {Kind::steering, "look_up", "Look up", {"Up", "Pad righty-"}},
    {Kind::steering, "look_down", "Look down", {"Down", "Pad righty+"}},
    {Kind::steering, "look_left", "Look left", {"Left", "Pad rightx-"}},
    {Kind::steering, "look_right", "Look right", {"Right", "Pad rightx+"}},
    {Kind::local, "pause", "Menu", {"P", "Pad start"}},
    {Kind::local, "save", "Quick save", {"F5"}},
    {Kind::local, "load", "Quick load", {"F9"}},
    {Kind::local, "full_screen", "Full screen", {"F11"}},
    {Kind::local, "screenshot", "Screenshot", {"F12"}},
    {Kind::local, "overlay", "Keys and status", {"F1", "Pad back"}, true},
    {Kind::local, "previous_view", "Previous debugging view", {"F2", "Pad dpleft"}, true},
    {Kind::local, "next_view", "Next debugging view", {"F3", "Pad dpright"}, true},
    {Kind::menu, "escape", "", {"Escape"}},
    {Kind::menu, "menu_up", "", {"Up", "W", "Pad dpup", "Pad lefty-"}},
    {Kind::menu, "menu_down", "", {"Down", "S", "Tab", "Pad dpdown", "Pad lefty+"}},
    {Kind::menu, "menu_left", "", {"Left", "A", "Pad dpleft", "Pad leftx-"}},
    {Kind::menu, "menu_right", "", {"Right", "D", "Pad dpright", "Pad leftx+"}},
    {Kind::menu, "menu_accept", "", {"Return", "Keypad Enter", "Space", "Pad a"}},
    {Kind::menu, "menu_back", "", {"Backspace", "Pad b"}},
};

} // namespace

std::vector<BoundAction> bound_actions(const GameSettings& settings, const Bindings& chosen) {
    std::vector<BoundAction> actions;
    for (const BuiltIn& each : built_in) {
        if (each.is_for_debugging && !settings.debugging) continue;
        BoundAction& action = actions.emplace_back(BoundAction{{each.name, each.label}, each.kind});
        for (const char* control : each.controls)
            if (control != nullptr) action.controls.emplace_back(control);
    }
    for (const ActionDef& played : actions_of(settings)) {
        const auto same = std::ranges::find(actions, played.name, &ActionDef::name);
        if (same == actions.end())
            actions.insert(std::ranges::find(actions, Kind::local, &BoundAction::kind), BoundAction{played});
        else if (same->kind != Kind::menu)
            same->controls = played.controls;
    }
    // One that a game leaves with no controls is gone.
    std::erase_if(actions, [](const BoundAction& action) { return action.controls.empty(); });
    for (BoundAction& action : actions)
        if (const auto own = chosen.find(action.name); own != chosen.end() && action.kind != Kind::menu)
            action.controls = own->second;
    return actions;
}

bool is_a_control(const std::string& name) {
    for (const char* known :
         {"Mouse left", "Mouse middle", "Mouse right", "Mouse back", "Mouse forward", "Wheel up", "Wheel down"})
        if (SDL_strcasecmp(name.c_str(), known) == 0) return true;
    if (!is_on_a_pad(name)) return SDL_GetScancodeFromName(name.c_str()) != SDL_SCANCODE_UNKNOWN;
    const std::string part = name.substr(std::string_view("Pad ").size());
    const bool has_sign = part.ends_with('+') || part.ends_with('-');
    const SDL_GameControllerAxis axis =
        SDL_GameControllerGetAxisFromString(part.substr(0, part.size() - has_sign).c_str());
    if (axis != SDL_CONTROLLER_AXIS_INVALID) return has_sign == (axis < SDL_CONTROLLER_AXIS_TRIGGERLEFT);
    return SDL_GameControllerGetButtonFromString(part.c_str()) != SDL_CONTROLLER_BUTTON_INVALID;
}

std::string label_of_control(const std::string& control) {
    const SDL_Scancode place = SDL_GetScancodeFromName(control.c_str());
    const bool is_a_letter = place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z;
    const std::string printed = is_a_letter ? SDL_GetKeyName(SDL_GetKeyFromScancode(place)) : "";
    return printed.empty() ? control : printed;
}

} // namespace fold::game
