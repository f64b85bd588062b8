#pragma once

#include <foldspace/render/settings.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace fold::bench {

struct Options {
    RenderSettings settings{.width = 1920, .height = 1080, .bounce = BounceQuality::off};
    int frames = 0; ///< Zero chooses by the device.
    std::vector<int> wall_sides{1, 2, 4, 8, 16};
    std::filesystem::path showcase = "examples/showcase.level.json";
    std::filesystem::path model;  ///< For the section on bounced light, or empty.
    std::filesystem::path output; ///< A folder for the pictures and the plot, or empty.
    bool passes = false;
    bool lively = true; ///< Whether doors, lamps and bodies move in the twins.
};

std::vector<std::string> section_names();

/// Opens the showcase as a game does, and prints the seconds until its first picture is drawn.
void time_start(const Options& options);

/// Prints each section's table. Returns whether every pair of pictures that should agree does.
bool run_suite(Options options, const std::vector<std::string>& wanted);

} // namespace fold::bench
