// Gravity: each space's own, and the fields that replace it.
#include "collision/state.hpp"

#include <foldspace/scene/simulation_components.hpp>

#include <algorithm>
#include <tuple>

namespace fold::collision {
namespace {

std::vector<PlacedField> placed_fields(const Scene& scene) {
    std::vector<PlacedField> fields;
    for (const ObjectId object : scene.with<GravityField>()) {
        if (!scene.in_world(object)) continue;
        const GravityField& field = *scene.get<GravityField>(object);
        const Pose pose = scene.pose(object);
        const dmat4 space_from_box = pose.space_from_local * to_matrix({.scale = field.size / 2.0});
        const double volume = std::abs(glm::determinant(dmat3(space_from_box)));
        if (!(volume > 0) || !is_finite(space_from_box)) continue;
        // The object's scale sizes the box, and leaves the gravity as strong as it is written.
        dmat3 axes(pose.space_from_local);
        for (int axis = 0; axis < 3; ++axis) axes[axis] = glm::normalize(axes[axis]);
        fields.push_back(
            {object, pose.space, space_from_box, inverse_affine(space_from_box), axes * field.gravity, volume});
    }
    std::sort(fields.begin(), fields.end(), [&](const PlacedField& a, const PlacedField& b) {
        return std::tie(a.volume, scene.id(a.object)) < std::tie(b.volume, scene.id(b.object));
    });
    return fields;
}

Bounds field_bounds(const PlacedField& field) {
    return transform_bounds(field.space_from_box, {dvec3(-1), dvec3(1)});
}

} // namespace

void read_fields(CollisionWorld::State& state, const Scene& scene) {
    if (state.fields.empty() && scene.with<GravityField>().empty()) return;
    std::vector<PlacedField> fields = placed_fields(scene);
    if (fields == state.fields) return;
    for (std::size_t index = 0; index < std::max(fields.size(), state.fields.size()); ++index) {
        if (index < std::min(fields.size(), state.fields.size()) && fields[index] == state.fields[index]) continue;
        for (const auto* list : {&fields, &state.fields})
            if (index < list->size()) state.disturb((*list)[index].space, field_bounds((*list)[index]));
    }
    state.fields = std::move(fields);
    state.field_trees.clear();
    std::map<std::uint32_t, std::vector<BoundsTree::Entry>> by_space;
    for (std::uint32_t index = 0; index < state.fields.size(); ++index)
        by_space[state.fields[index].space.slot].push_back({field_bounds(state.fields[index]), index});
    for (auto& [slot, entries] : by_space) state.field_trees[slot].add(entries);
}

dvec3 gravity_in(const CollisionWorld& world, SpaceId space) {
    const std::vector<dvec3>& gravity = world.state().gravity;
    return space.slot < gravity.size() ? gravity[space.slot] : dvec3(0);
}

dvec3 gravity_at(const CollisionWorld& world, const Place& place) {
    const CollisionWorld::State& state = world.state();
    const auto tree = state.field_trees.find(place.space.slot);
    if (tree == state.field_trees.end()) return gravity_in(world, place.space);
    std::vector<std::uint32_t> near;
    tree->second.collect({place.position}, near);
    std::sort(near.begin(), near.end());
    for (const std::uint32_t index : near) {
        const dvec3 out = glm::abs(transform_point(state.fields[index].box_from_space, place.position));
        if (std::max({out.x, out.y, out.z}) <= 1) return state.fields[index].gravity;
    }
    return gravity_in(world, place.space);
}

} // namespace fold::collision
