#include "stage.hpp"

#include <foldspace/render/cameras.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>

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

TEST(Renderer, TakesUnder105BytesAPixelWithEveryEffectOn) {
    Twin twin(at(0, 0, 0));
    Eye eye = twin.eye(at(0, 1, 2));
    eye.camera = {.aperture = 0.05, .motion_blur = 0.5};
    Renderer own = make_renderer();
    const auto bytes_at = [&](std::uint32_t width, std::uint32_t height) {
        // What a new size replaces is given back only when the frames that used it have finished.
        std::uint64_t bytes = 0;
        for (int frame = 0; frame < 2; ++frame) {
            must(own.draw(twin.scene, eye, {.width = width, .height = height}));
            bytes = must(own.stats()).video_memory_bytes;
        }
        return static_cast<double>(bytes);
    };
    const double least = bytes_at(8, 8);
    const double per_pixel = (bytes_at(1024, 768) - least) / (1024 * 768);
    EXPECT_GT(per_pixel, 50);
    EXPECT_LT(per_pixel, 105);
}

TEST(Shaders, GuardEveryLoopWhoseBoundsAreNotConstant) {
    int files = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator("src/render")) {
        const std::filesystem::path ending = entry.path().extension();
        if (ending != ".glsl" && ending != ".comp" && ending != ".vert" && ending != ".frag") continue;
        ++files;
        std::ifstream file(entry.path());
        for (std::string line; std::getline(file, line);) {
            line.erase(0, line.find_first_not_of(' '));
            const bool is_bare =
                line.starts_with("while (") || (line.starts_with("for (") && !line.starts_with("for (int "));
            EXPECT_FALSE(is_bare) << entry.path() << " should use FOR or WHILE: " << line;
        }
    }
    EXPECT_GT(files, 50);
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
