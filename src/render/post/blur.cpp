#include "render/post/blur.hpp"

#include "render/common/images.hpp"
#include "render/common/pass.hpp"

#include <algorithm>

namespace fold::render {
namespace {

/// So many of the widest disc's radius, and of the tiles, span the picture's height. Neither is under `least_pixels`.
constexpr float discs_in_height = 40;
constexpr uint tiles_in_height = 120;
constexpr uint least_pixels = 8;

} // namespace

gpu::Image blur_by_camera(const Recording& recording, const Lit& lit, const Camera& camera, uint turn) {
    const bool defocus = camera.aperture > 0 && camera.focus_distance > 0;
    const bool streaks = camera.motion_blur > 0;
    if (!defocus && !streaks) return lit.radiance;
    recording.commands.mark("camera blur");

    const uvec2 size = recording.viewport.size;
    const float widest = std::max(static_cast<float>(size.y) / discs_in_height, float{least_pixels});
    const uint tile = std::max(size.y / tiles_in_height, least_pixels);
    shader::BlurPush push{.tile = static_cast<int>(tile), .turn = turn};
    if (defocus) {
        // Parallel rays blur as a perspective lens would that showed the plane of focus at the same size.
        const double focal = recording.viewport.focal * (camera.orthographic_height > 0 ? camera.focus_distance : 1);
        push.disc_scale = static_cast<float>(std::min(camera.aperture / 2 * focal, 1e12));
        push.focus_nearness = static_cast<float>(std::min(1 / camera.focus_distance, 1e12));
        push.widest_disc = widest;
    }
    if (streaks) {
        push.half_shutter = static_cast<float>(std::min(camera.motion_blur, 1.0) / 2);
        push.longest_streak = 2 * widest;
    }
    gpu::Image reaches;
    const auto run = [&](const char* shader, const char* defines, const gpu::Image& source, uvec2 target_size) {
        gpu::Image target = recording.scratch_image(target_size);
        Pass pass = Pass(recording).reads(lit.visible, lit.velocity);
        push.source = pass.input(source);
        push.reaches = pass.input(reaches);
        push.target = pass.output(target);
        pass.run_over(target_size, recording.programs.compute(shader, defines), push);
        return target;
    };

    const uvec2 tiles = (size + tile - 1U) / tile;
    const gpu::Image of_each_tile = run("post/reaches.comp", "", {}, tiles);
    reaches = run("post/reaches.comp", "SPREAD", of_each_tile, tiles);
    gpu::Image radiance = lit.radiance;
    if (defocus) radiance = run("post/defocus.comp", "", radiance, size);
    if (streaks) radiance = run("post/streaks.comp", "", radiance, size);
    return radiance;
}

} // namespace fold::render
