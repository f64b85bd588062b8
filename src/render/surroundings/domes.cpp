#include "render/surroundings/domes.hpp"

#include <algorithm>
#include <cassert>

namespace fold::render {
namespace {

constexpr uint fine_patches = shader::coarse_patches * 16;
constexpr uint least_tile_side = 32;

void unwrap(const Recording& recording, const gpu::Image& source, const dmat4* dome_from_face, const gpu::Image& dome) {
    const bool is_face = dome_from_face != nullptr;
    const struct {
        shader::Affine face_from_dome;
        uint source, target, is_face;
    } push{shader::to_affine(is_face ? glm::transpose(*dome_from_face) : dmat4(1)), source.sampled(), dome.storage(),
           static_cast<uint>(is_face)};
    recording.run_over(uvec2(shader::dome_side), recording.programs.compute("surroundings/unwrap.comp"), push);
}

} // namespace

gpu::Image make_dome(const Recording& recording) {
    return recording.commands.make_image({shader::dome_width, shader::dome_side});
}

void unwrap_panorama(const Recording& recording, const gpu::Image& panorama, const gpu::Image& dome) {
    assert(panorama.def().width <= max_unwrapped_width);
    unwrap(recording, panorama, nullptr, dome);
}

void unwrap_face(const Recording& recording, const gpu::Image& face, const dmat4& dome_from_face,
                 const gpu::Image& dome) {
    unwrap(recording, face, &dome_from_face, dome);
}

void blur_dome(const Recording& recording, const gpu::Image& dome) {
    const gpu::Buffer patches(recording.device(), (shader::coarse_patches + fine_patches) * sizeof(shader::Patch));
    struct Push {
        std::uint64_t patches;
        uint image, level;
    };
    for (const uint coarse : {0, 1}) {
        recording.commands.dispatch(recording.programs.compute("surroundings/patches.comp"),
                                    Push{patches.address(), dome.sampled(), coarse},
                                    shader::groups_for(coarse != 0 ? shader::coarse_patches : fine_patches));
        recording.commands.barrier();
    }
    for (uint level = 1; level < shader::dome_levels; ++level) {
        const uint groups = std::max(shader::dome_side >> level, least_tile_side) / 8;
        recording.commands.dispatch(recording.programs.compute("surroundings/blur.comp"),
                                    Push{patches.address(), dome.storage(), level}, groups, groups);
        recording.commands.barrier();
    }
}

void fade_dome(const Recording& recording, const gpu::Image& dome, const gpu::Image& goal, float share) {
    const struct {
        uint goal, image, target;
        float share;
    } push{goal.sampled(), dome.sampled(), dome.storage(), share};
    recording.run_over({shader::dome_width, shader::dome_side}, recording.programs.compute("surroundings/fade.comp"),
                       push);
}

} // namespace fold::render
