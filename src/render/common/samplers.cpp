#include "render/common/samplers.hpp"

#include <array>
#include <cassert>

namespace fold::render {
namespace {

constexpr float max_anisotropy = 16;
/// By `Wrap`.
constexpr std::array address_modes{VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                   VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};

/// In the order that `add_samplers` makes them.
constexpr uint index_of(const Sampler& sampler) {
    const uint wraps = static_cast<uint>(sampler.wrap_u) * 3 + static_cast<uint>(sampler.wrap_v);
    return shader::sampler_linear + 1 + wraps * 4 + (sampler.nearest ? 2 : 0) + (sampler.mipmaps ? 1 : 0);
}

static_assert(index_of({.wrap_v = Wrap::clamp, .mipmaps = false}) == shader::sampler_panorama);

} // namespace

void add_samplers(gpu::Device& device) {
    VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                             .magFilter = VK_FILTER_LINEAR,
                             .minFilter = VK_FILTER_LINEAR,
                             .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                             .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                             .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                             .maxAnisotropy = max_anisotropy,
                             .maxLod = VK_LOD_CLAMP_NONE};
    [[maybe_unused]] const uint first = device.add_sampler(info);
    assert(first == shader::sampler_linear);
    for (const VkSamplerAddressMode across : address_modes) {
        for (const VkSamplerAddressMode down : address_modes) {
            for (const bool nearest : {false, true}) {
                for (const bool mipmaps : {false, true}) {
                    info.addressModeU = across;
                    info.addressModeV = down;
                    info.magFilter = nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
                    info.minFilter = nearest && !mipmaps ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
                    info.maxLod = mipmaps ? VK_LOD_CLAMP_NONE : 0;
                    info.anisotropyEnable = mipmaps && !nearest && !device.is_software();
                    device.add_sampler(info);
                }
            }
        }
    }
}

uint sampler_index(const Sampler& sampler) {
    return index_of(sampler);
}

} // namespace fold::render
