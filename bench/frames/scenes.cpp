#include "scenes.hpp"

#include "builder.hpp"
#include <deque>

namespace fold::bench {
namespace {

constexpr double skin = 0.05; ///< Each room has its own half of every wall.
constexpr double room_side = 5;
constexpr double room_height = 3;
constexpr dvec2 door_size{1.6, 2.3};

/// Sways a little, so that no frame repeats the one before.
Setting seen_from(Builder builder, const Transform& pose) {
    return {std::move(builder.scene), [pose, sliders = std::move(builder.sliders)](Scene& moving, int frame) {
                moving.set_time(frame / 60.0);
                for (const auto& [object, reach] : sliders)
                    must(moving.set_transform(object, {.position = {reach * std::sin(frame * 0.05), 0, 0}}));
                const dvec3 sway = 0.1 * dvec3(std::sin(frame * 0.02), std::sin(frame * 0.013), 0);
                return Eye{.pose = {to_matrix({pose.position + sway, pose.rotation})}};
            }};
}

/// The floor, the ceiling, and those walls that `solid` lists: -X, +X, -Z, +Z.
void shell(Builder& builder, ObjectId room, const Bounds& outside, std::array<bool, 4> solid, double thickness) {
    const dvec3 low = outside.low;
    const dvec3 high = outside.high;
    builder.box(room, low, {high.x, low.y + thickness, high.z}, "floor");
    builder.box(room, {low.x, high.y - thickness, low.z}, high, "plaster");
    if (solid[0]) builder.box(room, low, {low.x + thickness, high.y, high.z}, "plaster");
    if (solid[1]) builder.box(room, {high.x - thickness, low.y, low.z}, high, "plaster");
    if (solid[2]) builder.box(room, low, {high.x, high.y, low.z + thickness}, "plaster");
    if (solid[3]) builder.box(room, {low.x, low.y, high.z - thickness}, high, "plaster");
}

ObjectId build_wall(Builder& builder, int side) {
    const ObjectId hall = builder.room();
    shell(builder, hall, {{-8.1, -4.6, 0}, {8.1, 4.6, 10}}, {true, true, false, true}, 0.1);
    builder.with(builder.folder(hall, {.position = {-2, 3, 7}}), Light{.intensity = 70, .range = 30});
    const dvec2 cell = dvec2(16, 9) / static_cast<double>(side);
    const double scale = cell.y / room_height;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const dvec2 low = dvec2(-8, -4.5) + cell * dvec2(column, row);
            const dvec2 middle = low + cell / 2.0;
            const Bounds hole{dvec3(low + 0.12 * cell, 0), dvec3(low + 0.88 * cell, 0)};
            const ObjectId room = builder.room();
            builder.pierced(hall, 2, {dvec3(low, 0), dvec3(low + cell, skin * scale)}, hole);
            builder.pierced(room, 2, {dvec3(low, -skin * scale), dvec3(low + cell, 0)}, hole);
            shell(builder, room, {dvec3(low, -3 * scale), dvec3(low + cell, -skin * scale)}, {true, true, true, false},
                  skin * scale);
            builder.furnish(room, {middle.x, low.y + skin * scale, -1.6 * scale}, scale);
            builder.doorway(hall, room, {.position = dvec3(middle, 0)}, dvec2(hole.size()));
        }
    }
    return hall;
}

/// Rooms on a grid, the first at the origin and the rest toward +X and -Z. `joined(a, b)` says where doors are.
Builder build_grid(Builder builder, int columns, int rows, const std::function<bool(int, int)>& joined) {
    std::vector<ObjectId> rooms;
    for (int index = 0; index < columns * rows; ++index) rooms.push_back(builder.room());
    for (int index = 0; index < columns * rows; ++index) {
        const int column = index % columns;
        const int row = index / columns;
        const dvec3 centre(column * room_side, 0, -row * room_side);
        const dvec3 half(room_side / 2, 0, room_side / 2);
        const Bounds outside{centre - half - dvec3(0, skin, 0), centre + half + dvec3(0, room_height, 0)};
        const std::array<bool, 4> solid{
            column == 0 || !joined(index - 1, index), column + 1 == columns || !joined(index, index + 1),
            row + 1 == rows || !joined(index, index + columns), row == 0 || !joined(index - columns, index)};
        shell(builder, rooms[index], outside, solid, skin);
        const dvec3 hole(door_size.x / 2, 0, door_size.x / 2);
        for (int wall = 0; wall < 4; ++wall) {
            if (solid[wall]) continue;
            const int axis = wall < 2 ? 0 : 2;
            Bounds slab{centre - half, outside.high};
            if (wall % 2 == 0)
                slab.high[axis] = slab.low[axis] + skin;
            else
                slab.low[axis] = slab.high[axis] - skin;
            builder.pierced(rooms[index], axis, slab, {centre - hole, centre + hole + dvec3(0, door_size.y, 0)});
        }
        const dvec3 middle = centre + dvec3(0, door_size.y / 2, 0);
        if (!solid[1])
            builder.doorway(rooms[index], rooms[index + 1],
                            {middle + dvec3(half.x, 0, 0), rotation_from_degrees({0, -90, 0})}, door_size);
        if (!solid[2])
            builder.doorway(rooms[index], rooms[index + columns], {.position = middle - dvec3(0, 0, half.z)},
                            door_size);
        builder.furnish(rooms[index], centre + dvec3(index % 2 == 0 ? 1.4 : -1.4, 0, -1.2), 0.9);
    }
    return builder;
}

} // namespace

