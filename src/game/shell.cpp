// The title screen and the menus are a little game of their own: widgets and Lua, with `host` functions to act by.
#include "game/state.hpp"

#include <algorithm>

namespace fold {
namespace {

Result<Level> built_in_shell() {
    Level level;
    const Script script{.source = {"shell.lua", std::string(game::embedded_lua("shell.lua"))}};
    const Result<> made = level.scene().create({.id = "shell"}).and_then([&](ObjectId object) {
        return level.scene().set(object, script);
    });
    if (!made) return fail(made.error());
    return level;
}

std::string text_argument(std::span<const Data> arguments) {
    return arguments.empty() ? "" : arguments.front().text().value_or(arguments.front().to_json());
}

Data describe_action(const game::BoundAction& action) {
    Data described;
    described.set("name", action.name);
    described.set("label", action.label);
    Data controls = Data::list();
    for (const std::string& control : action.controls) controls.append(game::label_of_control(control));
    described.set("controls", controls);
    return described;
}

} // namespace

Result<> Game::State::open_shell() {
    const PlaythroughDef shell_def{.player = false};
    Result<Playthrough> opened = !settings.shell.empty()
                                     ? Playthrough::open(settings.shell_file, shell_def)
                                     : built_in_shell().and_then([&](Level&& level) {
                                           return Playthrough::take(std::move(level), built_in_shell, shell_def);
                                       });
    if (!opened) return fail(opened.error());
    shell = std::move(*opened);
    offer_to_shell();
    return shell->advance(0);
}

void Game::State::offer_to_shell() {
    using Arguments = std::span<const Data>;
    const auto offer = [&](const char* name, const std::function<Result<>(Arguments)>& action) {
        // What fails is told to the person, and the script gets false.
        shell->provide(name, [this, action](Arguments arguments) -> Result<Data> {
            const Result<> done = action(arguments);
            if (!done) report(done.error().message);
            return Data(done.has_value());
        });
    };
    const auto offer_plain = [&](const char* name, const std::function<void(Arguments)>& action) {
        offer(name, [action](Arguments arguments) {
            action(arguments);
            return Result<>();
        });
    };
    shell->provide("describe", [this](Arguments) { return describe(); });
    offer_plain("resume", [this](Arguments) { show_page(""); });
    offer_plain("quit", [this](Arguments) { is_running = false; });
    offer_plain("save", [this](Arguments arguments) { save(text_argument(arguments)); });
    offer("load", [this](Arguments arguments) { return load(text_argument(arguments)); });
    offer("new_game", [this](Arguments) -> Result<> {
        if (has_begun && playthrough() != nullptr) {
            end_recording();
            if (Result<> restarted = playthrough()->restart(); !restarted) return restarted;
            view.reset();
        }
        show_page("");
        return {};
    });
    offer("set", [this](Arguments arguments) {
        preferences_changed = true;
        Result<> set =
            preferences.set(text_argument(arguments), arguments.size() > 1 ? arguments[1].number().value_or(0) : 0);
        apply_preferences();
        return set;
    });
    offer_plain("rebind", [this](Arguments arguments) {
        rebinding = text_argument(arguments);
        controls.listen();
    });
    offer_plain("reset_controls", [this](Arguments) {
        preferences.bindings.clear();
        preferences_changed = true;
        apply_preferences();
    });
}

Data Game::State::describe() const {
    Data all;
    all.set("title", !settings.title.empty() ? settings.title : def.title_screen ? def.name : level_name);
    all.set("can_save", playthrough() != nullptr);
    all.set("slots", list_slots());
    Data values;
    for (const auto& [name, value] : preferences.values) values.set(name, value);
    const Camera* lens = played->level().scene().get<Camera>(played->world().player_object());
    if (preferences["field_of_view"] == 0)
        values.set("field_of_view", (lens != nullptr ? *lens : Camera()).fov_degrees);
    all.set("settings", values);
    Data actions = Data::list();
    for (const game::BoundAction& action : controls.actions())
        if (action.kind != game::BoundAction::Kind::menu) actions.append(describe_action(action));
    all.set("actions", actions);
    return all;
}

/// The control replaces the action's others of its kind, gamepad or not, and is taken from any action that had it.
void Game::State::bind_anew(const std::string& control) {
    for (const game::BoundAction& action : control != "Escape" ? controls.actions() : std::span<game::BoundAction>()) {
        std::vector<std::string> kept = action.controls;
        const bool is_chosen = action.name == rebinding;
        std::erase_if(kept, [&](const std::string& old) {
            const bool is_alike = game::is_on_a_pad(old) == game::is_on_a_pad(control);
            return SDL_strcasecmp(old.c_str(), control.c_str()) == 0 || (is_chosen && is_alike);
        });
        if (is_chosen) kept.insert(game::is_on_a_pad(control) ? kept.end() : kept.begin(), control);
        if (kept != action.controls && action.kind != game::BoundAction::Kind::menu)
            preferences.bindings[action.name] = kept;
    }
    preferences_changed = true;
    apply_preferences();
    tell_shell("rebound");
}

void Game::State::show_page(std::string name) {
    page = std::move(name);
    wants_mouse = true;
    if (page.empty() && std::exchange(preferences_changed, false))
        if (const Result<> kept = game::write_preferences(game::config_folder(def.name) / "settings.json", preferences);
            !kept)
            report(kept.error().message);
    if (!page.empty()) tell_shell("show", {page});
}

void Game::State::tell_shell(const std::string& function, const std::vector<Data>& arguments) {
    const std::span<const ObjectId> scripted = shell->level().scene().with<Script>();
    for (const ObjectId object : std::vector(scripted.begin(), scripted.end()))
        shell->send(object, function, arguments);
    advance_shell(0);
}

void Game::State::advance_shell(double seconds) {
    if (page.empty()) return;
    if (const Result<> advanced = shell->advance(seconds); !advanced) report(advanced.error().message);
    for (const Error& message : shell->take_messages()) {
        report(message.message);
        // A broken menu must not hold the game shut.
        if (message.code == "script-error" || message.code == "script-limit") page.clear();
    }
    menu.lay_out(shell->level().scene(), window.size());
}

} // namespace fold
