#include "render/surroundings/domes.hpp"

#include <algorithm>
#include <cassert>

namespace fold::render {
namespace {

constexpr uint fine_patches = shader::coarse_patches * 16;
constexpr uint least_tile_side = 32;

void unwrap(const Recording& recording, const gpu::Image& source, const dmat4* dome_from_face, const gpu::Image& dome) {
    const bool is_face = dome_from_face != nullptr;
    Pass pass = Pass(recording).changes_tables();
    const shader::UnwrapPush push{.face_from_dome =
                                      shader::to_affine(is_face ? glm::transpose(*dome_from_face) : dmat4(1)),
                                  .source = pass.input(source),
                                  .target = pass.output(dome),
                                  .is_face = is_face ? 1U : 0U};
    pass.run_over(uvec2(shader::dome_side), recording.programs.compute("surroundings/unwrap.comp"), push);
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
    const gpu::Buffer patches =
        recording.scratch.buffer(recording.commands, (shader::coarse_patches + fine_patches) * sizeof(shader::Patch));
    for (const uint coarse : {0, 1}) {
        Pass pass(recording);
        pass.run(recording.programs.compute("surroundings/patches.comp"),
                 shader::PatchesPush{pass.output(patches), pass.input(dome), coarse},
                 shader::groups_for(coarse != 0 ? shader::coarse_patches : fine_patches));
    }
    for (uint level = 1; level < shader::dome_levels; ++level) {
        Pass pass = Pass(recording).changes_tables();
        pass.run_over(uvec2(std::max(shader::dome_side >> level, least_tile_side)),
                      recording.programs.compute("surroundings/blur.comp"),
                      shader::DomeBlurPush{pass.input(patches), pass.output(dome), static_cast<int>(level)});
    }
}

void fade_dome(const Recording& recording, const gpu::Image& dome, const gpu::Image& goal, float share) {
    Pass pass = Pass(recording).changes_tables();
    const shader::FadePush push{
        .goal = pass.input(goal), .image = pass.input(dome), .target = pass.output(dome), .share = share};
    pass.run_over({shader::dome_width, shader::dome_side}, recording.programs.compute("surroundings/fade.comp"), push);
}

} // namespace fold::render
