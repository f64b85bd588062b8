// Opening a game, and its loop.
#include "game/message_box.hpp"
#include "game/state.hpp"

#include <foldspace/core/profile.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace fold {
namespace {

/// After a longer frame the world slows down, rather than falling further behind.
constexpr double longest_frame_seconds = 0.25;
constexpr double status_easing_seconds = 0.25;
/// A frame this near to a whole number of steps counts as that, so that a steady screen gets steady motion.
constexpr double snapped_share_of_a_step = 0.04;
constexpr int minimised_wait_ms = 50;

std::string without_endings(const std::filesystem::path& level) {
    const std::filesystem::path stem = level.stem();
    return stem.extension() == ".level" ? stem.stem() : stem;
}

bool has_ground(World& world) {
    const Character& character = *world.character();
    if (world.scene().environment(character.centre.space).gravity == dvec3(0)) return false;
    return world.collision()
        .cast_ray({character.centre, -character.up}, infinity, {.ignore = world.player_object()})
        .has_value();
}

/// A terminal must not obey a level's text.
void print_to_terminal(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' ' && letter != '\n'; }, '?');
    fmt::print(stderr, "{}\n", text);
}

double snapped(double seconds) {
    const double steps = seconds / Playthrough::step_seconds;
    const bool is_near = steps > 0.5 && std::abs(steps - std::round(steps)) < snapped_share_of_a_step;
    return is_near ? std::round(steps) * Playthrough::step_seconds : seconds;
}

/// Someone who started a game from a desktop sees no terminal, and needs no advice that is meant for developers.
void show_lack_of_gpu(const std::string& name, const Error& error) {
    const std::string findings = error.message.substr(0, error.message.rfind('\n'));
    const std::string text = fmt::format("{} needs a graphics card with a driver for Vulkan 1.3.\n\n{}\n\nInstall or "
                                         "update the driver of your card, and start the game again.",
                                         name, findings);
    game::show_message_box(name, text);
}

Result<std::unique_ptr<Game::State>> open_state(std::unique_ptr<game::Played> played, const GameDef& def) {
    if (played->world().character() == nullptr) return fail("no-player", "A game needs a playthrough with a player.");
    for (const std::filesystem::path& output : {def.record, def.screenshot})
        if (const Result<> free = played->level().check_outputs({&output, 1}); !free) return fail(free.error());

    Result<Renderer> renderer = Renderer::create({.presents = true});
    if (!renderer) {
        if (def.title_screen && !def.seconds && def.input.empty()) show_lack_of_gpu(def.name, renderer.error());
        return fail(renderer.error());
    }
    Result<game::Window> window =
        game::Window::open(def.size, def.full_screen.value_or(false), !renderer->is_software());
    if (!window) return fail(window.error());
    const std::string level_name = without_endings(played->level().path());
    auto state = std::make_unique<Game::State>(def, std::move(played), std::move(*window), std::move(*renderer));
    state->level_name = level_name.empty() ? def.name : level_name;
    if (const Result<> started = state->start(); !started) return fail(started.error());
    return state;
}

} // namespace

Result<> Game::State::start() {
    if (const Result<bool> attached = renderer.attach(window.for_renderer()); !attached) return fail(attached.error());
    const Result<game::Preferences> kept = game::read_preferences(game::config_folder(def.name) / "settings.json");
    if (!kept) report(kept.error().message);
    preferences = kept.value_or(game::Preferences());
    if (def.full_screen) (void)preferences.set("full_screen", *def.full_screen ? 1 : 0);
    if (def.vsync) (void)preferences.set("vsync", *def.vsync ? 1 : 0);
    picture = def.picture;
    follow_settings();
    apply_preferences();
    hud.detail = is_a_game() ? game::Hud::Detail::none : game::Hud::Detail::keys;
    if (Result<> opened = open_shell(); !opened) return opened;

    if (Playthrough* game = playthrough()) {
        game->replay(def.input);
        const bool would_fall = !def.flying && !is_a_game() && !has_ground(game->world());
        if (def.input.empty() && (def.flying || would_fall)) game->give({.press = {"fly"}});
        if (def.input.empty() && would_fall) hud.say("There is no ground here, so you are flying");
    }
    const bool runs_by_itself = !def.input.empty() || def.seconds || playthrough() == nullptr;
    if (def.title_screen && !runs_by_itself) show_page("title");
    return {};
}

void Game::State::follow_settings() {
    if (!controls.actions().empty() && settings == played->settings()) return;
    settings = played->settings();
    for (Interface* interface : {&widgets, &menu, &hud.interface})
        if (const Result<> styled = interface->set_style(settings.font_file, settings.accent);
            !styled && interface == &menu)
            report(styled.error().message);
    for (const ActionDef& action : settings.actions)
        for (const std::string& control : action.controls)
            if (!game::is_a_control(control))
                report(fmt::format("The action \"{}\" names \"{}\", which is no key or button.", action.name, control));
    apply_preferences();
}

void Game::State::apply_preferences() {
    controls.bind(game::bound_actions(settings, preferences.bindings));
    controls.mouse_speed = preferences["mouse_speed"];
    controls.inverts_mouse = preferences["invert_mouse"] != 0;
    hud.list_keys(controls.actions());
    window.set_full_screen(preferences["full_screen"] != 0);
}

