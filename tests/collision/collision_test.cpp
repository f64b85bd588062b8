#include "collision/narrow_phase.hpp"
#include "support/doorway.hpp"
#include "support/random.hpp"

#include <foldspace/collision/collision_world.hpp>

namespace fold::test {
namespace {

CollisionWorld world_of(const Scene& scene) {
    CollisionWorld world;
    world.update(scene);
    return world;
}

Pose at(const dvec3& position) {
    return {to_matrix({position})};
}

TEST(Rays, PassAFlushWallOnlyWhereTheOpeningCoversIt) {
    Doorway door({});
    door.add_walls();
    door.box("hidden", {}, {0, 1, -2}, dvec3(1));
    const ObjectId target = door.box("target", door.far, {0, 1, -5}, dvec3(2));
    const CollisionWorld world = world_of(door.scene);

    const Hit through = world.cast_ray({{{0.5, 1, 3}}}).value();
    EXPECT_EQ(through.object, target);
    EXPECT_NEAR(through.t, 7, 1e-9);
    EXPECT_THAT(door.in_whole(through.place), IsNear(dvec3(0.5, 1, -4), 1e-9));
    EXPECT_THAT(through.normal, IsNear(transform_vector(door.far_from_whole, {0, 0, 1}), 1e-9));
    ASSERT_EQ(through.route.entries.size(), 1U);
    EXPECT_EQ(world.topology()[through.route.entries[0]].portal, door.entry);

    EXPECT_EQ(world.cast_ray({{{1.1, 1, 3}}})->object, door.scene.find("wall"));
    EXPECT_EQ(world.cast_ray({{{0, 1, 3}}}, infinity, {.depth = 0})->object, door.entry);
    EXPECT_FALSE(world.cast_ray({{{0, 1, 3}}}, 6.9));
    EXPECT_FALSE(world.blocked({{0, 1, 3}}, {0.5, 1, -0.0005}));
    EXPECT_TRUE(world.blocked({{0, 1, 3}}, {1.5, 1, -0.0005}));
    EXPECT_FALSE(world.cast_ray({{{std::nan(""), 1, 3}}}));
}

TEST(Rays, AWindowStopsBodiesAndNotSight) {
    Doorway door({.portal = {.link = "door", .passes_bodies = false}});
    const ObjectId target = door.box("target", door.far, {0, 1, -5}, dvec3(2));
    const CollisionWorld world = world_of(door.scene);
    EXPECT_EQ(world.cast_ray({{{0, 1, 3}}})->object, door.entry);
    EXPECT_EQ(world.cast_ray({{{0, 1, 3}}}, infinity, {.traveller = Traveller::sight})->object, target);
}

TEST(Rays, FiltersChooseWhatIsMet) {
    Doorway door({.cut = false});
    const auto add = [&](double z, const auto&... components) {
        return door.add({.transform = {{0, 0, z}}}, components...);
    };
    const ObjectId trigger = add(-2, Collider{.trigger = true});
    const ObjectId decoration = add(-4, Primitive{}, Collider{.solid = false});
    const ObjectId body = add(-6, Primitive{}, Body{});
    const ObjectId invisible = add(-8, Collider{.shape = Shape::sphere, .layers = 2});
    const ObjectId last = add(-10, triangles_of(Shape::box));
    const CollisionWorld world = world_of(door.scene);
    const auto first = [&](const QueryFilter& filter) { return world.cast_ray({}, infinity, filter)->object; };
    EXPECT_EQ(first({.targets = Targets::triggers}), trigger);
    EXPECT_EQ(first({.targets = Targets::drawn}), decoration);
    EXPECT_EQ(first({}), body);
    EXPECT_EQ(first({.ignore = body}), invisible);
    EXPECT_EQ(first({.layers = 1, .bodies = false}), last);
}

TEST(Rays, AgreeWithTheUncutTwin) {
    for (unsigned seed = 0; seed < 10; ++seed) {
        Random random(seed);
        Transform far = random.pose(100);
        far.scale = dvec3(random.between(0.3, 3));
        Doorway cut({.far = far, .portal = {.link = "door", .width = 90, .height = 90, .resize = true}});
        Doorway whole({.cut = false});
        cut.add_walls();
        for (int index = 0; index < 40; ++index) {
            const Transform pose{random.point(3) - dvec3(0, 0, 7), random.rotation(), random.point(1.5)};
            const auto shape = static_cast<Shape>(index % 4);
            for (Doorway* door : {&cut, &whole}) {
                const ObjectDef def{.id = std::to_string(index), .parent = door->far, .transform = pose};
                index % 3 == 0 ? door->add(def, triangles_of(shape)) : door->add(def, Primitive{shape});
            }
        }
        const CollisionWorld cut_world = world_of(cut.scene);
        const CollisionWorld whole_world = world_of(whole.scene);
        int hits = 0;
        for (int index = 0; index < 50; ++index) {
            const Ray ray{{random.point(1) + dvec3(0, 0, 3)}, random.point(3) - dvec3(0, 0, 10)};
            const auto expected = whole_world.cast_ray(ray);
            const auto found = cut_world.cast_ray(ray);
            ASSERT_EQ(found.has_value(), expected.has_value());
            if (!found) continue;
            ++hits;
            EXPECT_EQ(cut.scene.id(found->object), whole.scene.id(expected->object));
            EXPECT_NEAR(found->t, expected->t, 1e-6);
            const Volume volume{static_cast<Volume::Kind>(index % 3), {0.3, 0.8, 0.5}};
            const Pose start{to_matrix({ray.origin.position, random.rotation()})};
            const double swept = whole_world.sweep(volume, start, ray.direction * 2.0).value().t;
            EXPECT_LT(swept * 2, expected->t);
            EXPECT_NEAR(cut_world.sweep(volume, start, ray.direction * 2.0).value().t, swept, 1e-4);
        }
        EXPECT_GT(hits, 5);
    }
}

TEST(Sweeps, WhatFitsGoesThroughAndWhatIsTooWideStops) {
    Doorway door({});
    door.add_walls();
    const ObjectId target = door.box("target", door.far, {0, 1.5, -5}, dvec3(2));
    const CollisionWorld world = world_of(door.scene);
    const Hit fits = world.sweep({Volume::Kind::box, {1.9, 1, 1}}, at({0, 1.5, 3}), {0, 0, -10}).value();
    EXPECT_EQ(fits.object, target);
    EXPECT_NEAR(fits.t, 0.65, 1e-5);
    const Hit wide = world.sweep({Volume::Kind::box, {2.1, 1, 1}}, at({0, 1.5, 3}), {0, 0, -10}).value();
    EXPECT_EQ(wide.object, door.scene.find("wall"));
    EXPECT_NEAR(wide.t, 0.25, 1e-5);
    // Half-way through, it slides sideways as far as the rim.
    EXPECT_NEAR(world.sweep({}, at({0, 1.5, 0}), {1, 0, 0}).value().t, 0.5, 1e-4);
}

TEST(Overlaps, ReachThroughAnOpeningAndNotBehindIt) {
    Doorway door({});
    door.add_walls();
    door.box("hidden", {}, {0, 1.5, -0.4}, dvec3(0.4));
    const ObjectId target = door.box("target", door.far, {0, 1.5, -0.5}, dvec3(0.4));
    const auto hits = world_of(door.scene).overlap({}, at({0, 1.5, 0.1}));
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_EQ(hits[0].object, target);
    EXPECT_EQ(hits[0].place.space, door.far_space);
    EXPECT_NEAR(hits[0].depth, 0.1, 1e-6);
    EXPECT_EQ(hits[0].route.entries.size(), 1U);
}

TEST(Rays, MeetAStraddlingBodyOnBothSides) {
    Doorway door({});
    const ObjectId plank = door.add({}, Primitive{.size = {0.2, 0.2, 3}}, Body{});
    ASSERT_TRUE(door.scene.set_runtime_pose(plank, {at({0, 1, 0.1}), door.entry}));
    const CollisionWorld world = world_of(door.scene);
    const dvec3 down(0, -1, 0);
    EXPECT_TRUE(world.cast_ray({{{0, 2, 1}}, down}));
    EXPECT_FALSE(world.cast_ray({{{0, 2, -1}}, down}));
    EXPECT_TRUE(world.cast_ray({{transform_point(door.far_from_whole, {0, 2, -1}), door.far_space}, down}));
    EXPECT_FALSE(world.cast_ray({{transform_point(door.far_from_whole, {0, 2, 1}), door.far_space}, down}));
}

TEST(Groups, AMovingFrameKeepsItsTrianglesAndVersion) {
    Doorway door({.cut = false});
    door.add_floors();
    const ObjectId train = door.add({}, RigidFrame{}, Motion{.velocity = {2, 0, 0}});
    const ObjectId deck = door.box("deck", train, {0, 1, 0}, dvec3(1));
    CollisionWorld world = world_of(door.scene);
    const auto train_group = [&] {
        const auto groups = world.groups({});
        EXPECT_EQ(groups.size(), 2U);
        return groups.at(groups.at(0).carrier == train ? 0 : 1);
    };
    const std::uint64_t version = train_group().version;
    door.scene.set_time(3);
    world.update(door.scene);
    EXPECT_EQ(train_group().version, version);
    EXPECT_THAT(train_group().pose.place().position, IsNear(dvec3(6, 0, 0), 1e-12));
    const auto triangles = world.triangles({}, train, train_group().bounds);
    ASSERT_EQ(triangles.size(), 12U);
    EXPECT_THAT(triangles[0].corners[0], IsNear(dvec3(0, 1, 0), 0.87));
    ASSERT_TRUE(door.scene.set_transform(deck, {{0, 2, 0}}));
    world.update(door.scene);
    EXPECT_NE(train_group().version, version);
}

TEST(Updates, LeaveTheSameWorldAsStartingAfresh) {
    Random random(7);
    Scene scene;
    CollisionWorld kept;
    std::vector<ObjectId> objects;
    int hits = 0;
    for (int round = 0; round < 1500; ++round) {
        std::erase_if(objects, [&](ObjectId object) { return !scene.contains(object); });
        const auto any = [&] {
            return objects.empty() || random.below(5) == 0 ? ObjectId{} : objects[random.below(objects.size())];
        };
        const ObjectId object = any();
        // An edit that the scene refuses is as good a case as one that it makes.
        switch (random.below(16)) {
        case 0: (void)scene.destroy(object); break;
        case 1: (void)scene.set_parent(object, any()); break;
        case 2: (void)scene.set_visible(object, random.below(4) != 0); break;
        case 3: (void)scene.set_transform(object, random.pose(2)); break;
        case 4: (void)scene.set(object, Motion{random.point(0.01), random.point(30)}); break;
        case 5: (void)scene.remove<Motion>(object); break;
        case 6:
            (void)(random.below(2) == 0 ? scene.set(object, RigidFrame{}) : scene.remove<RigidFrame>(object));
            break;
        case 7: (void)(random.below(4) == 0 ? scene.set(object, Space{}) : scene.remove<Space>(object)); break;
        case 8: (void)(random.below(2) == 0 ? scene.set(object, Body{}) : scene.remove<Body>(object)); break;
        case 9: (void)scene.set_runtime_pose(object, {at(random.point(2))}); break;
        case 10: scene.clear_runtime_poses(); break;
        case 11: scene.set_time(random.between(0, 9)); break;
        default:
            objects.push_back(scene.create({.parent = object, .transform = random.pose(2)}).value());
            ASSERT_TRUE(scene.set(objects.back(), Primitive{}));
        }
        if (random.below(3) != 0) continue;
        kept.update(scene);
        const CollisionWorld fresh = world_of(scene);
        for (const SpaceId space : scene.spaces()) {
            for (int index = 0; index < 5; ++index) {
                const Ray ray{{random.point(3), space}, random.point(1)};
                const QueryFilter filter{.bodies = index % 2 == 0};
                const Hit expected = fresh.cast_ray(ray, infinity, filter).value_or(Hit{});
                const Hit found = kept.cast_ray(ray, infinity, filter).value_or(Hit{});
                ASSERT_EQ(found.object, expected.object) << "round " << round;
                ASSERT_NEAR(found.t, expected.t, 1e-9);
                hits += found.object ? 1 : 0;
            }
        }
    }
    EXPECT_GT(hits, 100);
}

TEST(Contacts, TheShortCutsForBoxesAndSpheresAgreeWithTheSearch) {
    test::Random random(11);
    // An opening far behind both cuts nothing, and leaves the search to answer.
    const Opening distant{.space_from_opening = to_matrix({{0, 0, -100}})};
    const Opening* cut = &distant;
    int compared = 0;
    int turned = 0;
    for (int round = 0; round < 4000; ++round) {
        const auto any = [&](Shape shape) {
            const dvec3 size = shape == Shape::box ? glm::abs(random.point(0.7)) + 0.3 : dvec3(random.between(0.3, 1));
            const dquat turn =
                round % 4 == 0 ? rotation_from_degrees({0, random.between(0, 90), 0}) : random.rotation();
            return collision::Convex::primitive(shape, to_matrix({random.point(0.6), turn, size}));
        };
        const collision::Convex a = any(round % 5 == 0 ? Shape::sphere : Shape::box);
        const collision::Convex b = any(round % 5 == 1 ? Shape::sphere : Shape::box);
        collision::Patch plain;
        collision::Patch searched;
        const bool near = collision::collide(a, b, 0.03, {}, plain);
        const bool found = collision::collide(a, b, 0.03, {&cut, 1}, searched);
        if (found && searched.deepest().distance < 0) {
            ASSERT_TRUE(near) << round;
        }
        if (!near || !found || searched.deepest().distance < -0.02) continue;
        EXPECT_NEAR(plain.deepest().distance, searched.deepest().distance, 0.011) << round;
        // The search rounds edges off, so near one it may find another way out.
        turned += glm::dot(plain.normal, searched.normal) < 0.95 ? 1 : 0;
        ++compared;
    }
    EXPECT_GT(compared, 150);
    EXPECT_LT(turned, compared / 30);
}

} // namespace
} // namespace fold::test
