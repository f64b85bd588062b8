// Adding brushes, rooms, doorways and windows.
#include "editing/brush_parts.hpp"
#include "editing/placing.hpp"

#include "level/brushes/derived_models.hpp"

#include <foldspace/editing/building.hpp>
#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>

#include <algorithm>

namespace fold::editing {
namespace {

constexpr dvec2 doorway_size{1.25, 2.25};
constexpr dvec2 window_size{1.5, 1.25};
constexpr double thickest_wall = 4;
/// How far a cutter stands out of its wall, so that it still goes through if the wall is nudged.
constexpr double cutter_overhang = 0.02;
/// Enough to keep a floor from flickering against ground that it cannot join.
constexpr double clear_of_ground = 0.02;
constexpr double lamp_share_of_height = 0.75;
constexpr double candela_a_square_metre = 0.25;

const char* id_for(const Brush& brush) {
    constexpr std::array ids{"block", "ramp", "stairs", "arch", "column", "room"};
    return brush.subtract ? "cut" : ids.at(static_cast<std::size_t>(brush.shape));
}

bool is_cut_away(const Scene& scene, ObjectId parent, const dvec3& point) {
    return std::ranges::any_of(scene.children(parent), [&](ObjectId sibling) {
        const auto* cutter = scene.get<Brush>(sibling);
        if (cutter == nullptr || !cutter->subtract || cutter->cuts_parent) return false;
        const auto is_behind = [&](const BrushSide& side) {
            return glm::dot(point - side.corners.front(), side.normal) < 0;
        };
        return std::ranges::all_of(sides_of(scene, sibling), is_behind);
    });
}

Result<> box_to_brush(Scene& scene, ObjectId object) {
    const auto* box = scene.get<Primitive>(object);
    if (box == nullptr || box->shape != Shape::box || scene.instance_of(object))
        return editable_brush(scene, object).map([](const Brush&) {});
    const Brush brush{.size = glm::abs(box->size),
                      .material = box->material,
                      .texture_size = box->is_tiled() ? box->texture_size : 1};
    return scene.remove<Primitive>(object).and_then([&] { return scene.set(object, brush); });
}

/// To where the solid behind a spot first ends.
double wall_thickness_at(const Scene& scene, const CollisionWorld& world, const Spot& spot) {
    if (const auto* box = scene.get<Primitive>(spot.object)) {
        const dmat4 object_from_space = inverse_affine(scene.pose(spot.object).space_from_local);
        const dvec3 inward = transform_vector(object_from_space, spot.normal);
        return std::min(std::abs(box->size[main_axis(inward)] / inward[main_axis(inward)]), thickest_wall);
    }
    constexpr double just_inside = 0.002;
    const Ray inward{{spot.place.position - spot.normal * just_inside, spot.place.space}, -spot.normal};
    const auto far_side = world.cast_ray(inward, thickest_wall, {.bodies = false, .depth = 0});
    return far_side ? far_side->t + just_inside : thickest_wall;
}

/// Neighbouring rooms differ in colour, so that a door between them shows.
std::string next_wall_material(Scene& scene) {
    constexpr std::array<std::array<float, 3>, 4> tints{
        {{0.62F, 0.57F, 0.48F}, {0.22F, 0.38F, 0.52F}, {0.55F, 0.24F, 0.16F}, {0.27F, 0.45F, 0.26F}}};
    std::size_t rooms = 0;
    for (const std::string& name : scene.material_names()) rooms += name.starts_with("walls") ? 1 : 0;
    const auto& tint = tints[rooms % tints.size()];
    return add_material(scene, "walls", {.base_color = {tint[0], tint[1], tint[2], 1}}).value();
}

} // namespace

Result<ObjectId> add_brush(Scene& scene, const Brush& brush, const Pose& pose, ObjectId beside) {
    ObjectId parent = scene.frame_owner(pose.space.slot);
    if (editable_brush(scene, beside) && scene.space(beside) == pose.space) {
        parent = scene.parent(beside);
        if (!brush.subtract && is_cut_away(scene, parent, pose.place().position)) parent = beside;
    }
    Transaction transaction(scene, "Add Brush");
    auto object = scene.create({.id = fresh_id(scene, id_for(brush)), .parent = parent});
    if (!object) return object;
    if (const auto posed = set_pose(scene, *object, pose.space_from_local); !posed) return fail(posed.error());
    if (const Result<> set = scene.set(*object, brush); !set) return fail(set.error());
    transaction.commit();
    return object;
}

Result<ObjectId> add_lit_room(Scene& scene, const Place& floor_centre, const dvec3& size, ObjectId beside) {
    Transaction transaction(scene, "Add Room");
    if (!scene.material("floor")) (void)scene.set_material("floor", {.base_color = {0.24F, 0.2F, 0.17F, 1}});
    const Brush brush{.shape = BrushShape::room,
                      .size = size,
                      .material = next_wall_material(scene),
                      .faces = {{.normal = {0, 1, 0}, .inner = true, .material = "floor"}}};
    auto room = add_brush(scene, brush,
                          {to_matrix({floor_centre.position + dvec3(0, size.y / 2, 0)}), floor_centre.space}, beside);
    if (!room) return room;
    const dvec3 lamp_position = to_micrometres({0, size.y * (lamp_share_of_height - 0.5), 0});
    const Result<> lit = scene.create({.id = fresh_id(scene, "lamp"), .parent = *room, .transform = {lamp_position}})
                             .and_then([&](ObjectId lamp) {
                                 return scene.set(lamp, Light{.color = {1, 0.92F, 0.8F},
                                                              .intensity = size.x * size.z * candela_a_square_metre});
                             });
    if (!lit) return fail(lit.error());
    // So that it is there at once, also in a scene that no level builds.
    show_derived(scene, *room, lone_model(scene, brush, scene.transform(*room)));
    transaction.commit();
    return room;
}

Result<ObjectId> add_room_at(Scene& scene, const Spot& spot, const dvec3& size) {
    Place floor = spot.place;
    if (scene.contains(spot.object) && !editable_brush(scene, spot.object)) floor.position.y += clear_of_ground;
    return add_lit_room(scene, floor, size, spot.object);
}

Result<ObjectId> add_wall_hole(Scene& scene, const CollisionWorld& world, const Spot& spot, WallHole kind) {
    const bool is_doorway = kind == WallHole::doorway;
    if (!scene.contains(spot.object)) return fail("nothing-selected", "There is no wall there. Point at one.");
    const dvec2 size = is_doorway ? doorway_size : window_size;
    const double thickness = wall_thickness_at(scene, world, spot);
    Transform pose{spot.place.position,
                   look_rotation(-spot.normal, is_wall(spot.normal) ? dvec3(0, 1, 0) : dvec3(0, 0, -1))};
    if (is_doorway && is_wall(spot.normal))
        pose.position.y = portal_pose(world, spot, size, OnGround::lie).place().position.y;
    // A mesh's floats must not show in a wall's thickness.
    const double depth = std::round(thickness * 1000) / 1000;
    pose.position = glm::round((pose.position - spot.normal * depth / 2.0) * 1e5) / 1e5;

    Transaction transaction(scene, is_doorway ? "Add Doorway" : "Add Window");
    if (const Result<> wall = box_to_brush(scene, spot.object); !wall) return fail(wall.error());
    auto hole = scene.create({.id = fresh_id(scene, is_doorway ? "doorway" : "window"), .parent = spot.object});
    if (!hole) return hole;
    const Brush cutter{
        .size = to_micrometres({size, depth + 2 * cutter_overhang}), .subtract = true, .cuts_parent = true};
    if (const auto posed = set_pose(scene, *hole, to_matrix(pose)); !posed) return fail(posed.error());
    if (const Result<> set = scene.set(*hole, cutter); !set) return fail(set.error());
    transaction.commit();
    return hole;
}

} // namespace fold::editing
