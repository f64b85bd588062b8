#pragma once

#include "render/common/programs.hpp"

/// Every pipeline that a frame can ask for, so that workers can make them beforehand.
namespace fold::render {

/// The hardware's rasteriser, for the eye or for a light.
Recipe raster_recipe(bool shadow, const std::string& defines);

/// Those that take in a scene.
std::span<const Recipe> scene_recipes();
/// Those that draw it and show it, the slowest to compile first.
std::span<const Recipe> picture_recipes();
/// Those of bounced light and lit fog.
std::span<const Recipe> ray_recipes();
/// Those that the path tracer needs besides.
std::span<const Recipe> path_recipes();

struct GraphUses {
    bool samples = false;        ///< It is evaluated for what the eye sees.
    bool fragment_tests = false; ///< The rasteriser tests its alpha.
    bool rays = false;
};

/// Those that a material graph is spliced into.
std::vector<Recipe> graph_recipes(const GraphUses& uses);

} // namespace fold::render
