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
/// Those of bounced light and lit fog. A material graph is spliced into the first.
std::span<const Recipe> ray_recipes();
/// Those that the path tracer needs besides.
std::span<const Recipe> path_recipes();
/// The others that a material graph is spliced into.
std::vector<Recipe> graph_recipes(bool tests_fragments);

} // namespace fold::render
