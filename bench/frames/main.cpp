#include "suite.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

int main(int argc, char** argv) {
    fold::bench::Options options;
    std::vector<std::string> sections;
    CLI::App app(
        "Times Foldspace's frames against the same worlds without portals, and against other ways to draw them.");
    app.add_option("SECTION", sections, "By default all but traced and godot")
        ->check(CLI::IsMember(fold::bench::section_names()));
    app.add_option("--width", options.settings.width)->capture_default_str();
    app.add_option("--height", options.settings.height)->capture_default_str();
    app.add_option("--frames", options.frames, "Frames to time; by default 240, or 31 on a software driver")
        ->check(CLI::Range(1, 1000));
    app.add_option("--sides", options.wall_sides, "Openings along each side of the walls")->check(CLI::Range(1, 32));
    app.add_option("--showcase", options.showcase, "The showcase's level file");
    app.add_option("--model", options.model, "A glTF model, which bounce and traced show behind a door");
    app.add_option("--output", options.output, "A folder for the pictures and the plot");
    app.add_flag("--compute-raster,!--hardware-raster", options.settings.optimisations.compute_raster,
                 "Where opaque triangles are rasterised");
    app.add_flag_callback(
        "--bounce", [&] { options.settings.bounce = fold::BounceQuality::medium; },
        "Draw the showcase with its bounced light in every section");
    app.add_flag("--passes", options.passes, "Print each pass's milliseconds on stderr");
    app.add_flag("--lively,!--still", options.lively, "Whether doors, lamps and bodies move in the twins");
    bool start = false;
    app.add_flag("--start", start, "Print only the seconds from opening the showcase to its first picture");
    CLI11_PARSE(app, argc, argv);
    try {
        if (start) fold::bench::time_start(options);
        return start || fold::bench::run_suite(options, sections) ? 0 : 1;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
