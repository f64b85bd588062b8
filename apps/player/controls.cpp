#include "controls.hpp"

#include <utility>

namespace fold::player {
namespace {

constexpr double degrees_per_pixel = 0.1;
constexpr double key_degrees_per_second = 100;
constexpr double stick_degrees_per_second = 170;
constexpr double dead_zone = 0.18;
constexpr int trigger_pulled = 20000;
constexpr int trigger_released = 8000;

/// Keys are named by where they are on the keyboard, so the layout is the same in every language.
constexpr std::pair<SDL_Scancode, Action> key_actions[] = {
    {SDL_SCANCODE_ESCAPE, Action::escape},   {SDL_SCANCODE_1, Action::blue_portal},
    {SDL_SCANCODE_2, Action::orange_portal}, {SDL_SCANCODE_3, Action::remove_portals},
    {SDL_SCANCODE_E, Action::use},           {SDL_SCANCODE_Q, Action::throw_held},
    {SDL_SCANCODE_F, Action::fly},           {SDL_SCANCODE_R, Action::respawn},
    {SDL_SCANCODE_F1, Action::overlay},      {SDL_SCANCODE_F2, Action::previous_view},
    {SDL_SCANCODE_F3, Action::next_view},    {SDL_SCANCODE_F5, Action::save},
    {SDL_SCANCODE_F9, Action::resume},       {SDL_SCANCODE_F11, Action::full_screen},
    {SDL_SCANCODE_F12, Action::screenshot},
};

constexpr std::pair<SDL_GameControllerButton, Action> button_actions[] = {
    {SDL_CONTROLLER_BUTTON_X, Action::use},
    {SDL_CONTROLLER_BUTTON_Y, Action::fly},
    {SDL_CONTROLLER_BUTTON_BACK, Action::overlay},
    {SDL_CONTROLLER_BUTTON_START, Action::respawn},
    {SDL_CONTROLLER_BUTTON_DPAD_DOWN, Action::remove_portals},
    {SDL_CONTROLLER_BUTTON_DPAD_LEFT, Action::previous_view},
    {SDL_CONTROLLER_BUTTON_DPAD_RIGHT, Action::next_view},
};

constexpr std::array<const char*, 2> help[] = {
    {"W A S D", "walk; Shift runs, Space jumps, C crouches"},
    {"Mouse, arrows", "look; click to capture, Esc to free"},
    {"Clicks, 1, 2", "place portals; 3 removes them"},
    {"E, Q", "pick up or drop, throw"},
    {"F", "fly; Space rises, C sinks"},
    {"R", "back to the start"},
    {"F1", "this overlay"},
    {"F2, F3", "debugging views"},
    {"F5, F9", "save, resume"},
    {"F11, F12", "full screen, screenshot"},
};

/// Right and up are positive.
dvec2 stick(SDL_GameController* pad, SDL_GameControllerAxis x, SDL_GameControllerAxis y) {
    const dvec2 raw =
        dvec2(SDL_GameControllerGetAxis(pad, x), -SDL_GameControllerGetAxis(pad, y)) / double{SDL_JOYSTICK_AXIS_MAX};
    const double length = glm::length(raw);
    if (length <= dead_zone) return dvec2(0);
    const double strength = std::min((length - dead_zone) / (1 - dead_zone), 1.0);
    return raw / length * strength;
}

} // namespace

void Controls::handle_key(const SDL_KeyboardEvent& key) {
    const SDL_Scancode code = key.keysym.scancode;
    held_[code] = key.type == SDL_KEYDOWN;
    if (key.type != SDL_KEYDOWN || key.repeat != 0) return;
    pressed_[code] = true;
    for (const auto& [bound, action] : key_actions)
        if (bound == code) actions_.push_back(action);
}

void Controls::handle_pad(const SDL_Event& event) {
    if (event.type == SDL_CONTROLLERDEVICEADDED) {
        if (SDL_GameController* pad = SDL_GameControllerOpen(event.cdevice.which))
            pads_.emplace_back(pad, SDL_GameControllerClose);
    } else if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
        std::erase_if(pads_, [](const Pad& pad) { return SDL_GameControllerGetAttached(pad.get()) == SDL_FALSE; });
    } else if (event.type == SDL_CONTROLLERBUTTONDOWN) {
        pad_jumped_ = pad_jumped_ || event.cbutton.button == SDL_CONTROLLER_BUTTON_A;
        for (const auto& [bound, action] : button_actions)
            if (bound == event.cbutton.button) actions_.push_back(action);
    } else if (event.type == SDL_CONTROLLERAXISMOTION && event.caxis.axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT) {
        const bool right = event.caxis.axis == SDL_CONTROLLER_AXIS_TRIGGERRIGHT;
        bool& pulled = triggers_[right ? 1 : 0];
        // It must come well back before it fires again.
        const bool now = event.caxis.value > (pulled ? trigger_released : trigger_pulled);
        if (now && !pulled) actions_.push_back(right ? Action::primary : Action::orange_portal);
        pulled = now;
    }
}

