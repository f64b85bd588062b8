#include "support/random.hpp"
#include "support/rooms.hpp"

#include <foldspace/runtime/sight.hpp>

#include <gmock/gmock.h>

namespace fold::test {
namespace {

/// Three rooms in a ring of doors, with a mirror, screens, panes of glass, and things of every shape.
Rooms cluttered_rooms(Random& random) {
    Rooms rooms;
    Material glass{.base_color = {1, 1, 1, 0.3F}};
    glass.alpha_mode = AlphaMode::blend;
    rooms.scene.set_material("glass", glass);
    for (int number = 0; number < 3; ++number) {
        const ObjectId space = number > 0 ? rooms.space("room" + std::to_string(number)) : ObjectId{};
        rooms.room({8, 8}, space);
        const OpeningShape shape = OpeningShape::rectangle;
        rooms.door("", {random.between(-2, 2), -4}, 0, {std::to_string(number), 2, 2.4, shape}, space);
        rooms.door("", {random.between(-2, 2), 4}, 180, {std::to_string((number + 1) % 3), 2, 2.4, shape}, space);
        rooms.door("", {-4, 0}, 90, {.width = 2, .height = 2, .shape = OpeningShape::ellipse, .mirror = true}, space);
        for (int count = 0; count < 16; ++count) {
            const dvec3 size = count < 3 ? dvec3(1.5, 2.5, 0.1) : dvec3(random.between(0.1, 0.7));
            const Transform transform{random.point(3.6) * dvec3(1, 0.3, 1) + dvec3(0, 1.2, 0),
                                      count < 3 ? rotation_from_degrees({0, random.between(0, 180), 0})
                                                : random.rotation()};
            rooms.with(rooms.scene.create({.parent = space, .transform = transform}).value(),
                       Primitive{count < 3 ? Shape::box : static_cast<Shape>(random.below(4)), size,
                                 count == 0 ? "glass" : ""});
        }
    }
    return rooms;
}

TEST(Sight, AgreesWithTheRenderersObjectLayerButForSlivers) {
    constexpr std::size_t sliver_pixels = 12;
    Renderer renderer = Renderer::create({.validate = true}).value();
    Random random(16);
    std::size_t seen = 0;
    std::size_t unseen = 0;
    std::size_t seen_but_not_drawn = 0;
    for (int level = 0; level < 8; ++level) {
        const Rooms rooms = cluttered_rooms(random);
        const Scene& scene = rooms.scene;
        CollisionWorld collision;
        collision.update(scene);
        const Transform head{{random.between(-3, 3), 2.75, random.between(-3, 3)},
                             rotation_from_degrees({-20, random.between(0, 360), 0})};
        const Eye eye{.pose = {to_matrix(head)}, .camera = {.near = 0.001}};
        must(renderer.draw(scene, eye, {.width = 640, .height = 360, .plain = true}));
        const Layers layers = renderer.layers().value();
        std::map<ObjectId, std::size_t> pixels;
        for (const ObjectId object : layers.object) ++pixels[object];

        const Sight sight(scene, collision, eye);
        for (const ObjectId object : scene.with<Primitive>()) {
            if (scene.get<Primitive>(object)->material == "glass") continue;
            const bool is_seen = sight.sees(object);
            EXPECT_TRUE(is_seen || pixels[object] <= sliver_pixels) << scene.id(object) << " has " << pixels[object];
            ++(is_seen ? seen : unseen);
            seen_but_not_drawn += is_seen && pixels[object] == 0 ? 1 : 0;
        }
    }
    EXPECT_GT(seen, 80U);
    EXPECT_GT(unseen, 80U);
    EXPECT_LE(seen_but_not_drawn, seen / 20) << "only what slips between the picture's pixels";
}

TEST(Sight, APortalCountsByItsOutlineAndAMirrorShowsWhatIsBehind) {
    Rooms rooms = two_rooms();
    const ObjectId behind = rooms.box({2, 1.5, 3}, dvec3(0.3));
    const ObjectId shut = rooms.door("shut", {-2, -4}, 0, {.enabled = false});
    const ObjectId facing_away = rooms.door("away", {-1, -3}, 180, {.enabled = false});
    const auto sees = [&](ObjectId object) {
        CollisionWorld collision;
        collision.update(rooms.scene);
        return Sight(rooms.scene, collision, {.pose = {to_matrix({{0, 1.5, 1}})}}).sees(object);
    };
    EXPECT_TRUE(sees(shut));
    EXPECT_FALSE(sees(facing_away));
    EXPECT_FALSE(sees(behind));
    rooms.door("mirror", {1.6, -4}, 0, {.width = 1.5, .mirror = true});
    EXPECT_TRUE(sees(behind));
    rooms.box({-1, 1.5, -1}, {1.5, 3, 0.1});
    EXPECT_FALSE(sees(shut));
}

} // namespace
} // namespace fold::test
