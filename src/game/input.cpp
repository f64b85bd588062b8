// Where each event goes: to the menu, to the game's widgets, to the game, or to the window itself.
#include "game/state.hpp"

#include <algorithm>

namespace fold {

void Game::State::take_input(double seconds) {
    using Focus = game::Controls::Focus;
    const Focus focus = !page.empty() ? Focus::menu : widgets.is_interactive() ? Focus::widgets : Focus::game;
    controls.set_focus(focus);
    if (focus == Focus::game) knows_pointer = false;
    window.capture_mouse(wants_mouse && focus == Focus::game);
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        const bool was_listening = controls.is_listening();
        controls.handle(event, window.has_mouse());
        if (event.type == SDL_QUIT) is_running = false;
        if (focus == Focus::game && event.type == SDL_MOUSEBUTTONDOWN) wants_mouse = true;
        if (focus != Focus::game && !was_listening) handle_pointer(event);
    }
    if (const std::optional<std::string> control = controls.take_heard()) bind_anew(*control);
    for (const std::string& name : controls.take_commands(seconds)) command(name);

    std::vector<InputEntry> entries = controls.take_entries(seconds);
    const bool is_replaying =
        playthrough() != nullptr && !def.input.empty() && playthrough()->seconds() <= def.input.back().at;
    if (is_replaying) return;
    // A run that is told how long to last must end as `simulate` does, whatever the window.
    constexpr double widest = 100;
    const dvec2 size = window.size();
    const dvec2 now(std::clamp(size.x / size.y, 1 / widest, widest), preferences["field_of_view"]);
    if (std::exchange(view, now) != now && !def.seconds) entries.push_back({.view = now});
    for (InputEntry& entry : entries) played->give(std::move(entry));
}

void Game::State::handle_pointer(const SDL_Event& event) {
    Interface& shown = page.empty() ? widgets : menu;
    if (event.type == SDL_MOUSEMOTION) {
        // Letting go of the mouse reports where it is as a move, which must not take the focus from the first widget.
        const vec2 before = std::exchange(pointer, window.in_pixels({event.motion.x, event.motion.y}));
        if (std::exchange(knows_pointer, true) && pointer != before)
            use(shown.point(Interface::Pointer::moved, pointer));
    } else if (event.type == SDL_MOUSEWHEEL) {
        shown.scroll(pointer, -event.wheel.y);
    } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
        if (event.button.button != SDL_BUTTON_LEFT) return;
        pointer = window.in_pixels({event.button.x, event.button.y});
        const bool is_down = event.type == SDL_MOUSEBUTTONDOWN;
        use(shown.point(is_down ? Interface::Pointer::pressed : Interface::Pointer::released, pointer));
    }
}

void Game::State::use(const std::optional<WidgetUse>& used) {
    if (!used) return;
    const InputEntry entry{.widget = used->id, .value = used->value};
    if (page.empty()) return played->give(entry);
    // At once, since the next key of this frame acts on what this one leaves.
    shell->give(entry);
    advance_shell(Playthrough::step_seconds);
}

void Game::State::command(const std::string& name) {
    Interface& shown = page.empty() ? widgets : menu;
    const std::map<std::string, ivec2> steps{
        {"menu_up", {0, -1}}, {"menu_down", {0, 1}}, {"menu_left", {-1, 0}}, {"menu_right", {1, 0}}};
    const auto change_view = [&](std::size_t by) {
        const std::size_t next = (static_cast<std::size_t>(picture.debug_view) + by) % debug_view_names.size();
        picture.debug_view = static_cast<DebugView>(next);
    };

    if (steps.contains(name)) {
        use(shown.navigate(steps.at(name)));
    } else if (name == "menu_accept") {
        use(shown.accept());
    } else if (!page.empty() && (name == "escape" || name == "menu_back" || name == "pause")) {
        tell_shell("back");
    } else if (name == "pause" || (name == "escape" && is_a_game())) {
        show_page("pause");
    } else if (name == "escape") {
        is_running = std::exchange(wants_mouse, false);
    } else if (name == "save" && has_begun) {
        save("quick");
    } else if (name == "load") {
        if (const Result<> loaded = load("quick"); !loaded) report(loaded.error().message);
    } else if (name == "full_screen") {
        (void)preferences.set("full_screen", 1 - preferences["full_screen"]);
        preferences_changed = preferences_changed || is_a_game();
        apply_preferences();
    } else if (name == "screenshot") {
        save_screenshot();
    } else if (name == "overlay") {
        hud.cycle();
    } else if (name == "next_view" || name == "previous_view") {
        change_view(name == "next_view" ? 1 : debug_view_names.size() - 1);
    }
}

} // namespace fold
