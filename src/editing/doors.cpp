#include "editing/placing.hpp"

#include <foldspace/editing/building.hpp>

#include <fmt/core.h>
#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <algorithm>

namespace fold::editing {
namespace {

constexpr dvec2 door_size{1.2, 2.2};
constexpr dvec3 room_size{8, 3.25, 8};
/// A door whose foot would be this near the floor stands on it.
constexpr double floor_reach = 0.9;
/// Bricks and skirting may stand this far out of a wall.
constexpr double deepest_relief = 0.35;
constexpr double pair_gap_in_widths = 1.75;
constexpr double clear_of_wall = 0.05;
constexpr QueryFilter drawn_here{.traveller = Traveller::sight, .targets = Targets::drawn, .depth = 0};

/// The unit axis of the ground that is nearest to a direction.
dvec3 nearest_level_axis(const dvec3& direction) {
    if (std::abs(direction.x) > std::abs(direction.z)) return {direction.x < 0 ? -1 : 1, 0, 0};
    return {0, 0, direction.z < 0 ? -1 : 1};
}

/// How far the wall at a spot stands out through an outline that lies on it.
double relief(const CollisionWorld& world, const Spot& spot, const Transform& pose, const dvec2& size) {
    const auto probe = [&](const dvec3& on_wall) {
        return world.cast_ray({{on_wall + spot.normal * deepest_relief, spot.place.space}, -spot.normal},
                              2 * deepest_relief, drawn_here);
    };
    const auto wall = probe(spot.place.position);
    constexpr int steps = 12;
    double highest = 0;
    for (int row = 0; wall && row < steps; ++row) {
        for (int column = 0; column < steps; ++column) {
            const dvec2 offset = size * ((dvec2(column, row) + 0.5) / dvec2(steps) - 0.5);
            if (const auto hit = probe(pose.position + pose.rotation * dvec3(offset, 0));
                hit && hit->object == wall->object)
                highest = std::max(highest, deepest_relief - hit->t);
        }
    }
    return highest > flush_distance / 2 ? highest : 0;
}

ObjectId wall_at(const Spot& spot) {
    return is_wall(spot.normal) ? spot.object : ObjectId{};
}

Result<ObjectId> add_end(Scene& scene, std::string_view id, const Pose& pose, const std::string& link, ObjectId wall) {
    auto end = scene.create({.id = fresh_id(scene, id),
                             .parent = scene.frame_owner(pose.space.slot),
                             .transform = to_transform(pose.space_from_local)});
    if (!end) return end;
    const bool can_carry = scene.contains(wall) && !scene.instance_of(wall) && scene.get<Body>(wall) == nullptr;
    if (can_carry)
        if (const auto adopted = reparent(scene, {&*end, 1}, wall); !adopted) return fail(adopted.error());
    return scene.set(*end, Portal{link, door_size.x, door_size.y}).map([&] { return *end; });
}

Result<PortalPair> add_ends(Scene& scene, std::string_view id, const Pose& entry, const Pose& exit,
                            const PortalPair& walls) {
    const std::string link = fresh_link(scene, id);
    const auto first = add_end(scene, id, entry, link, walls.entry);
    const auto second = first ? add_end(scene, scene.id(*first) + "-exit", exit, link, walls.exit) : first;
    if (!second) return fail(second.error());
    return PortalPair{*first, *second};
}

} // namespace

Pose portal_pose(const CollisionWorld& world, const Spot& spot, const dvec2& size, OnGround on_ground) {
    Transform pose{spot.place.position};
    const dvec3 facing = nearest_level_axis(spot.toward_eye);
    if (is_wall(spot.normal)) {
        pose.rotation = look_rotation(-spot.normal);
        const dvec3 up = pose.rotation * dvec3(0, 1, 0);
        const Ray down{{pose.position + spot.normal * deepest_relief, spot.place.space}, -up};
        if (const auto floor = world.cast_ray(down, size.y / 2 + floor_reach, drawn_here))
            pose.position += up * (size.y / 2 - floor->t);
        pose.position += spot.normal * relief(world, spot, pose, size);
    } else if (on_ground == OnGround::lie) {
        pose.rotation = look_rotation(-spot.normal, -facing);
    } else {
        pose.rotation = look_rotation(-facing);
        pose.position.y += std::copysign(size.y / 2, spot.normal.y);
    }
    pose.position = to_micrometres(pose.position);
    return {to_matrix(pose), spot.place.space};
}

void change_walls(Scene& scene, ObjectId portal, ObjectId wall) {
    const ObjectId old_wall = scene.parent(portal);
    const bool was_on_a_wall = scene.get<Brush>(old_wall) != nullptr || scene.get<Primitive>(old_wall) != nullptr;
    if (was_on_a_wall && wall != old_wall && scene.contains(wall) && !scene.instance_of(wall))
        (void)reparent(scene, {&portal, 1}, wall);
}

Result<> snap_flush(Scene& scene, const CollisionWorld& world, ObjectId portal, const Spot& spot) {
    if (scene.get<Portal>(portal) == nullptr) return fail("nothing-selected", "Only a portal snaps flush. Select one.");
    const Opening now = portal_outline(scene, portal);
    const Pose wanted = portal_pose(world, spot, now.half_size * 2.0, OnGround::lie);
    const dmat4 new_from_old = wanted.space_from_local * inverse_affine(now.space_from_opening);
    Transaction transaction(scene, "Snap Flush");
    const auto moved = wanted.space == now.space
                           ? set_pose(scene, portal, new_from_old * scene.pose(portal).space_from_local)
                           : move_to_space(scene, {&portal, 1}, wanted.space, new_from_old);
    if (!moved) return fail(moved.error());
    change_walls(scene, portal, spot.object);
    transaction.commit();
    return {};
}

Result<PortalPair> add_portal_pair(Scene& scene, const CollisionWorld& world, const Spot& spot) {
    const Pose entry = portal_pose(world, spot, door_size, OnGround::stand);
    // The exit goes to the right, unless a wall is in the way there.
    const double gap = door_size.x * pair_gap_in_widths;
    const Ray right{{transform_point(entry.space_from_local, {0, 0, clear_of_wall}), entry.space},
                    dvec3(entry.space_from_local[0])};
    const double side = world.cast_ray(right, gap + door_size.x / 2, drawn_here) ? -1 : 1;
    const Pose exit{entry.space_from_local * to_matrix({{side * gap, 0, 0}}), entry.space};

    Transaction transaction(scene, "Add Portal Pair");
    auto pair = add_ends(scene, "portal", entry, exit, {wall_at(spot), wall_at(spot)});
    if (pair) transaction.commit();
    return pair;
}

Result<PortalPair> add_door_to_new_room(Scene& scene, const CollisionWorld& world, const Spot& spot) {
    Transaction transaction(scene, "Add Door to New Room");
    const auto owner = scene.create({.id = fresh_id(scene, "space")});
    if (!owner) return fail(owner.error());
    if (auto made = scene.set(*owner, Space{}); !made) return fail(made.error());
    const SpaceId space{scene.own_frame(*owner).value()};
    const auto room = add_room(scene, {{0, 0, 0}, space}, room_size);
    if (!room) return fail(room.error());

    const Pose exit{to_matrix({{0, door_size.y / 2, room_size.z / 2}, rotation_from_degrees({0, 180, 0})}), space};
    auto pair =
        add_ends(scene, "door", portal_pose(world, spot, door_size, OnGround::stand), exit, {wall_at(spot), *room});
    if (pair) transaction.commit();
    return pair;
}

ObjectId partner_of(const Scene& scene, ObjectId portal) {
    const auto* own = scene.get<Portal>(portal);
    if (own == nullptr || own->mirror) return {};
    const auto topology = scene.topology();
    if (const OpeningIndex opening = topology->find(portal); opening != no_opening)
        return topology->exit_of(opening).portal;
    const std::span<const ObjectId> all = scene.with<Portal>();
    const auto start = static_cast<std::size_t>(std::find(all.begin(), all.end(), portal) - all.begin());
    for (std::size_t step = 1; step < all.size(); ++step) {
        const ObjectId other = all[(start + step) % all.size()];
        if (const Portal& end = *scene.get<Portal>(other); !end.mirror && end.link == own->link) return other;
    }
    return {};
}

Pose pose_facing(const Scene& scene, const CollisionWorld& world, ObjectId portal) {
    const Opening outline = portal_outline(scene, portal);
    constexpr dvec3 a_little_aside{0.3, 0.15, 1};
    constexpr double distance_in_half_sizes = 3.5;
    constexpr double off_the_plane = 0.01;
    constexpr double short_of_a_wall = 0.9;
    constexpr double nearly_vertical = 0.9;
    const dvec3 away = transform_vector(outline.space_from_opening, glm::normalize(a_little_aside));
    double distance = distance_in_half_sizes * std::max(outline.half_size.x, outline.half_size.y);
    const Ray back{{outline.centre() + outline.normal() * off_the_plane, outline.space}, away};
    if (const auto wall = world.cast_ray(back, distance, drawn_here)) distance = wall->t * short_of_a_wall;
    const dvec3 up = std::abs(away.y) > nearly_vertical ? dvec3(outline.space_from_opening[1]) : dvec3(0, 1, 0);
    return {to_matrix({back.at(distance).position, look_rotation(-away, up)}), outline.space};
}

FreeCamera camera_for(const Scene& scene, SpaceId space) {
    for (const ObjectId camera : scene.with<Camera>())
        if (scene.in_world(camera) && scene.space(camera) == space)
            return {.pose = {rigid_pose(scene.pose(camera).space_from_local), space}, .focus = 5};

    const auto topology = scene.topology();
    if (const auto openings = topology->openings_in(space); space != SpaceId{} && !openings.empty()) {
        const Opening& door = (*topology)[openings.front()];
        const dvec3 inside = transform_point(door.space_from_opening, {0, door.half_size.y / 2, 0.3});
        FreeCamera camera{.pose = {to_matrix({inside, look_rotation(door.normal())}), space}, .focus = 4};
        camera.look(0, -0.15);
        return camera;
    }
    Bounds bounds = space_bounds(scene, space);
    if (bounds.empty()) bounds = {{-4, 0, -4}, {4, 0, 4}};
    FreeCamera camera{.pose = {to_matrix({.rotation = rotation_from_degrees({-38, 25, 0})})}};
    camera.frame(bounds, space, Camera{}.fov_degrees);
    return camera;
}

} // namespace fold::editing
