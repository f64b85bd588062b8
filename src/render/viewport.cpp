#include "render/viewport.hpp"

namespace fold::render {
namespace {

shader::Belonging describe_belonging(const Scene& scene, ObjectId object, const Pose& eye) {
    if (!object) return {none, none};
    ObjectId body = object;
    while (body && scene.runtime_pose(body) == nullptr) body = scene.parent(body);
    const Topology& topology = *scene.topology();
    const OpeningIndex entry = body ? topology.find(scene.runtime_pose(body)->straddles) : no_opening;
    if (entry == no_opening) return {object.row, none};
    const auto gap_to = [&](const Opening& end) {
        return end.space == eye.space ? glm::distance(end.centre(), eye.place().position) : infinity;
    };
    const Opening& exit = topology.exit_of(entry);
    return {object.row, (gap_to(exit) < gap_to(topology[entry]) ? exit : topology[entry]).portal.row};
}

/// The width is rounded up, so that the picture is covered.
uvec2 drawn_size(uvec2 size, double resolution) {
    const uint height = std::max(static_cast<uint>(std::lround(size.y * resolution)), 1U);
    return {(std::uint64_t{size.x} * height + size.y - 1) / size.y, height};
}

bool upscales_temporally(const RenderSettings& settings, const gpu::Device& device) {
    if (settings.upscaling == Upscaling::automatic) return has_history(settings) && !device.is_software();
    return has_history(settings) && settings.upscaling == Upscaling::temporal;
}

} // namespace

void Viewport::follow(const Scene& scene, const ViewportDef& def, bool has_picture) {
    def_ = def;
    const Eye& eye = def.eye;
    const Shot last = std::move(shot_);
    const bool same_projection = (last.camera.orthographic_height > 0) == (eye.camera.orthographic_height > 0);
    const bool carries_on =
        last.topology && !eye.cut && same_projection && (eye.crossed || last.eye.space == eye.pose.space);
    shot_ = {.topology = scene.topology(),
             .previous_topology = last.topology ? last.topology : scene.topology(),
             .eye = eye.pose,
             .previous_space_from_eye =
                 carries_on ? eye.crossed.value_or(dmat4(1)) * last.eye.space_from_local : eye.pose.space_from_local,
             .camera = eye.camera,
             .previous_camera = carries_on ? last.camera : eye.camera,
             .avatar = describe_belonging(scene, eye.avatar, eye.pose),
             .held = describe_belonging(scene, eye.held, eye.pose)};
    continues_ = carries_on && has_picture;
}

Lit Viewport::record(Recording& recording, Passes& passes, RenderSettings settings, Continuity continuity,
                     const Destination& destination, FrameStats& stats) {
    if (continuity == Continuity::next && !continues_) continuity = Continuity::cut;
    if (continuity == Continuity::cut) depths_.forget();
    if (continuity != Continuity::redrawn) sample_index_ = continuity == Continuity::cut ? 0 : sample_index_ + 1;
    const uvec2 size = size_of(def_);
    const uvec2 drawn = def_.screen ? size : drawn_size(size, settings.resolution);
    const bool temporal = drawn.y < size.y && upscales_temporally(settings, recording.device());
    settings.width = drawn.x;
    settings.height = drawn.y;
    shot_.sample_index = sample_index_;
    shot_.jitter = Post::jitter(settings, sample_index_);
    shot_.upscaling = temporal ? static_cast<float>(size.y) / static_cast<float>(drawn.y) : 1;

    ray_past_.continuity = continuity;
    Lit lit = passes.draw(recording, shot_, settings, depths_, stats, &ray_past_);
    if (has_history(settings) && !destination.needs_surfaces) lit.surfaces = {};
    const bool stretched = drawn != size && !temporal;
    gpu::Image own_picture;
    const auto make_own = [&]() -> const gpu::Image& {
        return own_picture = recording.scratch_image(drawn, picture_format);
    };
    const PictureArea area = def_.screen || stretched ? PictureArea{make_own, uvec2(0), drawn}
                                                      : PictureArea{destination.picture, def_.corner, size};
    lit = post_.run(recording, std::move(lit), shot_.camera, settings, continuity, passes.edited(), area);
    if (def_.screen) passes.materials().textures().replace(recording, *def_.screen, own_picture);
    const ivec2 corner(def_.corner);
    if (stretched)
        recording.commands.stretch(own_picture, destination.picture(), {{corner.x, corner.y}, {size.x, size.y}});
    return lit;
}

} // namespace fold::render
