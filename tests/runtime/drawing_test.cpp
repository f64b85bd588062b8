#include "support/doorway.hpp"

#include <foldspace/runtime/world.hpp>

namespace fold::test {
namespace {

enum class Build { whole, cut, cut_without_stand_in };

/// A tumbling plank under a lamp, a frame after the one before `time`.
Layers picture_of(Renderer& renderer, Build build, double time) {
    Doorway door(
        {.cut = build != Build::whole, .portal = {.link = "door", .width = 80, .height = 30}, .centre = {0, 15, 0}});
    door.add_floors();
    door.add({.transform = {{-1, 2.5, 1.5}}}, Light{.intensity = 25});
    const ObjectId plank =
        door.add({.transform = {{0, 0.8, 1.2}, rotation_from_degrees({10, 20, 0})}}, Primitive{.size = {0.4, 0.2, 1.6}},
                 Body{.velocity = {0, 2, -3}, .spin_degrees = {0, 30, 40}});
    const Eye eye{{to_matrix({{1.2, 1.7, 1.2}, rotation_from_degrees({-35, 45, 0})})}};
    World world(door.scene);
    EXPECT_TRUE(world.seek(time - 1 / 60.0));
    EXPECT_TRUE(renderer.prime(door.scene, eye));
    EXPECT_TRUE(world.seek(time));
    if (build == Build::cut_without_stand_in) {
        EXPECT_TRUE(door.scene.set_runtime_pose(plank, {door.scene.pose(plank)}));
    }
    EXPECT_TRUE(renderer.draw(door.scene, eye, {.width = 160, .height = 120, .plain = true}));
    return renderer.layers().value();
}

int differing_pixels(const Layers& a, const Layers& b) {
    int count = 0;
    for (std::size_t index = 0; index < a.depth.size(); ++index)
        if (std::abs(a.depth[index] - b.depth[index]) > 1e-3 ||
            glm::distance(a.radiance[index], b.radiance[index]) > 0.05 ||
            glm::distance(a.velocity[index], b.velocity[index]) > 0.05)
            ++count;
    return count;
}

TEST(Drawing, AStraddlingBodyHasItsTwinsDepthLightAndVelocity) {
    Result<Renderer> renderer = Renderer::create({.validate = true});
    ASSERT_TRUE(renderer) << renderer.error().message;
    // Its centre crosses at 0.4 s, so the second picture is the frame of the crossing.
    for (const double time : {0.33, 0.41}) {
        const Layers whole = picture_of(*renderer, Build::whole, time);
        EXPECT_LT(differing_pixels(picture_of(*renderer, Build::cut, time), whole), 40) << time;
        EXPECT_GT(differing_pixels(picture_of(*renderer, Build::cut_without_stand_in, time), whole), 150) << time;
    }
}

} // namespace
} // namespace fold::test
