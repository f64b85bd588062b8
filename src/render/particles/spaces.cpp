#include "render/particles/spaces.hpp"

#include "render/common/changed.hpp"

#include <foldspace/scene/simulation_components.hpp>

#include <utility>

namespace fold::render {
namespace {

/// An opening that seems to move faster, in metres and radians a second, has been put somewhere else.
constexpr double fastest_hatch = 100;
constexpr double fastest_hatch_spin = 20;

dquat rotation_in(const dmat4& matrix, double scale) {
    return glm::normalize(glm::quat_cast(dmat3(matrix) / scale));
}

shader::Hatch describe_hatch(const Opening& opening) {
    const bool solid = !opening.passes_bodies || opening.mirror;
    return {.centre_hi = opening.centre(),
            .flags = (opening.shape == OpeningShape::ellipse ? shader::hatch_ellipse : 0) |
                     (opening.enterable ? shader::hatch_enterable : 0) | (solid ? shader::hatch_solid : 0),
            .centre_lo = shader::low_part(opening.centre()),
            .normal = opening.normal(),
            .space = opening.space.slot,
            .across_x = vec3(opening.space_from_opening[0]),
            .across_y = vec3(opening.space_from_opening[1]),
            .half_size = opening.half_size,
            .scale = static_cast<float>(opening.scale),
            .turn = to_shader_turn(solid ? dquat(1, 0, 0, 0) : rotation_in(opening.exit_from_entry, opening.scale)),
            .velocity = vec3(0),
            .spin = vec3(0)};
}

void measure_hatch(const Opening& before, const Opening& now, double seconds, shader::Hatch& hatch) {
    if (before.space != now.space || before.space_from_opening == now.space_from_opening) return;
    const dvec3 velocity = (now.centre() - before.centre()) / seconds;
    const dquat turn = rotation_in(now.space_from_opening * before.opening_from_space, 1);
    const dvec3 spin = dvec3(turn.x, turn.y, turn.z) * (std::copysign(2.0, turn.w) / seconds);
    if (glm::length(velocity) > fastest_hatch || glm::length(spin) > fastest_hatch_spin) return;
    hatch.velocity = velocity;
    hatch.spin = spin;
}

std::vector<std::uint64_t> versions_of_fields(const Scene& scene) {
    std::vector<std::uint64_t> versions{scene.version<GravityField>()};
    for (const ObjectId object : scene.with<GravityField>()) versions.push_back(scene.pose_version(object));
    return versions;
}

} // namespace

void ParticleWorld::list_spaces(const Scene& scene) {
    spaces_.clear();
    for (const SpaceId space : scene.spaces()) {
        spaces_.resize(std::max<std::size_t>(spaces_.size(), space.slot + 1));
        spaces_[space.slot] = {.gravity = scene.environment(space).gravity, .exists = 1};
    }
}

void ParticleWorld::upload_hatches(const Recording& recording, const Topology* before, double seconds) {
    const Topology& topology = *topology_;
    std::vector<shader::Hatch> hatches;
    std::vector<uint> hatch_of_opening(topology.openings().size());
    for (uint slot = 0; slot < spaces_.size(); ++slot) {
        spaces_[slot].hatches.x = static_cast<uint>(hatches.size());
        for (const OpeningIndex index : topology.openings_in(SpaceId{slot})) {
            hatch_of_opening[index] = static_cast<uint>(hatches.size());
            shader::Hatch& hatch = hatches.emplace_back(describe_hatch(topology[index]));
            hatch.partner = topology[index].partner;
            const OpeningIndex old = before != nullptr ? before->find(topology[index].portal) : no_opening;
            if (old != no_opening) measure_hatch((*before)[old], topology[index], seconds, hatch);
        }
        spaces_[slot].hatches.y = static_cast<uint>(hatches.size());
    }
    for (shader::Hatch& hatch : hatches) hatch.partner = hatch_of_opening[hatch.partner];
    hatch_store_.assign(recording, hatches);
}

void ParticleWorld::upload_boxes(const Recording& recording, const Scene& scene) {
    struct SizedBox {
        FrameSlot space;
        double volume;
        shader::GravityBox record;
    };
    std::vector<SizedBox> found;
    for (const ObjectId object : scene.with<GravityField>()) {
        const GravityField& field = *scene.get<GravityField>(object);
        const Pose pose = scene.pose(object);
        dmat3 axes(pose.space_from_local);
        const dmat3 space_from_box = axes * dmat3(to_matrix({.scale = field.size / 2.0}));
        const double volume = std::abs(glm::determinant(space_from_box));
        if (!scene.in_world(object) || !std::isnormal(volume)) continue;
        for (int axis = 0; axis < 3; ++axis) axes[axis] = glm::normalize(axes[axis]);
        const dvec3 centre = pose.place().position;
        const shader::Affine box_from_offset = shader::to_affine(dmat4(glm::inverse(space_from_box)));
        found.push_back(
            {pose.space.slot, volume, {box_from_offset, centre, shader::low_part(centre), axes * field.gravity}});
    }
    std::ranges::stable_sort(found, {}, [](const SizedBox& box) { return std::pair(box.space, box.volume); });
    for (shader::ParticleSpace& space : spaces_) space.boxes = uvec2(0);
    std::vector<shader::GravityBox> boxes;
    for (const SizedBox& box : found) {
        uvec2& range = spaces_[box.space].boxes;
        if (range.y == 0) range.x = static_cast<uint>(boxes.size());
        boxes.push_back(box.record);
        range.y = static_cast<uint>(boxes.size());
    }
    box_store_.assign(recording, boxes);
}

bool ParticleWorld::update(const Recording& recording, const Scene& scene, const Changes& changes, const Tick& tick) {
    const std::shared_ptr<const Topology> before = std::exchange(topology_, scene.topology());
    const bool new_spaces = changed(spaces_version_, scene.version<Space>()) || changes.environments || !before;
    const bool new_fields = changed(field_versions_, versions_of_fields(scene)) || new_spaces;
    const bool new_openings = before != topology_;
    const bool moves = new_openings && before && tick.seconds > 0;
    const bool were_moving = std::exchange(hatches_move_, moves);
    if (!new_fields && !new_openings && !were_moving) return false;

    if (new_spaces) list_spaces(scene);
    if (new_fields) upload_boxes(recording, scene);
    upload_hatches(recording, moves ? before.get() : nullptr, tick.seconds);
    space_store_.assign(recording, spaces_);
    return new_fields || new_openings;
}

void ParticleWorld::fill(Pass& pass, shader::ParticleTables& tables) const {
    tables.spaces = pass.input(space_store_.buffer());
    tables.hatches = pass.input(hatch_store_.buffer());
    tables.boxes = pass.input(box_store_.buffer());
}

} // namespace fold::render
