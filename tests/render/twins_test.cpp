#include "stage.hpp"
#include "support/random.hpp"

#include <gtest/gtest.h>

#include <utility>

namespace fold::test {
namespace {

Transform looking_at_the_door(Random& random, double side) {
    const dvec3 position(random.between(-2, 2), random.between(0.2, 2.4), side * random.between(0.3, 4));
    return {position, look_rotation(dvec3(0, 1, 0) + random.point(0.5) - position, dvec3(0, 1, 0) + random.point(0.4))};
}

TEST(Twins, AgreeFromRandomPosesOnBothSides) {
    Random random(1);
    for (int trial = 0; trial < 10; ++trial) {
        Twin whole;
        Twin folded(random.pose(trial < 7 ? 50 : 1e7));
        const Transform pose = looking_at_the_door(random, trial % 2 == 0 ? 1 : -1);
        const Layers expected = draw_at(whole.scene, 0.5, whole.eye(pose));
        const Layers seen = draw_at(folded.scene, 0.5, folded.eye(pose));
        EXPECT_LT(compare(expected, seen).worst(), 0.002) << trial << ": " << compare(expected, seen);
        EXPECT_GT(std::count(seen.hops.begin(), seen.hops.end(), 1), 300) << trial;
    }
}

TEST(Twins, DifferWhenTheExitIsAnInchOut) {
    Twin whole;
    Twin folded(at(5, 6, 7, {10, 20, 30}));
    must(folded.scene.set_transform(folded.scene.children(folded.far).back(), at(0, 1.1, -0.025, {0, 180, 0})));
    const Transform pose = at(0, 1.2, 1.5);
    EXPECT_GT(compare(draw(whole.scene, whole.eye(pose)), draw(folded.scene, folded.eye(pose))).depth, 0.1);
}

TEST(Twins, AgreeInEveryFrameOfAWalkThroughTheDoorInAnyDirection) {
    for (const double yaw : {0.0, 80.0, 180.0}) {
        std::vector<Layers> frames[2];
        for (const bool is_folded : {false, true}) {
            Twin twin(is_folded ? std::optional(at(-30, 4, 9, {70, -40, 15})) : std::nullopt);
            bool crossed = false;
            for (const double z : {0.06, 0.02, 1e-6, 0.0, -1e-6, -0.02, -0.06}) {
                Eye eye = twin.eye(at(0.1, 1.3, z, {-15, yaw, 0}));
                if (is_folded && z < 0 && !std::exchange(crossed, true))
                    eye.crossed = (*twin.scene.topology())[twin.scene.topology()->find(twin.entry)].exit_from_entry;
                frames[is_folded].push_back(draw(twin.scene, eye));
            }
        }
        for (std::size_t frame = 0; frame < frames[0].size(); ++frame) {
            const Difference difference = compare(frames[0][frame], frames[1][frame]);
            EXPECT_LT(difference.worst(), 0.002) << "yaw " << yaw << ", frame " << frame << ": " << difference;
        }
    }
}

TEST(Twins, HaveNoPinholesAlongTheThreshold) {
    Random random(2);
    Twin folded(random.pose(100));
    for (int trial = 0; trial < 12; ++trial) {
        const dvec3 position(random.between(-0.5, 0.5), random.between(0.02, 1), random.between(0.2, 1));
        const Layers seen =
            draw(folded.scene, folded.eye({position, look_rotation(-position - dvec3(0, 0.3, 0), random.point(1))}),
                 {.width = 512, .height = 128, .plain = true});
        for (std::size_t pixel = 0; pixel < seen.depth.size(); ++pixel)
            if (seen.hops[pixel] == 1) {
                ASSERT_LT(seen.depth[pixel], 20) << "trial " << trial << ", pixel " << pixel;
            }
    }
}

class LitTwins : public testing::TestWithParam<LightType> {};

TEST_P(LitTwins, AgreeOnLightAndShadowsFromBothSides) {
    const bool sun = GetParam() == LightType::directional;
    Random random(3);
    for (int trial = 0; trial < 4; ++trial) {
        Twin whole(std::nullopt, vec3(0.02F));
        Twin folded(random.pose(5000), vec3(0.02F));
        const dvec3 position(random.between(0, 1), random.between(1.2, 2), random.between(3, 4));
        const Transform lamp{position, look_rotation(sun ? dvec3(-0.2, -0.7, -1) : dvec3(0, 0.5, 0) - position)};
        const Transform pose = trial % 2 == 0 ? at(-1, 2, 3, {-20, -15, 0}) : at(1.5, 2.2, -4.5, {-25, 160, 0});
        const Layers unlit = draw(folded.scene, folded.eye(pose));
        for (Twin* twin : {&whole, &folded})
            twin->light(twin->near, lamp, {.type = GetParam(), .intensity = sun ? 3.0 : 30.0});
        const Layers expected = draw(whole.scene, whole.eye(pose), {.width = 320, .height = 192, .plain = true});
        const Layers seen = draw(folded.scene, folded.eye(pose), {.width = 320, .height = 192, .plain = true});
        // Only the pixels on the doorway's own shadow may differ: a texel decides in one twin, and the opening in the
        // other.
        EXPECT_LT(compare(expected, seen).radiance, 0.012) << trial;
        EXPECT_GT(compare(unlit, draw(folded.scene, folded.eye(pose))).radiance, 0.03) << trial;
    }
}

INSTANTIATE_TEST_SUITE_P(EachType, LitTwins,
                         testing::Values(LightType::point, LightType::spot, LightType::directional));

TEST(Twins, AgreeOnABodyHalfWayThroughAndAsItCrosses) {
    std::vector<Layers> frames[2];
    for (const bool is_folded : {false, true}) {
        Twin twin(is_folded ? std::optional(at(9, -3, 40, {25, 130, -60})) : std::nullopt);
        twin.light(twin.near, at(1, 2.4, 1.5), {.intensity = 10});
        const ObjectId plank = twin.box({}, {}, {0.3, 0.2, 2}, "blue");
        twin.box(plank, at(0, 0.2, -0.7), dvec3(0.2), "red");
        for (const double z : {0.3, 0.1, -0.1, -0.3}) {
            twin.put_in_the_door(plank, at(0, 0.9, z, {10, 15, 5}));
            frames[is_folded].push_back(draw(twin.scene, twin.eye(at(1, 1.7, 1.8, {-25, 30, 0}))));
            EXPECT_GT(pixels_showing(frames[is_folded].back(), plank), 100U);
        }
    }
    for (std::size_t frame = 0; frame < frames[0].size(); ++frame) {
        const Difference difference = compare(frames[0][frame], frames[1][frame]);
        EXPECT_LT(std::max(difference.depth, difference.velocity), 0.002) << frame << ": " << difference;
        EXPECT_LT(difference.radiance, 0.02) << frame;
    }
}

TEST(Twins, AMirrorShowsTheWholeSymmetricRoom) {
    Stage whole;
    Stage half;
    for (Stage* stage : {&whole, &half}) {
        stage->scene.set_root_environment({.background = vec3(0.1F), .ambient = vec3(0.1F)});
        const auto bumps = std::make_shared<Image>(Image{2, 1, {200, 90, 220, 255, 70, 170, 230, 255}});
        Material bumpy{.specular = 0};
        bumpy.texture(TextureSlot::normal) = {.image = bumps};
        stage->scene.set_material("bumpy", bumpy);
        for (const double side : {1.0, -1.0}) {
            if (side < 0 && stage == &half) continue;
            const ObjectId room = stage->folder({}, {.scale = {1, 1, side}});
            stage->box(room, at(0, -0.1, 3), {8, 0.2, 6});
            stage->with(stage->box(room, at(0.5, 0.6, 1.5, {10, 30, 20}), dvec3(0.8), "bumpy"),
                        Motion{{0, 0.2, 0.4}, {30, 60, 0}});
            stage->light(room, at(-1.5, 2, 2), {.intensity = 8});
        }
    }
    half.portal({}, {}, {.width = 100, .height = 100, .mirror = true});
    const Eye eye = eye_at(at(2, 1.8, 4.5, {-15, 20, 0}));
    const Layers seen = draw_at(half.scene, 0.3, eye);
    const Difference difference = compare(draw_at(whole.scene, 0.3, eye), seen);
    EXPECT_LT(difference.worst(), 0.01) << difference;
    EXPECT_GT(std::count(seen.hops.begin(), seen.hops.end(), 1), 3000);
}

} // namespace
} // namespace fold::test
