#pragma once

#include <foldspace/render/settings.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace fold::bench {

struct Options {
    RenderSettings settings{.width = 1920, .height = 1080};
    int frames = 0; ///< Zero chooses by the device.
    std::vector<int> wall_sides{1, 2, 4, 8, 16};
    std::filesystem::path showcase = "examples/showcase.level.json";
    std::filesystem::path output; ///< A folder for the pictures and the plot, or empty.
    bool passes = false;
};

std::vector<std::string> section_names();

/// Prints each section's table. Returns whether every pair of pictures that should agree does.
bool run_suite(Options options, const std::vector<std::string>& wanted);

} // namespace fold::bench
