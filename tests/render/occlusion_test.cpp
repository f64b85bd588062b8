#include "pictures.hpp"
#include "support/random.hpp"

#include <gtest/gtest.h>

namespace fold::test {
namespace {

/// What is left of a grey surface's ambient light, at worst, among the pixels that crossed so many openings.
float darkest(const Layers& layers, std::uint32_t hops) {
    float least = 1;
    for (std::size_t pixel = 0; pixel < layers.radiance.size(); ++pixel)
        if (layers.object[pixel] && layers.hops[pixel] == hops) least = std::min(least, layers.radiance[pixel].g * 2);
    return least;
}

struct Yard : Stage {
    Yard() {
        scene.set_root_environment({.ambient = vec3(1)});
        box({}, at(0, -0.1, 0), {40, 0.2, 40});
    }
    const Eye eye = eye_at(at(0.3, 1.2, 2.5, {-20, 5, 0}));
};

TEST(Occlusion, DarkensACornerAndNothingFlatOrConvex) {
    Yard yard;
    yard.with(yard.folder({}, at(0, 1.3, 0.8)),
              Primitive{.shape = Shape::sphere, .size = dvec3(0.4), .material = "grey"});
    EXPECT_GT(darkest(draw(yard.scene, yard.eye, unjittered), 0), 0.98);
    yard.box({}, at(0, 1, -1), {40, 2, 0.2});
    EXPECT_LT(darkest(draw(yard.scene, yard.eye, unjittered), 0), 0.6);
    EXPECT_GT(darkest(draw(yard.scene, yard.eye, plain), 0), 0.99);
    EXPECT_GT(darkest(draw(yard.scene, yard.eye, {.width = 160, .height = 96, .ambient_occlusion = false}), 0), 0.99);
}

TEST(Occlusion, DoesNotReachRoundTheRimOfAFreeStandingOpening) {
    // A wall stands just behind the opening, in one space or the other. The floor in the other space has none.
    for (const std::uint32_t walled : {0U, 1U}) {
        Yard yard;
        const ObjectId beyond = yard.space(vec3(1));
        yard.box(beyond, at(0, -0.1, 0), {40, 0.2, 40});
        yard.portal({}, at(0, 1, 0), {.link = "door"});
        yard.portal(beyond, at(0, 1, 0, {0, 180, 0}), {.link = "door"});
        yard.box(walled == 0 ? ObjectId{} : beyond, at(0, 1, -0.7), {40, 2, 0.2});
        const Layers layers = draw(yard.scene, yard.eye, unjittered);
        EXPECT_LT(darkest(layers, walled), 0.6);
        for (std::size_t pixel = 0; pixel < layers.radiance.size(); ++pixel) {
            // The floor before the opening does see the wall through it.
            const bool behind = layers.depth[pixel] > 3;
            if (layers.object[pixel] && layers.hops[pixel] != walled && behind) {
                ASSERT_GT(layers.radiance[pixel].g * 2, 0.99) << walled << " at " << pixel;
            }
        }
    }
}

TEST(Occlusion, CrossesADoorwayAsInTheTwin) {
    Random random(5);
    for (int trial = 0; trial < 8; ++trial) {
        Twin whole;
        Twin folded(random.pose(50));
        const double side = trial % 2 == 0 ? 1 : -1;
        for (Twin* twin : {&whole, &folded})
            twin->box(side > 0 ? twin->far : twin->near, at(0, 0.3, -0.3 * side), dvec3(0.5));
        const dvec3 position(random.between(-1.5, 1.5), random.between(0.5, 2), side * random.between(0.5, 3));
        const Transform pose{position, look_rotation(dvec3(0, 0.5, 0) - position)};
        const Layers expected = draw(whole.scene, whole.eye(pose), unjittered);
        EXPECT_LT(compare(expected, draw(folded.scene, folded.eye(pose), unjittered)).radiance, 0.003) << trial;
        EXPECT_GT(compare(expected, draw(folded.scene, folded.eye(pose), plain)).radiance, 0.05) << trial;
    }
}

TEST(Occlusion, KeepsItsSizeInTheSpaceBehindAResizingOpening) {
    Yard yard;
    yard.box({}, at(0, 1, -3), {40, 2, 0.2});
    const Layers direct = draw(yard.scene, eye_at(at(0, 1, 2)), unjittered);
    const ObjectId outside = yard.space();
    yard.portal({}, at(0, 1, 1.9, {0, 180, 0}), {.link = "door", .width = 1, .height = 1});
    yard.portal(outside, {}, {.link = "door", .width = 4, .height = 4, .resize = true});
    const Eye giant = eye_at(at(0, 0, 0.4), {*yard.scene.own_frame(outside)});
    EXPECT_LT(compare(direct, draw(yard.scene, giant, unjittered)).radiance, 0.003);
    EXPECT_LT(darkest(direct, 0), 0.7);
}

} // namespace
} // namespace fold::test
