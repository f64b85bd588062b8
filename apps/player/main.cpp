// `foldspace play`, and the program behind an exported game.
#include "play.hpp"

#include "core/exported.hpp"
#include "core/files.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <foldspace/core/profile.hpp>
#include <foldspace/scene/declaration.hpp>

namespace {

using fold::player::Options;

void add_window_options(CLI::App& app, Options& options, std::vector<unsigned>& size,
                        std::optional<double>& resolution) {
    fold::GameDef& game = options.game;
    app.add_option("--size", size, "The window's width and height (1280x720)")
        ->delimiter('x')
        ->expected(2)
        ->allow_extra_args(false)
        ->check(CLI::Range(1, 16384).description(""))
        ->option_text("WxH");
    const auto add_switch = [&](const char* name, std::optional<bool>& setting, bool value, const char* help) {
        app.add_flag_callback(
            name, [&setting, value] { setting = value; }, help);
    };
    add_switch("--full-screen", game.full_screen, true, "Fill the screen");
    app.add_option("--depth", game.picture.depth, "How many openings sight crosses (16)")->check(CLI::Range(0, 64));
    app.add_flag("--plain", game.picture.plain,
                 "No anti-aliasing, LODs, ambient occlusion, post effects or soft shadows");
    app.add_option("--resolution", resolution,
                   "The share of the window's width and height to render (adapted to the frame rate)")
        ->check(CLI::Range(0.05, 2.0));
    app.add_option("--frame-rate", game.frame_rate,
                   "The frames a second that the resolution adapts to (60, or 20 on a software driver)")
        ->check(CLI::Range(1.0, 1000.0));
    add_switch("--vsync", game.vsync, true, "Frames wait for the screen, as they do unless the settings say not");
    add_switch("--no-vsync", game.vsync, false, "Frames do not wait for the screen");
    app.add_option("--input", options.input, "Replay an input file")->type_name("FILE");
    app.add_option("--record", game.record, "Write the input to a file at the end")->type_name("FILE");
    app.add_option("--seconds", game.seconds, "End after this long")->check(CLI::Range(0.0, 1e9));
    app.add_option("--screenshot", game.screenshot, "Save a picture of the window at the end")->type_name("PNG");
    app.add_flag("--json", options.json, "End by printing what simulate would");
}

void add_level_options(CLI::App& app, Options& options) {
    options.game.output = ".";
    options.game.title_screen = false;
    app.add_option("LEVEL", options.level, "A level, a Quake .map, a Pulsar .level or a glTF file")
        ->required()
        ->type_name("");
    app.add_option("--camera", options.camera, "Start at this camera instead of at the level's player")
        ->type_name("ID");
    app.add_flag("--fly", options.game.flying, "Start flying");
    app.add_flag("--title", options.game.title_screen, "Start at the title screen");
    app.add_option("--output", options.game.output, "The folder for screenshots and saves (the current one)")
        ->check(CLI::ExistingDirectory);
}

void add_joining_options(CLI::App& app, Options& options) {
    CLI::Option* join = app.add_option("--join", options.join, "Join a server that serves the same level")
                            ->type_name("HOST[:PORT]")
                            ->expected(0, 1)
                            ->default_str("127.0.0.1")
                            ->excludes("--input", "--record", "--seconds", "--json");
    if (!options.is_exported) join->excludes("--camera", "--fly");
    app.add_option("--token", options.token, "The server's join token")->needs(join);
}

/// An exported game has its level, and keeps its saves in the user's folders.
fold::Result<> read_manifest(const std::filesystem::path& engine, Options& options) {
    constexpr std::uintmax_t max_manifest_bytes = 1 << 20;
    const fold::Result<fold::Data> manifest =
        fold::read_file(engine / fold::exported::manifest, max_manifest_bytes).and_then(fold::Data::parse);
    if (!manifest) return fold::fail(manifest.error());
    options.game.name = (*manifest)["name"].text().value_or("game");
    options.level = engine.parent_path() / fold::exported::data_folder / (*manifest)["level"].text().value_or("");
    options.is_exported = true;
    return {};
}

} // namespace

int main(int count, char** arguments) {
    Options options;
    std::vector<unsigned> size;
    std::optional<double> resolution;
    std::string profile;
    CLI::App app("Play a level in a window. F1 shows and hides the keys.", "foldspace play");
    try {
        add_window_options(app, options, size, resolution);
        if (const std::optional<std::filesystem::path> engine = fold::exported::running_from()) {
            if (const fold::Result<> read = read_manifest(*engine, options); !read)
                throw std::runtime_error(read.error().message);
            app.name(options.game.name)->description("A game made with Foldspace.");
        } else {
            add_level_options(app, options);
        }
        add_joining_options(app, options);
        app.add_option("--profile", profile, "Write where the time went, for Perfetto")->type_name("FILE");
        app.parse(count, arguments);
        for (const std::optional<double>& number : {resolution, options.game.frame_rate, options.game.seconds})
            if (number && std::isnan(*number)) throw CLI::ValidationError("An option's value is not a number");
        if (size.size() == 2) options.game.size = {size[0], size[1]};
        options.game.picture.resolution = resolution.value_or(1);
        if (resolution) options.game.frame_rate = 0;
        const auto play = [&] { return fold::player::play(options); };
        const fold::Result<> played = fold::load_components().and_then([&] { return fold::profiled(profile, play); });
        if (!played) fmt::print(stderr, "foldspace: {}\n", played.error().message);
        return played ? 0 : 1;
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const std::exception& error) {
        fmt::print(stderr, "foldspace: {}\n", error.what());
        return 1;
    }
}
