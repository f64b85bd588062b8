#include "game.hpp"

#include "controls.hpp"
#include "hands.hpp"
#include "joining.hpp"
#include "overlay.hpp"
#include "portal_pair.hpp"

#include <fmt/core.h>
#include <foldspace/audio/audio.hpp>
#include <foldspace/render/cameras.hpp>

#include <algorithm>
#include <chrono>
#include <utility>

namespace fold::player {
namespace {

using Clock = std::chrono::steady_clock;

/// After a longer frame the world slows down, rather than falling further behind.
constexpr double longest_frame = 0.25;
constexpr double gpu_frame_rate = 60;
constexpr double software_frame_rate = 20;
constexpr double status_easing_seconds = 0.25;

RenderSettings settings_for(const Options& options, const Renderer& renderer) {
    const double frame_rate =
        options.frame_rate.value_or(renderer.is_software() ? software_frame_rate : gpu_frame_rate);
    return {.depth = options.depth,
            .plain = options.plain,
            .resolution = options.resolution.value_or(1),
            .target_seconds = options.resolution ? 0 : 1 / frame_rate,
            .live = true};
}

class Game {
public:
    Game(const Options& options, Level& level, World& world, Client* client, Window& window, Renderer& renderer)
        : options_(options), level_(level), window_(window), renderer_(renderer), world_(world), client_(client),
          settings_(settings_for(options, renderer)) {
        level.stream(world_.eye_pose().space, true);
        flying_ = client == nullptr && (options.fly || !has_ground());
        if (flying_ && !options.fly) overlay_.say("There is no ground here, so you are flying");
    }

    Result<> run() {
        if (Result<> started = start(); !started) return started;
        for (Clock::time_point last = Clock::now(); running_;) {
            for (SDL_Event event; SDL_PollEvent(&event) != 0;)
                controls_.handle(event, SDL_GetRelativeMouseMode() == SDL_TRUE);
            const Clock::time_point now = Clock::now();
            const double elapsed = std::chrono::duration<double>(now - std::exchange(last, now)).count();
            const double seconds = std::min(elapsed, longest_frame);
            for (const Action action : controls_.take_actions())
                if (const Result<> done = act(action); !done) overlay_.say(done.error().message);
            if (Result<> advanced = advance(seconds); !advanced) return advanced;
            if (window_.minimised()) {
                SDL_WaitEventTimeout(nullptr, 50);
                continue;
            }
            frame_ms_ += (1000 * elapsed - frame_ms_) * std::min(elapsed / status_easing_seconds, 1.0);
            if (Result<> drawn = draw(seconds); !drawn) return drawn;
        }
        return {};
    }

private:
    bool has_ground() {
        const Character& character = *world_.character();
        if (level_.scene().environment(character.centre.space).gravity == dvec3(0)) return false;
        return world_.collision()
            .cast_ray({character.centre, -character.up}, infinity, {.ignore = world_.player_object()})
            .has_value();
    }

    /// Shows a bar until the renderer is ready for the level.
    Result<> start() {
        while (SDL_QuitRequested() == SDL_FALSE) {
            const Result<double> done = renderer_.prepare(level_.scene(), settings_);
            if (!done) return fail(done.error());
            if (*done == 1) break;
            const vec2 size = window_.size();
            const vec2 low(size.x / 4, size.y / 2 - 4);
            const vec2 length(size.x / 2, 0);
            const vec2 thickness(0, 8);
            const OverlayQuad track{
                .min = low, .max = low + length + thickness, .color = {1, 1, 1, 0.2F}, .corner_radius = 4};
            const OverlayQuad bar{
                .min = low, .max = low + length * static_cast<float>(*done) + thickness, .corner_radius = 4};
            const Result<> shown = renderer_.clear(size).and_then([&] { return renderer_.present({track, bar}); });
            if (!shown) return shown;
            SDL_Delay(15);
        }
        return {};
    }

