#pragma once

#include <foldspace/assets/material.hpp>
#include <foldspace/level/checks.hpp>

/// What the renderer would refuse in a scene, found without a device.
namespace fold::render {

/// Distinct material graphs in use.
inline constexpr std::size_t max_programs = 1024;

/// An image that one slot reads as colour and another as data is two textures.
inline bool holds_color(TextureSlot slot) {
    return slot == TextureSlot::base_color || slot == TextureSlot::emissive || slot == TextureSlot::specular_color ||
           slot == TextureSlot::sheen_color;
}

/// Whether an image can be a texture, on a device that allows `max_side` pixels each way.
Result<> check_image(const Image& image, std::uint32_t max_side);

std::vector<Finding> check_cameras(const Scene& scene);
std::vector<Finding> check_material_counts(const Scene& scene);

} // namespace fold::render
