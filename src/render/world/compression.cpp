#include "render/world/compression.hpp"

#include "core/disk_cache.hpp"
#include "core/jobs.hpp"

#include <foldspace/core/profile.hpp>

#include <fmt/core.h>
#include <stb_dxt.h>
#include <stb_image_resize.h>

#include <algorithm>
#include <array>
#include <bit>

namespace fold::render {
namespace {

constexpr std::uint32_t block_side = 4;
/// It is part of each file's name, so raise it with any change to what is written.
constexpr int blocks_version = 1;

VkFormat block_format(const Image& image, Content content) {
    if (content == Content::normals) return VK_FORMAT_BC5_UNORM_BLOCK;
    bool opaque = true;
    for (std::size_t alpha = 3; opaque && alpha < image.rgba.size(); alpha += 4)
        opaque = image.rgba[alpha] == UINT8_MAX;
    if (content == Content::color) return opaque ? VK_FORMAT_BC1_RGB_SRGB_BLOCK : VK_FORMAT_BC3_SRGB_BLOCK;
    return opaque ? VK_FORMAT_BC1_RGB_UNORM_BLOCK : VK_FORMAT_BC3_UNORM_BLOCK;
}

std::size_t block_bytes(VkFormat format) {
    return format == VK_FORMAT_BC1_RGB_SRGB_BLOCK || format == VK_FORMAT_BC1_RGB_UNORM_BLOCK ? 8 : 16;
}

uvec2 blocks_across(uvec2 size) {
    return (size + block_side - 1U) / block_side;
}

Image halved(const Image& image, Content content) {
    Image half{std::max(image.width / 2, 1U), std::max(image.height / 2, 1U)};
    half.rgba.resize(std::size_t{half.width} * half.height * 4);
    const ivec2 from(image.width, image.height);
    const ivec2 to(half.width, half.height);
    // With that flag each channel is averaged by itself, as the GPU does for an exact texture.
    stbir_resize_uint8_generic(image.rgba.data(), from.x, from.y, 0, half.rgba.data(), to.x, to.y, 0, 4, 3,
                               STBIR_FLAG_ALPHA_PREMULTIPLIED, STBIR_EDGE_CLAMP, STBIR_FILTER_BOX,
                               content == Content::color ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR, nullptr);
    return half;
}

void compress_block(const Image& image, uvec2 block, VkFormat format, unsigned char* out) {
    const bool two_channels = format == VK_FORMAT_BC5_UNORM_BLOCK;
    const std::size_t channels = two_channels ? 2 : 4;
    std::array<unsigned char, std::size_t{block_side} * block_side * 4> texels{};
    for (std::uint32_t index = 0; index < block_side * block_side; ++index) {
        const uvec2 wanted = block * block_side + uvec2(index % block_side, index / block_side);
        const uvec2 pixel = glm::min(wanted, uvec2(image.width, image.height) - 1U);
        std::copy_n(&image.rgba[(std::size_t{pixel.y} * image.width + pixel.x) * 4], channels,
                    &texels[index * channels]);
    }
    if (two_channels)
        stb_compress_bc5_block(out, texels.data());
    else
        stb_compress_dxt_block(out, texels.data(), block_bytes(format) == 16 ? 1 : 0, STB_DXT_HIGHQUAL);
}

void compress_levels(const Image& image, Content content, Blocks& blocks) {
    Image smaller;
    for (std::size_t level = 0; level < blocks.starts.size(); ++level) {
        if (level > 0) smaller = halved(level == 1 ? image : smaller, content);
        const Image& source = level == 0 ? image : smaller;
        const uvec2 count = blocks_across({source.width, source.height});
        auto* const first = reinterpret_cast<unsigned char*>(&blocks.bytes[blocks.starts[level]]);
        parallel_for(count.y, [&](std::size_t y) {
            for (std::uint32_t x = 0; x < count.x; ++x)
                compress_block(source, uvec2(x, y), blocks.format,
                               first + (y * count.x + x) * block_bytes(blocks.format));
        });
    }
}

} // namespace

Blocks compress(const Image& image, Content content) {
    const ProfileSpan span("compress a texture");
    Blocks blocks{block_format(image, content)};
    const uvec2 size(image.width, image.height);
    std::size_t total = 0;
    const auto levels = static_cast<std::uint32_t>(std::bit_width(std::max(size.x, size.y)));
    for (std::uint32_t level = 0; level < levels; ++level) {
        const uvec2 count = blocks_across(glm::max(size >> level, 1U));
        blocks.starts.push_back(total);
        total += std::size_t{count.x} * count.y * block_bytes(blocks.format);
    }

    const CachedFile file("textures", {std::as_bytes(std::span(image.rgba))},
                          fmt::format("{} {} {}", size.x, static_cast<int>(blocks.format), blocks_version));
    blocks.bytes = file.read().value_or("");
    if (blocks.bytes.size() == total) return blocks;

    blocks.bytes.resize(total);
    compress_levels(image, content, blocks);
    file.write(blocks.bytes);
    return blocks;
}

} // namespace fold::render