void Game::State::report(const std::string& message) {
    print_to_terminal(message);
    hud.say(message);
}

Result<> Game::State::advance(double seconds) {
    Playthrough* game = playthrough();
    const bool is_stopped = game != nullptr && (!page.empty() || scene_prepared != game->level().scene().identity());
    audio.set_paused(is_stopped);
    if (is_stopped) return {};
    has_begun = true;
    const double played_seconds = game != nullptr ? game->seconds() + game->unspent_seconds() : 0;
    const double left = std::max(def.seconds.value_or(infinity) - played_seconds, 0.0);
    if (Result<> advanced = played->advance(std::min(snapped(seconds), left)); !advanced) return advanced;

    const Scene& scene = played->level().scene();
    audio.set_volume(preferences["volume"]);
    audio.set_bus_volume("music", preferences["music_volume"]);
    for (const char* bus : {"effects", "interface"}) audio.set_bus_volume(bus, preferences["effects_volume"]);
    audio.update(scene, played->world().collision(), played->listener(), seconds);
    for (const Error& message : played->take_messages()) {
        if (message.code == "said")
            hud.say(message.message);
        else if (message.code == "printed")
            print_to_terminal(message.message);
        else
            report(message.message);
    }
    if (game == nullptr) return {};
    if (left < Playthrough::step_seconds * 1e-3 && !game->is_loading()) is_running = false;
    if (game->has_ended() && def.title_screen && !def.seconds && def.input.empty()) show_page("end");
    if (game->has_ended() && page.empty()) is_running = false;
    return {};
}

Result<> Game::State::finish() {
    if (std::exchange(has_finished, true)) return {};
    end_recording();
    if (preferences_changed)
        if (const Result<> kept = game::write_preferences(game::config_folder(def.name) / "settings.json", preferences);
            !kept)
            report(kept.error().message);
    if (def.screenshot.empty()) return {};
    // The last frame may have been a loading screen, or have been drawn small to keep up.
    constexpr int settling_frames = 8;
    def.frame_rate = 0;
    for (int settled = 0; settled < settling_frames;
         settled += scene_prepared == played->level().scene().identity() ? 1 : 0)
        if (Result<> drawn = draw(Playthrough::step_seconds); !drawn) return drawn;
    return renderer.screenshot(overlay).and_then([&](const Image& image) { return save_png(def.screenshot, image); });
}

Game::Game(std::unique_ptr<State> state) : state_(std::move(state)) {}
Game::Game(Game&&) noexcept = default;
Game& Game::operator=(Game&&) noexcept = default;
Game::~Game() = default;

Result<Game> Game::open(Playthrough playthrough, const GameDef& def) {
    Result<std::unique_ptr<State>> state = open_state(game::played_alone(std::move(playthrough)), def);
    if (!state) return fail(state.error());
    return Game(std::move(*state));
}

Result<Game> Game::join(Level level, const ClientDef& server, const GameDef& def) {
    Result<std::unique_ptr<State>> state =
        game::played_on_server(std::move(level), server).and_then([&](std::unique_ptr<game::Played>&& played) {
            return open_state(std::move(played), def);
        });
    if (!state) return fail(state.error());
    return Game(std::move(*state));
}

Result<bool> Game::frame() {
    const ProfileSpan span("frame");
    State& state = *state_;
    if (state.has_finished) return false;
    const State::Clock::time_point now = State::Clock::now();
    const double elapsed =
        std::chrono::duration<double>(now - std::exchange(state.last_frame, now).value_or(now)).count();
    const double seconds = std::min(elapsed, longest_frame_seconds);
    if (elapsed > 0) state.frame_graph.add(1000 * elapsed, state.stats.gpu_ms);
    state.frame_ms += (1000 * elapsed - state.frame_ms) * std::min(elapsed / status_easing_seconds, 1.0);

    state.follow_settings();
    state.take_input(seconds);
    state.advance_shell(seconds);
    Result<> done = state.is_running ? state.advance(seconds) : Result<>();
    state.keep_saving();
    if (state.window.minimised() && state.scene_prepared == state.played->level().scene().identity())
        SDL_WaitEventTimeout(nullptr, minimised_wait_ms);
    else if (done)
        done = state.draw(seconds);

    if (!done) state.def.screenshot.clear();
    if (!done || !state.is_running)
        if (const Result<> finished = state.finish(); !finished) return fail(finished.error());
    if (!done) return fail(done.error());
    return state.is_running;
}

Result<> Game::run() {
    Result<bool> goes_on = true;
    while (goes_on.value_or(false)) goes_on = frame();
    if (!goes_on) return fail(goes_on.error());
    return {};
}

Playthrough* Game::playthrough() {
    return state_->playthrough();
}

void Game::say(std::string message) {
    state_->hud.say(std::move(message));
}

void Game::set_paused(bool paused) {
    if (paused != is_paused()) state_->show_page(paused ? "pause" : "");
}

bool Game::is_paused() const {
    return !state_->page.empty();
}

void Game::quit() {
    state_->is_running = false;
}

} // namespace fold
