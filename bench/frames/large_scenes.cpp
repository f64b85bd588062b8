#include "builder.hpp"
#include "scenes.hpp"

#include <array>

namespace fold::bench {
namespace {

/// A lumpy ball of 960 triangles.
std::shared_ptr<const Model> rock(Builder& builder) {
    constexpr std::uint32_t around = 32;
    constexpr std::uint32_t rings = 15;
    std::array<dvec4, 6> waves{};
    for (dvec4& wave : waves)
        wave = {builder.between(-9, 9), builder.between(-9, 9), builder.between(-9, 9), builder.between(0, 6)};
    std::vector<Vertex> vertices;
    const auto add = [&](double latitude, double longitude) {
        const dvec3 way(std::sin(latitude) * std::cos(longitude), std::cos(latitude),
                        std::sin(latitude) * std::sin(longitude));
        double radius = 0.4;
        for (const dvec4& wave : waves) radius += 0.008 * std::sin(glm::dot(dvec3(wave), way) + wave.w);
        vertices.push_back({.position = way * radius});
    };
    for (std::uint32_t ring = 1; ring <= rings; ++ring)
        for (std::uint32_t step = 0; step < around; ++step)
            add(glm::pi<double>() * ring / (rings + 1), glm::two_pi<double>() * step / around);
    add(0, 0);
    add(glm::pi<double>(), 0);

    std::vector<std::uint32_t> indices;
    constexpr std::uint32_t top = around * rings;
    for (std::uint32_t step = 0; step < around; ++step) {
        const std::uint32_t next = (step + 1) % around;
        indices.insert(indices.end(), {top, next, step, top + 1, top - around + step, top - around + next});
        for (std::uint32_t above = 0; above + around < top; above += around)
            indices.insert(indices.end(), {above + step, above + next, above + around + next, above + step,
                                           above + around + next, above + around + step});
    }
    const vec4 color(builder.between(0.2, 0.8), builder.between(0.2, 0.6), builder.between(0.1, 0.6), 1);
    return make_model(must(make_mesh(std::move(vertices), std::move(indices), Derive::smooth_normals_and_tangents)),
                      {.base_color = color});
}

} // namespace

Setting stress() {
    constexpr int side = 125; // 64 fields of 125 by 125 make a million
    Builder builder(true);
    std::vector<std::shared_ptr<const Model>> rocks;
    for (int index = 0; index < 100; ++index) rocks.push_back(rock(builder));
    const ObjectId hall = builder.room();
    builder.box(hall, {-9, -5, -0.1}, {9, 5, 0}, "plaster");
    int placed = 0;
    int lamps = 0;
    for (int index = 0; index < 64; ++index) {
        const dvec3 window((index % 8 - 3.5) * 2, (static_cast<int>(index / 8) - 3.5) * 1.125, 0);
        const ObjectId room = builder.room();
        builder.doorway(hall, room, {.position = window}, {1.9, 1.05});
        // Each field slopes away below the line of sight through its window.
        const dquat heading = look_rotation(window - dvec3(0, 0, 8));
        const ObjectId field =
            builder.folder(room, {window + heading * dvec3(0, -9, 0), heading * rotation_from_degrees({9, 0, 0})});
        builder.box(field, {-70, -1, -140}, {70, 0, -1}, "floor");
        for (int cell = 0; cell < side * side; ++cell, ++placed) {
            const dvec3 position(cell % side - 62 + builder.between(-0.2, 0.2), 0.3,
                                 -5 - static_cast<int>(cell / side) + builder.between(-0.2, 0.2));
            const ObjectId object = builder.folder(
                field, {position, rotation_from_degrees({builder.between(0, 360), builder.between(0, 360), 0})});
            builder.with(object, ModelInstance{.model = rocks[placed % 100]});
            if (placed % 100 == 37) builder.with(object, Motion{.spin_degrees = {0, 90, 0}});
        }
        for (int own = 0; lamps < (index + 1) * 1000 / 64; ++own, ++lamps) {
            const bool shadows = own == 0 && index % 2 == 0;
            const dvec3 position =
                shadows ? dvec3(2, 5, -45) : dvec3(builder.between(-10, 10), 3, builder.between(-85, -30));
            builder.with(builder.folder(field, {.position = position}),
                         Light{.color = {builder.between(0.5, 1), 0.8, builder.between(0.5, 1)},
                               .intensity = shadows ? 90.0 : 18.0,
                               .range = shadows ? 20.0 : 10.0,
                               .shadows = shadows});
        }
    }
    return {std::move(builder.scene), [](Scene& scene, int frame) {
                scene.set_time(frame / 60.0);
                return Eye{.pose = {to_matrix({.position = {0.1 * std::sin(frame * 0.02), 0, 8}})}};
            }};
}

Setting million(Movement movement) {
    Builder builder(false);
    const ObjectId train = builder.with(builder.folder({}), RigidFrame{});
    const ObjectId folder = builder.folder({});
    for (int index = 0; index < 1'000'000 - 2; ++index) {
        const ObjectId parent = index < 1000 ? folder : index < 101'000 ? train : ObjectId{};
        builder.shape(parent, Shape::box, {index % 1000 - 500, 0, -static_cast<int>(index / 1000)}, dvec3(0.5), "wood");
    }
    if (movement != Movement::camera)
        builder.with(movement == Movement::folder ? folder : train, Motion{.velocity = {1, 0, 0}});
    return {std::move(builder.scene), [](Scene& scene, int frame) {
                scene.set_time(frame / 60.0);
                return Eye{.pose = {to_matrix({{frame * 0.05, 6, 4}, rotation_from_degrees({-50, 0, 0})})}};
            }};
}

} // namespace fold::bench
