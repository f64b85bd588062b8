#pragma once

#include <foldspace/core/math.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace fold {

/// Eight-bit RGBA pixels, top row first. The slot that uses it decides whether it is sRGB.
struct Image {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<std::uint8_t> rgba;
};

/// Linear RGB radiance, top row first.
struct HdrImage {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<vec3> pixels;
};

enum class Wrap { repeat, clamp, mirror };

struct Sampler {
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool nearest = false; ///< Magnify without filtering.
    bool mipmaps = true;

    bool operator==(const Sampler&) const = default;
};

/// An image as a material uses it. The UVs are scaled, then rotated, then offset, as in KHR_texture_transform.
struct Texture {
    std::shared_ptr<const Image> image; ///< Null leaves the slot empty.
    std::string path;                   ///< As a level names it. Empty inside a model.
    Sampler sampler;
    int uv_set = 0;
    vec2 offset{0};
    vec2 scale{1};
    float rotation = 0; ///< Radians.

    bool operator==(const Texture&) const = default;
};

} // namespace fold
