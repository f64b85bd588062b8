#include "builder.hpp"

namespace fold::bench {
namespace {

const Space surroundings{.background = vec3(0.2F, 0.3F, 0.5F), .ambient = vec3(0.12F)};

} // namespace

Builder::Builder(bool folded, bool lively) : folded_(folded), lively_(lively) {
    scene.set_root_environment(surroundings);
    scene.set_material("plaster", {.base_color = {0.7F, 0.68F, 0.62F, 1}});
    scene.set_material("floor", {.base_color = {0.25F, 0.3F, 0.35F, 1}, .roughness = 0.4F});
    scene.set_material("wood", {.base_color = {0.45F, 0.22F, 0.08F, 1}, .roughness = 0.5F});
    scene.set_material("red", {.base_color = {0.7F, 0.08F, 0.05F, 1}, .roughness = 0.3F});
}

bool Builder::moves_at(const dvec3& position) const {
    constexpr double lively_radius = 30;
    return lively_ && glm::length(position) < lively_radius;
}

ObjectId Builder::folder(ObjectId parent, const Transform& transform) {
    return must(scene.create({.parent = parent, .transform = transform}));
}

ObjectId Builder::room() {
    if (rooms_++ == 0 || !folded_) return folder({});
    std::uniform_real_distribution<double> any(-40, 40);
    const dvec3 position{any(poses_), any(poses_), any(poses_)};
    const dvec3 degrees{any(poses_), 4 * any(poses_), any(poses_)};
    return folder(with(folder({}), surroundings), {position, rotation_from_degrees(degrees)});
}

void Builder::doorway(ObjectId front, ObjectId back, const Transform& transform, dvec2 size) {
    // Each post is half sunk in the wall, so that no gap opens as the frame slides.
    const double post = size.x / 12;
    const double depth = size.y / 100;
    const Portal portal{.link = std::to_string(doorways_++), .width = size.x - post, .height = size.y};
    const Transform from_behind{transform.position, transform.rotation * rotation_from_degrees({0, 180, 0})};
    for (const auto& [room, pose, way] : {std::tuple(front, transform, 1), std::tuple(back, from_behind, -1)}) {
        const ObjectId frame = folder(folder(room, pose));
        if (folded_) with(frame, portal);
        for (const double side : {-0.5, 0.5})
            shape(frame, Shape::box, {side * size.x, 0, depth / 2}, {post, size.y, depth}, "wood");
        if (moves_at(transform.position)) sliders.push_back({frame, way * 0.4 * post});
    }
}

ObjectId Builder::shape(ObjectId parent, Shape shape, dvec3 centre, dvec3 size, const std::string& material) {
    return with(folder(parent, {.position = centre}), Primitive{shape, size, material});
}

void Builder::box(ObjectId parent, dvec3 low, dvec3 high, const std::string& material) {
    if (glm::all(glm::lessThan(low + 1e-9, high))) shape(parent, Shape::box, (low + high) / 2.0, high - low, material);
}

void Builder::pierced(ObjectId parent, int axis, const Bounds& wall, const Bounds& hole) {
    Bounds rest = wall;
    for (const int across : {2 - axis, 1}) {
        Bounds below = rest;
        Bounds above = rest;
        below.high[across] = rest.low[across] = hole.low[across];
        above.low[across] = rest.high[across] = hole.high[across];
        box(parent, below.low, below.high, "plaster");
        box(parent, above.low, above.high, "plaster");
    }
}

void Builder::furnish(ObjectId parent, dvec3 floor, double scale) {
    const ObjectId group = folder(parent, {floor, rotation_from_degrees({0, between(-40, 40), 0}), dvec3(scale)});
    shape(group, Shape::box, {0, 0.75, 0}, {1.2, 0.06, 0.8}, "wood");
    for (const double x : {-1.0, 1.0}) {
        for (const double z : {-0.32, 0.32}) shape(group, Shape::box, {x * 0.52, 0.36, z}, {0.07, 0.72, 0.07}, "wood");
        shape(group, Shape::cylinder, {x * 0.9, 0.225, 0}, {0.35, 0.45, 0.35}, "red");
        shape(group, Shape::sphere, {x * 0.3, 0.93, between(-0.2, 0.2)}, dvec3(0.3), x > 0 ? "red" : "plaster");
    }
    const ObjectId circling = folder(group);
    if (moves_at(floor)) with(circling, Motion{.spin_degrees = {0, 40, 0}});
    shape(circling, Shape::box, {0.3, 1.3, 0}, dvec3(0.2), "red");
    with(folder(circling, {.position = {0.3, 2.1, 0.7}}),
         Light{.color = {1, 0.9F, 0.75F}, .intensity = 9 * scale * scale, .range = 4.5 * scale});
}

} // namespace fold::bench
