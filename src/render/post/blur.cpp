#include "render/post/blur.hpp"

#include "render/common/images.hpp"

#include <algorithm>

namespace fold::render {
namespace {

/// So many of the widest disc's radius, and of the tiles, span the picture's height. Neither is under `least_pixels`.
constexpr float discs_in_height = 40;
constexpr uint tiles_in_height = 120;
constexpr uint least_pixels = 8;

/// As in blur.glsl.
struct Pass {
    uint source = 0;
    uint target = 0;
    uint reaches = 0;
    uint tile = 0;
    float disc_scale = 0;
    float focus_nearness = 0;
    float widest_disc = 0;
    float half_shutter = 0;
    float longest_streak = 0;
    uint turn = 0;
};

} // namespace

gpu::Image Blur::apply(const Recording& recording, gpu::Image radiance, const Camera& camera, uint turn) {
    const bool defocus = camera.aperture > 0 && camera.focus_distance > 0;
    const bool streaks = camera.motion_blur > 0;
    if (!defocus && !streaks) return radiance;

    const uvec2 size = recording.constants.size;
    const float widest = std::max(static_cast<float>(size.y) / discs_in_height, float{least_pixels});
    Pass pass{.tile = std::max(size.y / tiles_in_height, least_pixels), .turn = turn};
    if (defocus) {
        pass.disc_scale = static_cast<float>(std::min(camera.aperture / 2 * recording.constants.focal, 1e12));
        pass.focus_nearness = static_cast<float>(std::min(1 / camera.focus_distance, 1e12));
        pass.widest_disc = widest;
    }
    if (streaks) {
        pass.half_shutter = static_cast<float>(std::min(camera.motion_blur, 1.0) / 2);
        pass.longest_streak = 2 * widest;
    }
    const uvec2 tiles = (size + pass.tile - 1U) / pass.tile;
    pass.reaches = fit(recording, reaches_, tiles).sampled();
    const auto run = [&](const char* shader, const char* defines, const gpu::Image& from, const gpu::Image& to) {
        pass.source = from.sampled();
        pass.target = to.storage();
        recording.run_over(size_of(to), recording.programs.compute(shader, defines), pass);
        return to;
    };

    recording.commands.mark("camera blur");
    run("post/reaches.comp", "", radiance, fit(recording, tiles_, tiles));
    run("post/reaches.comp", "SPREAD", tiles_, reaches_);
    if (defocus) radiance = run("post/defocus.comp", "", radiance, fit(recording, defocused_, size));
    if (streaks) radiance = run("post/streaks.comp", "", radiance, fit(recording, streaked_, size));
    return radiance;
}

} // namespace fold::render