void Controls::handle(const SDL_Event& event, bool mouse_captured) {
    switch (event.type) {
    case SDL_QUIT: actions_.push_back(Action::quit); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: handle_key(event.key); break;
    case SDL_MOUSEMOTION:
        if (mouse_captured) mouse_ += dvec2(event.motion.xrel, -event.motion.yrel);
        break;
    case SDL_MOUSEBUTTONDOWN:
        if (!mouse_captured)
            actions_.push_back(Action::capture_mouse);
        else if (event.button.button == SDL_BUTTON_LEFT)
            actions_.push_back(Action::primary);
        else if (event.button.button == SDL_BUTTON_RIGHT)
            actions_.push_back(Action::orange_portal);
        break;
    default: handle_pad(event);
    }
}

CharacterInput Controls::take_input(double seconds) {
    const dvec2 arrows(axis(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT), axis(SDL_SCANCODE_DOWN, SDL_SCANCODE_UP));
    CharacterInput input{
        .move = {axis(SDL_SCANCODE_A, SDL_SCANCODE_D), axis(SDL_SCANCODE_S, SDL_SCANCODE_W)},
        .look_degrees =
            std::exchange(mouse_, dvec2(0)) * degrees_per_pixel + arrows * (key_degrees_per_second * seconds),
        .rise = axis(SDL_SCANCODE_C, SDL_SCANCODE_SPACE),
        .run = down(SDL_SCANCODE_LSHIFT) || down(SDL_SCANCODE_RSHIFT),
        .jump = std::exchange(pad_jumped_, false) || down(SDL_SCANCODE_SPACE),
        .crouch = down(SDL_SCANCODE_C),
    };
    pressed_.reset();
    for (const Pad& pad : pads_) {
        const auto held = [&](SDL_GameControllerButton button) {
            return SDL_GameControllerGetButton(pad.get(), button);
        };
        const dvec2 look = stick(pad.get(), SDL_CONTROLLER_AXIS_RIGHTX, SDL_CONTROLLER_AXIS_RIGHTY);
        input.move += stick(pad.get(), SDL_CONTROLLER_AXIS_LEFTX, SDL_CONTROLLER_AXIS_LEFTY);
        input.look_degrees += look * (glm::length(look) * stick_degrees_per_second * seconds);
        input.rise += held(SDL_CONTROLLER_BUTTON_A) - held(SDL_CONTROLLER_BUTTON_B);
        input.crouch = input.crouch || held(SDL_CONTROLLER_BUTTON_B) != 0;
        input.run =
            input.run || held(SDL_CONTROLLER_BUTTON_LEFTSHOULDER) != 0 || held(SDL_CONTROLLER_BUTTON_LEFTSTICK) != 0;
    }
    return input;
}

std::span<const std::array<const char*, 2>> control_help() {
    return help;
}

} // namespace fold::player
