#include "stage.hpp"
#include "support/random.hpp"

#include <gtest/gtest.h>

namespace fold::test {
namespace {

/// The same boxes with no parents, placed by the CPU's double-precision matrices.
Stage flattened(const Scene& scene) {
    Stage flat;
    for (const ObjectId object : scene.with<Primitive>()) {
        if (!scene.in_world(object) || scene.space(object) != SpaceId{}) continue;
        const dmat4 space_from_box =
            scene.pose(object).space_from_local * to_matrix({.scale = scene.get<Primitive>(object)->size});
        // A transform cannot hold shear, so the test scales uniformly.
        flat.box({}, to_transform(space_from_box), dvec3(1));
    }
    return flat;
}

void edit_at_random(Stage& stage, std::vector<ObjectId>& objects, Random& random) {
    std::erase_if(objects, [&](ObjectId object) { return !stage.scene.contains(object); });
    const auto any = [&] {
        return objects.empty() || random.below(5) == 0 ? ObjectId{} : objects[random.below(objects.size())];
    };
    Transform transform = random.pose(1.2);
    transform.scale = dvec3(random.between(0.8, 1.2) * (random.below(4) == 0 ? -1 : 1));
    const ObjectId object = any();
    // Some of these are refused, such as a cycle, and that is an edit like any other here.
    switch (object ? random.below(12) : 0) {
    case 4: (void)stage.scene.set_parent(object, any()); break;
    case 5: (void)(stage.scene.children(object).size() < 2 ? stage.scene.destroy(object) : Result<>{}); break;
    case 6: (void)stage.scene.set(object, RigidFrame{}); break;
    case 7: (void)stage.scene.remove<RigidFrame>(object); break;
    case 8: (void)stage.scene.set_visible(object, random.below(4) != 0); break;
    case 9:
    case 10: (void)stage.scene.set_transform(object, transform); break;
    case 11: (void)(random.below(6) == 0 ? stage.scene.set(object, Space{}) : stage.scene.remove<Space>(object)); break;
    default: objects.push_back(stage.box(object, transform, dvec3(0.4) + random.point(0.2)));
    }
}

TEST(Hierarchy, ResolvesRandomEditsAsTheCpuDoes) {
    Random random(1);
    Renderer following = make_renderer();
    Stage stage;
    std::vector<ObjectId> objects;
    const Eye eye = eye_at(at(0, 0, 7));
    std::size_t covered = 0;
    for (int round = 0; round < 25; ++round) {
        for (std::size_t edit = 0, edits = random.below(40); edit <= edits; ++edit)
            edit_at_random(stage, objects, random);
        must(following.draw(stage.scene, eye, plain));
        const Layers seen = must(following.layers());
        const Difference difference = compare(seen, draw(flattened(stage.scene).scene, eye));
        ASSERT_LT(std::max(difference.depth, difference.normal), 0.001) << "round " << round;
        covered += seen.object.size() - pixels_showing(seen, {});
    }
    EXPECT_GT(covered, 25U * 300);
}

TEST(Hierarchy, ResolvesAChainOfOverAThousandParents) {
    Stage stage;
    const ObjectId top = stage.folder({});
    ObjectId link = top;
    for (int index = 0; index < 1100; ++index) link = stage.folder(link, at(0, 0, -0.005, {0, 0, 7}));
    stage.box(link, {}, {1, 1, 1e-6});
    EXPECT_NEAR(draw(stage.scene, {}).depth[centre_of(draw(stage.scene, {}))], 5.5, 1e-4);
    must(stage.scene.set_transform(top, at(0, 0, 1)));
    const Layers seen = draw(stage.scene, {});
    EXPECT_NEAR(seen.depth[centre_of(seen)], 4.5, 1e-4);
    EXPECT_EQ(must(renderer().stats()).rows_resolved, 1102U);
}

TEST(Hierarchy, HoldsMillimetresTenThousandKilometresOutUnderATurnedParent) {
    for (const bool rigid : {false, true}) {
        Stage stage;
        const ObjectId parent = stage.folder({}, at(-3e6, 2e6, 5e6, {20, 33, -71}));
        if (rigid) stage.with(parent, RigidFrame{});
        stage.box(parent, at(1e7, -4e6, 6e6 - 0.25), {0.01, 0.01, 1e-6});
        const Layers seen = draw(stage.scene, {.pose = stage.scene.pose(stage.folder(parent, at(1e7, -4e6, 6e6)))});
        EXPECT_NEAR(seen.depth[centre_of(seen)], 0.25, 1e-5);
        EXPECT_EQ(seen.object.size() - pixels_showing(seen, {}), 16U);
    }
}

TEST(Hierarchy, WorksOnlyOnWhatChanged) {
    Stage stage;
    const ObjectId train = stage.with(stage.folder({}), RigidFrame{});
    const ObjectId folder = stage.folder({});
    for (int index = 0; index < 1000; ++index)
        for (const ObjectId parent : {train, folder}) stage.box(parent, at(index % 30, index / 30.0, -20), dvec3(0.1));
    const auto next_frame = [&](const Eye& eye = {}) {
        draw(stage.scene, eye);
        return must(renderer().stats());
    };
    EXPECT_EQ(next_frame().rows_resolved, 2002U);

    const FrameStats still = next_frame(eye_at(at(1, 0, 0)));
    EXPECT_EQ(still.rows_resolved, 0U);
    EXPECT_EQ(still.scene_upload_bytes, 0U);

    must(stage.scene.set_transform(train, at(0, 1, 0)));
    const FrameStats riding = next_frame();
    EXPECT_EQ(riding.rows_resolved, 1U);
    EXPECT_LE(riding.scene_upload_bytes, 1024U);

    must(stage.scene.set_transform(folder, at(0, 1, 0)));
    const FrameStats carried = next_frame();
    EXPECT_EQ(carried.rows_uploaded, 1U);
    EXPECT_EQ(carried.rows_resolved, 1001U);
}

TEST(Hierarchy, GivesVelocityForOneFrameAfterAMoveAndNoneToWhatIsNew) {
    for (const bool rigid : {false, true}) {
        Stage stage;
        const ObjectId parent = stage.folder({});
        if (rigid) stage.with(parent, RigidFrame{});
        stage.box(parent, at(0, 0, -4), {3, 3, 1e-6});
        const auto speed = [&] {
            const Layers seen = draw(stage.scene, {});
            return seen.velocity[centre_of(seen)].y;
        };
        EXPECT_EQ(speed(), 0);
        must(stage.scene.set_transform(parent, at(0, 0.1, 0)));
        EXPECT_NEAR(speed(), -0.1 / 4 * focal_length(plain.height), 2e-3);
        EXPECT_EQ(speed(), 0);
        stage.box(parent, at(0, 0, -3), dvec3(1));
        EXPECT_EQ(speed(), 0);
    }
}

} // namespace
} // namespace fold::test