    void note(FrameStats stats) {
        stats_ = std::move(stats);
        for (const std::string& warning : stats_.warnings) overlay_.say(warning);
        if (!stats_.overloaded || settings_.light_depth == 0) return;
        settings_.light_depth = 0;
        settings_.ambient_occlusion = false;
        report("Drawing is slow here, so ambient occlusion and light through openings are off");
    }

    /// For what should outlast the overlay.
    void report(const std::string& message) {
        fmt::print(stderr, "{}\n", message);
        overlay_.say(message);
    }

    void report(const Result<>& outcome, std::string_view done, const std::filesystem::path& file) {
        report(outcome ? fmt::format("{} {}", done, file.string()) : outcome.error().message);
    }

    /// The level's name with another ending, in the output folder.
    std::filesystem::path output_file(const std::string& ending) const {
        std::filesystem::path name = std::filesystem::path(options_.level).stem();
        if (name.extension() == ".level") name = name.stem();
        return std::filesystem::path(options_.output) / (name += ending);
    }

    std::filesystem::path save_path() const { return output_file(".save.json"); }

    void save_screenshot() {
        std::filesystem::path path;
        std::error_code unreadable;
        for (int number = 1; path.empty() || std::filesystem::exists(path, unreadable); ++number)
            path = output_file(fmt::format("-{:03}.png", number));
        report(renderer_.picture().and_then([&](const Image& picture) { return save_png(path, picture); }), "Saved",
               path);
    }

    void change_debug_view(std::size_t by) {
        const std::size_t next = (static_cast<std::size_t>(settings_.debug_view) + by) % debug_view_names.size();
        settings_.debug_view = static_cast<DebugView>(next);
    }

    /// Whether an action changes the world, which in a shared one only the server may do.
    static bool changes_world(Action action) {
        constexpr std::array changing{Action::blue_portal, Action::orange_portal, Action::use,   Action::fly,
                                      Action::respawn,     Action::save,          Action::resume};
        return std::find(changing.begin(), changing.end(), action) != changing.end();
    }

    Result<> act(Action action) {
        if (client_ != nullptr && changes_world(action))
            return fail("joined", "On a server you can only walk, run, jump and push");
        switch (action) {
        case Action::quit: running_ = false; break;
        case Action::escape:
            running_ = SDL_GetRelativeMouseMode() == SDL_TRUE;
            SDL_SetRelativeMouseMode(SDL_FALSE);
            break;
        case Action::capture_mouse: SDL_SetRelativeMouseMode(SDL_TRUE); break;
        case Action::primary: return act(hands_.holding() ? Action::throw_held : Action::blue_portal);
        case Action::blue_portal: return portals_.place(world_, PortalPair::blue);
        case Action::orange_portal: return portals_.place(world_, PortalPair::orange);
        case Action::remove_portals: portals_.remove(level_.scene()); break;
        case Action::use: return hands_.use(world_);
        case Action::throw_held: hands_.throw_held(world_); break;
        case Action::fly: flying_ = !flying_; break;
        case Action::respawn: world_.respawn(); break;
        case Action::overlay: overlay_.cycle(); break;
        case Action::next_view: change_debug_view(1); break;
        case Action::previous_view: change_debug_view(debug_view_names.size() - 1); break;
        case Action::save: report(world_.save_file(save_path()), "Saved", save_path()); break;
        case Action::resume: report(world_.resume_file(save_path()), "Resumed", save_path()); break;
        case Action::full_screen: window_.toggle_full_screen(); break;
        case Action::screenshot: save_screenshot(); break;
        }
        return {};
    }

    Result<> advance(double seconds) {
        CharacterInput input = controls_.take_input(seconds);
        input.fly = flying_;
        hands_.carry(world_, seconds);
        const Result<> advanced =
            client_ != nullptr ? client_->advance(seconds, input) : world_.advance(seconds, input);
        if (!advanced) return advanced;
        audio_.update(level_.scene(), world_.collision(), world_.eye_pose(), seconds);
        portals_.refresh(level_.scene());
        for (const Error& message : world_.take_messages()) report(message.message);
        return {};
    }

