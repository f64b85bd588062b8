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
    /// In place of `rgba`: the bytes of its file. Only an `AssetLibrary` that keeps no pixels gives such an image.
    std::string encoded;
};

/// Linear RGB radiance, top row first.
struct HdrImage {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<vec3> pixels;
    std::string encoded; ///< In place of `pixels`, as for an `Image`.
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

    static void declare(auto& it) {
        it.shorthand(true);
        it.field("path", it->path, "An image file.")
            .names_file({".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp"})
            .loaded_into(it->image);
        it.field("wrap_u", it->sampler.wrap_u, "What lies beyond the left and right edges.")
            .one_of({"repeat", "clamp", "mirror"});
        it.field("wrap_v", it->sampler.wrap_v, "What lies beyond the top and bottom edges.")
            .one_of({"repeat", "clamp", "mirror"});
        it.field("nearest", it->sampler.nearest, "Magnify without filtering.");
        it.field("mipmaps", it->sampler.mipmaps, "Filter when the image is small on screen.");
        it.field("uv_set", it->uv_set, "Which of the mesh's two sets of UVs to use.").range(0, 1);
        it.field("offset", it->offset, "Added to the UVs last.");
        it.field("scale", it->scale, "Multiplies the UVs first.");
        it.field("rotation", it->rotation, "Radians by which the UVs turn.");
    }
};

} // namespace fold
