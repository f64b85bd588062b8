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
                     const gpu::Image& picture, FrameStats& stats) {
    if (continuity == Continuity::next && !continues_) continuity = Continuity::cut;
    if (continuity == Continuity::cut) depths_.forget();
    if (continuity != Continuity::redrawn) sample_index_ = continuity == Continuity::cut ? 0 : sample_index_ + 1;
    const uvec2 size = size_of(def_);
    settings.width = size.x;
    settings.height = size.y;
    shot_.sample_index = sample_index_;
    shot_.jitter = Post::jitter(settings, sample_index_);

    Lit lit = passes.draw(recording, shot_, settings, depths_, stats);
    const PictureArea area =
        def_.screen ? PictureArea{recording.scratch_image(size, picture_format)} : PictureArea{picture, def_.corner};
    lit = post_.run(recording, std::move(lit), shot_.camera, settings, continuity, passes.edited(), area);
    if (def_.screen) passes.materials().replace(recording, *def_.screen, area.image);
    return lit;
}

} // namespace fold::render
