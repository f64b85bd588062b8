#include "render/window/overlay_pass.hpp"

#include "assets/images.hpp"
#include "render/common/images.hpp"

#include <algorithm>

namespace fold::render {
namespace {

/// Laid out as `OverlayPush::tiles`.
std::vector<uint> list_by_tile(std::span<const shader::OverlayRecord> quads, uvec2 size) {
    const uvec2 tiles = (size + shader::overlay_tile - 1U) / shader::overlay_tile;
    const auto for_each_touch = [&](auto visit) {
        for (auto index = static_cast<uint>(quads.size()); index-- > 0;) {
            const vec4 area = glm::clamp(quads[index].area, vec4(0), vec4(size - 1U, size - 1U));
            const glm::uvec4 range = glm::uvec4(area) / shader::overlay_tile;
            for (uint y = range.y; y <= range.w; ++y)
                for (uint x = range.x; x <= range.z; ++x) visit(y * tiles.x + x, index);
        }
    };
    // Each tile counts its quads, takes the end of its list, and steps back to the start as the list is filled.
    std::vector<uint> words(std::size_t{tiles.x} * tiles.y + 1);
    for_each_touch([&](uint tile, uint) { ++words[tile]; });
    auto end = static_cast<uint>(words.size());
    for (uint& word : words) word = end += word;
    words.resize(end);
    for_each_touch([&](uint tile, uint index) { words[--words[tile]] = index; });
    return words;
}

bool is_visible(const OverlayQuad& quad, uvec2 size) {
    return quad.color.a > 0 && glm::all(glm::lessThan(glm::max(quad.min, 0.0F), glm::min(quad.max, vec2(size))));
}

template <class T>
gpu::Buffer in_scratch(const Recording& recording, const std::vector<T>& values) {
    const std::span bytes = std::as_bytes(std::span(values));
    // Few sizes, so that later frames find their buffers made.
    gpu::Buffer buffer = recording.scratch.buffer(recording.commands, std::bit_ceil(bytes.size()));
    recording.commands.upload_bytes(buffer, 0, bytes);
    return buffer;
}

} // namespace

const gpu::Image& OverlayPass::uploaded(const Recording& recording, const std::shared_ptr<const Image>& image) {
    Kept& kept = images_[image.get()];
    if (kept.image) return kept.image;
    kept.source = image;
    kept.image =
        recording.commands.make_image({image->width, image->height, VK_FORMAT_R8G8B8A8_SRGB, gpu::ImageUse::texture});
    const Image decoded = image->encoded.empty() ? Image() : value_or_throw(with_pixels(*image));
    recording.commands.upload(kept.image,
                              std::as_bytes(std::span(image->encoded.empty() ? image->rgba : decoded.rgba)));
    return kept.image;
}

void OverlayPass::draw(const Recording& recording, const Overlay& overlay, const gpu::Image& picture,
                       const gpu::Image& target) {
    std::erase_if(images_, [](const auto& entry) { return entry.second.source.expired(); });
    const uvec2 size = size_of(target);
    std::vector<shader::OverlayRecord> quads;
    for (const OverlayQuad& quad : overlay) {
        if (!is_visible(quad, size)) continue;
        const vec2 half_size = (quad.max - quad.min) / 2.0F;
        quads.push_back({.area = {quad.min, quad.max},
                         .uvs = {quad.uv_min, quad.uv_max},
                         .color = quad.color,
                         .image = quad.image ? uploaded(recording, quad.image).sampled() : none,
                         .corner_radius = std::min({quad.corner_radius, half_size.x, half_size.y})});
    }

    const gpu::Buffer records = in_scratch(recording, quads);
    const gpu::Buffer tiles = in_scratch(recording, list_by_tile(quads, size));
    Pass pass(recording);
    const shader::OverlayPush push{.quads = pass.input(records),
                                   .tiles = pass.input(tiles),
                                   .size = size,
                                   .picture = pass.input(picture),
                                   .target = pass.output(target)};
    pass.run_over(size, recording.programs.compute("window/overlay.comp"), push);
}

} // namespace fold::render