    std::string status(const FrameStats& stats) {
        std::string text =
            fmt::format("{:.1f} ms    {} x {}    {} view{}", frame_ms_, std::lround(settings_.width * stats.resolution),
                        std::lround(settings_.height * stats.resolution), stats.views, stats.views == 1 ? "" : "s");
        if (const double scale = world_.character()->scale; std::abs(scale - 1) > 0.005)
            text += fmt::format("    size {:.3g}", scale);
        if (flying_) text += "    flying";
        if (settings_.debug_view != DebugView::none)
            text += fmt::format("    showing {}", debug_view_names[static_cast<std::size_t>(settings_.debug_view)]);
        return text;
    }

    Result<> draw(double seconds) {
        const uvec2 size = window_.size();
        settings_.width = size.x;
        settings_.height = size.y;
        settings_.frame_seconds = seconds;
        const Eye eye = world_.take_eye();
        if (Result<> drawn = renderer_.draw(level_.scene(), eye, settings_); !drawn) return drawn;
        for (FrameStats& stats : renderer_.finished_frames()) note(std::move(stats));
        overlay_.draw(window_, status(stats_));
        if (Result<> shown = renderer_.present(window_.take_quads(), options_.vsync); !shown) return shown;
        const std::string& space = level_.scene().space_name(eye.pose.space);
        window_.set_title(
            fmt::format("{}{}{} - Foldspace", output_file("").filename().string(), space.empty() ? "" : ": ", space));
        return {};
    }

    const Options& options_;
    Level& level_;
    Window& window_;
    Renderer& renderer_;
    World& world_;
    Client* client_; ///< Null when playing alone.
    Audio audio_;
    RenderSettings settings_;
    FrameStats stats_;
    Controls controls_;
    Overlay overlay_;
    Hands hands_;
    PortalPair portals_;
    bool flying_ = false;
    bool running_ = true;
    double frame_ms_ = 0;
};

/// Prints the level's problems, and fails if any is an error.
Result<Level> open_level(const Options& options) {
    Result<Level> level = Level::open(options.level, {.streaming = options.join.empty()});
    if (!level) return level;
    std::optional<Error> first_error;
    for (const Problem& problem : level->problems()) {
        fmt::print(stderr, "{}\n", to_string(problem));
        if (problem.severity == Severity::error && !first_error)
            first_error = {problem.code, options.level + " has errors."};
    }
    if (first_error) return fail(*first_error);
    return level;
}

} // namespace

Result<> play(const Options& options) {
    Result<Level> level = open_level(options);
    if (!level) return fail(level.error());

    WorldDef def{.player = true, .hot_reload = true, .reload_own_file = true};
    if (!options.camera.empty()) {
        const Result<Eye> eye =
            choose_eye(level->scene(), options.camera, static_cast<double>(options.size.x) / options.size.y);
        if (!eye) return fail(eye.error());
        def.start = *eye;
    }
    std::optional<Window> window; // It must outlast the renderer.
    Result<Renderer> renderer = Renderer::create({.presents = true});
    if (!renderer) return fail(renderer.error());
    std::optional<Client> client;
    std::optional<World> own_world;
    if (options.join.empty()) {
        own_world.emplace(*level, def);
    } else {
        Result<Client> joined = join(level->scene(), options.join, options.token);
        if (!joined) return fail(joined.error());
        client = std::move(*joined);
    }
    Result<Window> opened = Window::open(options.size, options.full_screen, !renderer->is_software());
    if (!opened) return fail(opened.error());
    window = std::move(*opened);
    if (const Result<bool> attached = renderer->attach(window->for_renderer()); !attached)
        return fail(attached.error());
    return Game(options, *level, client ? client->world() : *own_world, client ? &*client : nullptr, *window, *renderer)
        .run();
}

} // namespace fold::player
