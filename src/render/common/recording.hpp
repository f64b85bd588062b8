#pragma once

#include "gpu/scratch.hpp"
#include "render/common/layouts.hpp"
#include "render/common/programs.hpp"

namespace fold::render {

using shader::none;
using shader::uint;

/// Where a buffer stands in the shaders' `pass`.
using Slot = std::uint64_t shader::PassBuffers::*;

/// A buffer that one pass hands on to others. An empty one is null in the shaders.
struct PassBuffer {
    Slot slot = nullptr;
    gpu::Buffer buffer;
};

inline constexpr VkFormat radiance_format = VK_FORMAT_R16G16B16A16_SFLOAT;
inline constexpr VkFormat picture_format = VK_FORMAT_R8G8B8A8_UNORM;
inline constexpr VkClearColorValue opaque_black{{0, 0, 0, 1}};

/// What passes record into, and the constants that they all see. No pass changes those.
struct Recording {
    gpu::Commands& commands;
    Programs& programs;
    gpu::Scratch& scratch;
    shader::SceneTables scene{};
    shader::LightTables lights{};
    shader::ViewportConstants viewport{};
    shader::RayTables rays{};

    gpu::Device& device() const { return commands.device(); }
    /// Whether one of the `shader::option_…` flags is set.
    bool option(uint flag) const { return (viewport.options & flag) != 0; }
    std::size_t pixel_count() const { return std::size_t{viewport.size.x} * viewport.size.y; }

    /// These three give memory to later passes as soon as their last handle is dropped.
    PassBuffer scratch_buffer(Slot slot, std::size_t bytes) const { return {slot, scratch.buffer(commands, bytes)}; }
    PassBuffer filled_buffer(Slot slot, std::size_t bytes, uint word) const {
        PassBuffer made = scratch_buffer(slot, bytes);
        commands.fill(made.buffer, word);
        return made;
    }
    gpu::Image scratch_image(uvec2 size, VkFormat format = radiance_format) const {
        return scratch.image(commands, {size.x, size.y, format});
    }

    template <class T>
    std::uint64_t stage(const std::vector<T>& values) const {
        return commands.stage_bytes(std::as_bytes(std::span(values))).address;
    }
};

} // namespace fold::render
