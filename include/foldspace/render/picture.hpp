#pragma once

#include <foldspace/assets/texture.hpp>
#include <foldspace/core/ids.hpp>
#include <foldspace/core/result.hpp>

#include <filesystem>

namespace fold {

class Scene;

/// What each pixel's ray reached, top row first. Blended surfaces are in the radiance alone.
struct Layers {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<vec3> radiance; ///< Linear, before exposure.
    std::vector<float> depth;   ///< Along the camera's axis, unfolded. Infinite where nothing is hit.
    std::vector<ObjectId> object;
    std::vector<std::uint32_t> hops; ///< How many openings the ray crossed.
    std::vector<vec3> normal;        ///< The shading normal in the camera's axes, unfolded.
    std::vector<vec2> velocity;      ///< Pixels moved since the previous frame. Y points down.
};

/// Each of these replaces the file in one step, or fails with "cannot-write".
Result<> save_png(const std::filesystem::path& path, const Image& image);

/// Writes the channels R, G, B, Z, object, hops, N.X, N.Y, N.Z, velocity.X and velocity.Y. `object` indexes the
/// header's attribute `objects`, a JSON list of the scene's ids.
Result<> save_exr(const std::filesystem::path& path, const Layers& layers, const Scene& scene);

} // namespace fold
