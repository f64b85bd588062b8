#include "game.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <foldspace/scene/declaration.hpp>

int main(int count, char** arguments) {
    fold::player::Options options;
    std::vector<unsigned> size;
    CLI::App app("Walk through a level in a window. F1 shows and hides the keys.", "foldspace play");
    app.add_option("LEVEL", options.level, "A level, a Pulsar .level or a glTF file")->required()->type_name("");
    app.add_option("--camera", options.camera, "Start at this camera instead of at the level's player")
        ->type_name("ID");
    app.add_option("--size", size, "The window's width and height (1280x720)")
        ->delimiter('x')
        ->expected(2)
        ->allow_extra_args(false)
        ->check(CLI::Range(1, 16384).description(""))
        ->option_text("WxH");
    app.add_flag("--full-screen", options.full_screen, "Fill the screen");
    app.add_flag("--fly", options.fly, "Start flying");
    app.add_option("--depth", options.depth, "How many openings sight crosses (16)")->check(CLI::Range(0, 64));
    app.add_flag("--plain", options.plain, "No anti-aliasing, LODs, ambient occlusion, post effects or soft shadows");
    app.add_option("--resolution", options.resolution,
                   "The share of the window's width and height to render (adapted to the frame rate)")
        ->check(CLI::Range(0.05, 2.0));
    app.add_option("--frame-rate", options.frame_rate,
                   "The frames a second that the resolution adapts to (60, or 20 on a software driver)")
        ->check(CLI::Range(1.0, 1000.0));
    app.add_flag("--vsync,!--no-vsync", options.vsync, "Whether frames wait for the screen (they do)");
    app.add_option("--output", options.output, "The folder for screenshots and saves (the current one)")
        ->check(CLI::ExistingDirectory);
    CLI::Option* join = app.add_option("--join", options.join, "Join a server that serves the same level")
                            ->type_name("HOST[:PORT]")
                            ->expected(0, 1)
                            ->default_str("127.0.0.1")
                            ->excludes("--camera", "--fly");
    app.add_option("--token", options.token, "The server's join token")->needs(join);
    try {
        app.parse(count, arguments);
        if (options.resolution && std::isnan(*options.resolution))
            throw CLI::ValidationError("--resolution", "not a number");
        if (size.size() == 2) options.size = {size[0], size[1]};
        const fold::Result<> played = fold::load_components().and_then([&] { return fold::player::play(options); });
        if (!played) fmt::print(stderr, "foldspace: {}\n", played.error().message);
        return played ? 0 : 1;
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const std::exception& error) {
        fmt::print(stderr, "foldspace: {}\n", error.what());
        return 1;
    }
}
