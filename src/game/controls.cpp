#include "game/controls.hpp"

#include <algorithm>
#include <cctype>

namespace fold::game {
namespace {

constexpr double degrees_per_pixel = 0.1;
constexpr double turning_degrees_per_second = 150;
constexpr double dead_zone = 0.18;
/// A trigger or a stick must come well back before it counts again.
constexpr double pulled = 0.6;
constexpr double let_go = 0.25;
constexpr double first_repeat_seconds = 0.4;
constexpr double repeat_seconds = 0.09;

std::string in_lower_case(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(letter & 0xFF));
    return text;
}

bool is_bound_to(const BoundAction& action, const std::string& control) {
    return std::ranges::any_of(action.controls,
                               [&](const std::string& each) { return in_lower_case(each) == control; });
}

std::string mouse_button_name(Uint8 button) {
    constexpr std::array names{"Mouse left", "Mouse middle", "Mouse right", "Mouse back", "Mouse forward"};
    return button >= 1 && button <= names.size() ? names.at(button - 1) : "";
}

} // namespace

void Controls::bind(std::vector<BoundAction> actions) {
    actions_ = std::move(actions);
}

void Controls::set_focus(Focus focus) {
    if (std::exchange(focus_, focus) == focus) return;
    repeating_.clear();
    if (!held_.empty()) entries_.push_back({.release = {held_.begin(), held_.end()}});
    held_.clear();
}

double Controls::strength_of(const BoundAction& action) const {
    double strongest = 0;
    for (const std::string& control : action.controls)
        if (const auto found = strengths_.find(in_lower_case(control)); found != strengths_.end())
            strongest = std::max(strongest, found->second);
    return strongest;
}

bool Controls::is_the_menus(const std::string& control) const {
    return std::ranges::any_of(actions_, [&](const BoundAction& action) {
        return action.kind == BoundAction::Kind::menu && is_bound_to(action, control);
    });
}

void Controls::went_down(const BoundAction& action, const std::string& control) {
    if (action.kind == BoundAction::Kind::menu) {
        if (focus_ == Focus::game && action.name != "escape") return;
        commands_.push_back(action.name);
        const bool repeats = action.name != "escape" && action.name != "menu_accept" && action.name != "menu_back";
        repeating_ = repeats ? action.name : "";
        until_repeat_ = first_repeat_seconds;
        return;
    }
    if (focus_ != Focus::game && is_the_menus(control)) return;
    if (action.kind == BoundAction::Kind::local) commands_.push_back(action.name);
    if (action.kind == BoundAction::Kind::steering && !is_on_a_pad(control)) tapped_.insert(action.name);
    if (action.kind == BoundAction::Kind::played && focus_ != Focus::menu && held_.insert(action.name).second)
        entries_.push_back({.hold = {action.name}});
}

void Controls::set_control(const std::string& control, double strength) {
    const std::string key = in_lower_case(control);
    strengths_[key] = strength;
    const bool goes_down = strength > pulled && controls_down_.insert(key).second;
    const bool comes_up = strength < let_go && controls_down_.erase(key) > 0;
    if (goes_down && std::exchange(is_listening_, false)) {
        heard_ = control;
        return;
    }
    for (const BoundAction& action : actions_) {
        if (goes_down && is_bound_to(action, key)) went_down(action, key);
        if (!comes_up || strength_of(action) >= let_go) continue;
        if (held_.erase(action.name) > 0) entries_.push_back({.release = {action.name}});
        if (repeating_ == action.name) repeating_.clear();
    }
}

void Controls::handle_pad(const SDL_Event& event) {
    if (event.type == SDL_CONTROLLERDEVICEADDED) {
        if (SDL_GameController* pad = SDL_GameControllerOpen(event.cdevice.which))
            pads_.emplace_back(pad, SDL_GameControllerClose);
    } else if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
        std::erase_if(pads_, [](const Pad& pad) { return SDL_GameControllerGetAttached(pad.get()) == SDL_FALSE; });
        for (const auto& [control, strength] : std::map(strengths_))
            if (is_on_a_pad(control)) set_control(control, 0);
    } else if (event.type == SDL_CONTROLLERBUTTONDOWN || event.type == SDL_CONTROLLERBUTTONUP) {
        const auto button = static_cast<SDL_GameControllerButton>(event.cbutton.button);
        if (const char* name = SDL_GameControllerGetStringForButton(button))
            set_control(std::string("Pad ") + name, event.cbutton.state);
    } else if (event.type == SDL_CONTROLLERAXISMOTION) {
        const auto axis = static_cast<SDL_GameControllerAxis>(event.caxis.axis);
        const std::string name = std::string("Pad ") + SDL_GameControllerGetStringForAxis(axis);
        const double value = event.caxis.value / double{SDL_JOYSTICK_AXIS_MAX};
        if (axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT) return set_control(name, value);
        set_control(name + "+", std::clamp(value, 0.0, 1.0));
        set_control(name + "-", std::clamp(-value, 0.0, 1.0));
    }
}

void Controls::handle(const SDL_Event& event, bool mouse_captured) {
    const bool has_mouse = mouse_captured || is_listening_;
    switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        if (const char* name = SDL_GetScancodeName(event.key.keysym.scancode); *name != '\0')
            set_control(name, event.key.state);
        break;
    case SDL_MOUSEMOTION:
        if (mouse_captured) mouse_ += dvec2(-event.motion.xrel, inverts_mouse ? event.motion.yrel : -event.motion.yrel);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (const std::string name = mouse_button_name(event.button.button); !name.empty())
            set_control(name, has_mouse ? event.button.state : 0);
        break;
    case SDL_MOUSEWHEEL:
        if (!has_mouse || event.wheel.y == 0) break;
        for (const double strength : {1.0, 0.0}) set_control(event.wheel.y > 0 ? "Wheel up" : "Wheel down", strength);
        break;
    default: handle_pad(event);
    }
}

dvec2 Controls::steering(const char* left, const char* right, const char* down, const char* up) const {
    const auto strength = [&](const char* name) {
        const auto action = std::ranges::find(actions_, name, &ActionDef::name);
        return tapped_.contains(name) ? 1.0 : action != actions_.end() ? strength_of(*action) : 0.0;
    };
    const dvec2 raw(strength(right) - strength(left), strength(up) - strength(down));
    const double length = glm::length(raw);
    if (length <= dead_zone || focus_ != Focus::game) return dvec2(0);
    return raw / length * std::min((length - dead_zone) / (1 - dead_zone), 1.0);
}

std::vector<InputEntry> Controls::take_entries(double seconds) {
    const dvec2 move = steering("left", "right", "back", "forward");
    const dvec2 look = steering("look_right", "look_left", "look_down", "look_up");
    // Squared, so that a stick is fine near its middle.
    InputEntry entry{.turn = std::exchange(mouse_, dvec2(0)) * (degrees_per_pixel * mouse_speed) +
                             look * (glm::length(look) * turning_degrees_per_second * seconds)};
    if (std::exchange(last_move_, move) != move) entry.move = move;
    if (entry != InputEntry{}) entries_.push_back(std::move(entry));
    tapped_.clear();
    return std::exchange(entries_, {});
}

std::vector<std::string> Controls::take_commands(double seconds) {
    // The frame in which it went down may have been long before that.
    if (commands_.empty()) until_repeat_ -= std::min(seconds, repeat_seconds);
    if (!repeating_.empty() && until_repeat_ <= 0) {
        commands_.push_back(repeating_);
        until_repeat_ = repeat_seconds;
    }
    return std::exchange(commands_, {});
}

} // namespace fold::game
