#include "stage.hpp"

#include <foldspace/render/cameras.hpp>

#include <gtest/gtest.h>

#include <cmath>

namespace fold::test {
namespace {

TEST(Renderer, RefusesABadCallAndGoesOn) {
    Stage stage;
    EXPECT_EQ(renderer().draw(stage.scene, {}, {.width = 100000}).error().code, "bad-value");
    EXPECT_EQ(renderer().draw(stage.scene, {}, {.depth = 65}).error().code, "bad-value");
    EXPECT_EQ(renderer().draw(stage.scene, {.camera = {.fov_degrees = 180}}, plain).error().code, "bad-value");
    EXPECT_EQ(renderer().draw(stage.scene, {.pose = {dmat4(0)}}, plain).error().code, "bad-value");
    EXPECT_EQ(renderer().draw(stage.scene, {.crossed = dmat4(NAN)}, plain).error().code, "bad-value");
    EXPECT_EQ(renderer().draw(stage.scene, {.pose = {.space = {7}}}, plain).error().code, "stale-id");
    EXPECT_EQ(draw(stage.scene, {}, {.width = 1, .height = 1, .plain = true}).depth, std::vector{INFINITY});
}

TEST(Renderer, ListsTheDevicesWhenNoneWillDo) {
    const Result<Renderer> none = Renderer::create({.device = "no such device"});
    ASSERT_FALSE(none);
    EXPECT_EQ(none.error().code, "no-device");
    EXPECT_NE(none.error().message.find(renderer().device_name()), std::string::npos);
}

TEST(Cameras, AreCountedWhenTooManyToListInAnError) {
    Stage stage;
    const auto message = [&] { return choose_eye(stage.scene, "absent", 1).error().message; };
    for (int index = 0; index < 20; ++index) stage.with(stage.folder({}), Camera{});
    EXPECT_TRUE(message().ends_with("\".")) << message();
    for (int index = 0; index < 3; ++index) stage.with(stage.folder({}), Camera{});
    EXPECT_TRUE(message().ends_with("\", and 3 more.")) << message();
}

} // namespace
} // namespace fold::test
