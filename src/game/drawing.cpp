// A game's picture, and what lies over it.
#include "game/state.hpp"

#include <foldspace/render/rasterisers.hpp>

#include <fmt/core.h>

namespace fold {
namespace {

constexpr double software_frame_rate = 20;
constexpr double least_share = 0.05;
constexpr double most_share = 2;
constexpr int loading_frame_ms = 15;
constexpr double high_quality = 3;
constexpr double medium_quality = 2;

} // namespace

void Game::State::choose_picture(double seconds) {
    const double quality = preferences["quality"];
    const double reachable_rate = renderer.is_software() ? software_frame_rate : infinity;
    const double frame_rate = def.frame_rate.value_or(std::min(preferences["frame_rate"], reachable_rate));
    picture.width = window.size().x;
    picture.height = window.size().y;
    picture.frame_seconds = seconds;
    picture.live = true;
    picture.target_seconds = frame_rate > 0 ? 1 / frame_rate : 0;
    picture.resolution = std::clamp(def.picture.resolution * preferences["resolution"], least_share, most_share);
    picture.upscaling = preferences["upscaling"] != 0 ? def.picture.upscaling : Upscaling::stretch;
    const auto bounce = static_cast<BounceQuality>(std::lround(preferences["bounce"]));
    picture.bounce = bounce != BounceQuality::automatic ? bounce : def.picture.bounce;
    picture.ambient_occlusion = def.picture.ambient_occlusion && quality >= high_quality && !is_overloaded;
    picture.anti_aliasing = def.picture.anti_aliasing && quality >= medium_quality;
    // A game's puzzles may need their light, at any quality.
    const bool is_spare = !is_a_game() && (quality < medium_quality || is_overloaded);
    picture.light_depth = is_spare ? 0 : def.picture.light_depth;
}

Result<bool> Game::State::prepare() {
    const Scene& scene = played->level().scene();
    const bool is_loading = playthrough() != nullptr && playthrough()->is_loading();
    if (!is_loading && scene_prepared == scene.identity()) return true;
    const Result<double> done = is_loading ? Result<double>(0) : renderer.prepare(scene, picture);
    if (!done) return fail(done.error());
    if (*done == 1) {
        scene_prepared = scene.identity();
        last_frame.reset();
        return true;
    }
    overlay = game::progress_bar(window.size(), *done);
    const Result<> shown = renderer.clear(window.size()).and_then([&] { return renderer.present(overlay); });
    if (!shown) return fail(shown.error());
    SDL_Delay(loading_frame_ms);
    return false;
}

// A software driver would take seconds to find that compute is best.
Result<> Game::State::choose_rasteriser(const Scene& scene, Eye& eye) {
    if (std::exchange(has_chosen_rasteriser, true) || renderer.is_software() || !picture.optimisations.compute_raster)
        return {};
    return time_rasterisers(renderer, scene, eye, picture).map([&](const RasteriserTimes& times) {
        picture.optimisations.compute_raster = times.compute_is_best();
        eye.cut = true;
        last_frame.reset();
    });
}

Result<> Game::State::draw(double seconds) {
    choose_picture(seconds);
    if (has_finished && playthrough() != nullptr && playthrough()->is_loading())
        if (Result<> loaded = playthrough()->advance(0); !loaded) return loaded;
    const Result<bool> is_ready = prepare();
    if (!is_ready) return fail(is_ready.error());
    if (!*is_ready) return {};

    const Scene& scene = played->level().scene();
    Eye eye = played->take_eye();
    if (Result<> chosen = choose_rasteriser(scene, eye); !chosen) return chosen;
    if (Result<> drawn = renderer.draw(scene, eye, picture); !drawn) return drawn;
    for (FrameStats& finished : renderer.finished_frames()) {
        stats = std::move(finished);
        for (std::string& warning : lasting_warnings.among(stats.warnings)) hud.say(std::move(warning));
        // A game's puzzles may need their light.
        if (stats.overloaded && !is_a_game() && !std::exchange(is_overloaded, true))
            report("Drawing is slow here, so ambient occlusion and light through openings are off");
    }

    overlay.clear();
    widgets.lay_out(scene, window.size());
    if (page.empty()) widgets.draw(overlay);
    if (!page.empty()) menu.draw(overlay);
    hud.draw(overlay, window.size(), status(), page.empty() && !widgets.is_interactive());
    if (hud.detail == game::Hud::Detail::status)
        frame_graph.draw(overlay, window.size(), picture.target_seconds * 1000);
    if (Result<> shown = renderer.present(overlay, preferences["vsync"] != 0); !shown) return shown;

    const std::string& space = scene.space_name(eye.pose.space);
    const std::string walked = fmt::format("{}{}{} - Foldspace", level_name, space.empty() ? "" : ": ", space);
    window.set_title(!settings.title.empty() ? settings.title : def.title_screen ? def.name : walked);
    return {};
}

std::string Game::State::status() {
    if (hud.detail == game::Hud::Detail::none) return {};
    std::string text =
        fmt::format("{:.1f} ms    {} × {}    {} view{}", frame_ms, std::lround(picture.width * stats.resolution),
                    std::lround(picture.height * stats.resolution), stats.views, stats.views == 1 ? "" : "s");
    if (hud.detail == game::Hud::Detail::status) text += fmt::format("    GPU {:.1f} ms", stats.gpu_ms);
    if (const double scale = played->world().character()->scale; std::abs(scale - 1) > 0.005)
        text += fmt::format("    size {:.3g}", scale);
    if (playthrough() != nullptr && playthrough()->is_flying()) text += "    flying";
    if (picture.debug_view != DebugView::none)
        text += fmt::format("    showing {}", debug_view_names.at(static_cast<std::size_t>(picture.debug_view)));
    return text;
}

void Game::State::save_screenshot() {
    std::filesystem::path path;
    std::error_code unreadable;
    for (int number = 1; path.empty() || std::filesystem::exists(path, unreadable); ++number)
        path = output_file(fmt::format("-{:03}.png", number));
    std::filesystem::create_directories(path.parent_path(), unreadable);
    const Result<> saved = renderer.picture().and_then([&](const Image& image) { return save_png(path, image); });
    report(saved ? "Saved " + path.string() : saved.error().message);
}

} // namespace fold