Setting wall(int side, bool folded, bool lively) {
    Builder builder(folded, lively);
    build_wall(builder, side);
    return seen_from(std::move(builder), {.position = {0, 0, 8}});
}

Setting wall_with_unseen(int count, bool lively) {
    constexpr int doors_across = 26;
    Builder builder(true, lively);
    const ObjectId hall = build_wall(builder, 1);
    for (int index = 0; index < count; ++index) {
        const int place = index / 3;
        const int storey = place / doors_across;
        const dvec2 across((place % doors_across - 12.5) * 2.4, (storey - 6) * 2.8);
        const std::array<Transform, 3> poses{
            Transform{dvec3(across, -40), rotation_from_degrees({0, 180, 0})},
            Transform{dvec3(across, 35), rotation_from_degrees({0, 180, 0})},
            Transform{.position = dvec3(across, -35)},
        };
        const Transform& pose = poses[index % 3];
        const ObjectId room = builder.room();
        builder.doorway(hall, room, pose, door_size);
        builder.furnish(room, pose.position + pose.rotation * dvec3(0, -door_size.y / 2, -2), 0.9);
    }
    return seen_from(std::move(builder), {.position = {0, 0, 8}});
}

Setting corridor(bool folded, bool lively) {
    return seen_from(build_grid(Builder(folded, lively), 1, 17, [](int, int) { return true; }),
                     {.position = {0, 1.5, 1.5}});
}

Setting unsettled(Setting setting) {
    constexpr std::size_t most_boxes = 30;
    const auto step = [own_step = std::move(setting.step), boxes = std::deque<ObjectId>()](Scene& scene,
                                                                                           int frame) mutable {
        const Eye eye = own_step(scene, frame);
        const double swing = std::sin(frame);
        const dvec3 ahead = transform_point(eye.pose.space_from_local, {swing, -1, -4 + std::cos(frame)});
        boxes.push_back(must(scene.create({.transform = {ahead}})));
        must(scene.set(boxes.back(), Primitive{.size = dvec3(0.1)}));
        if (boxes.size() > most_boxes) {
            must(scene.destroy(boxes.front()));
            boxes.pop_front();
        }
        for (const ObjectId object : scene.with<Light>()) {
            Light lamp = *scene.get<Light>(object);
            if (lamp.type == LightType::directional) continue;
            lamp.intensity *= frame % 2 == 0 ? 1.25 : 0.8;
            must(scene.set(object, lamp));
            break;
        }
        const ObjectId door = scene.topology()->openings().front().portal;
        Transform transform = scene.transform(door);
        transform.position.x += frame % 2 == 0 ? 1e-3 : -1e-3;
        must(scene.set_transform(door, transform));
        return eye;
    };
    return {std::move(setting.scene), step};
}

Setting panes(int count) {
    Builder builder(false);
    builder.scene.set_material("pane", {.base_color = {0.6F, 0.8F, 1, 0.02F}, .alpha_mode = AlphaMode::blend});
    for (int pane = 0; pane < count; ++pane)
        builder.shape({}, Shape::box, {0, 0, -builder.between(1, 5)}, {20, 20, 1e-4}, "pane");
    return seen_from(std::move(builder), {});
}

Setting corridor_walk(int frames) {
    return {corridor(true, false).scene,
            [pose = Pose{to_matrix({.position = {0, 1.5, 0}})}, frames](Scene& scene, int frame) mutable {
                const dvec3 step =
                    transform_vector(pose.space_from_local, {0, 0, frame < 0 ? 0 : -10 * room_side / frames});
                const Route route = scene.topology()->move(pose, step);
                return Eye{.pose = pose, .crossed = route.end_from_start};
            }};
}

Setting maze(bool folded, bool lively) {
    // Every room joins the one behind it or the one to its left, and some join both.
    const auto joined = [](int from, int to) {
        std::minstd_rand dice(to * 7919 + 1);
        dice.discard(3);
        const auto roll = dice() % 5;
        return to - from == 1 ? to < 40 || roll < 3 : to % 40 == 0 || roll > 1;
    };
    return seen_from(build_grid(Builder(folded, lively), 40, 25, joined),
                     {{-0.3, 1.5, 0.6}, rotation_from_degrees({0, -38, 0})});
}

} // namespace fold::bench
