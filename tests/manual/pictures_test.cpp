// The manual's C++ that draws, or opens a window.
#include "blocks.hpp"

#include "render/stage.hpp"
#include "support/x_server.hpp"
#include <foldspace/game/game.hpp>

#include <SDL.h>
#include <SDL_vulkan.h>

namespace fold::test {
namespace {

/// Which of red, green and blue is the strongest in a pixel.
char hue_at(const Image& picture, uvec2 pixel) {
    const auto red = picture.rgba.begin() + 4 * (std::ptrdiff_t{pixel.y} * picture.width + pixel.x);
    return "rgb"[std::max_element(red, red + 3) - red];
}

TEST(PictureBlocks, AMonitorInOneHalfOfASplitScreenShowsAThirdCamera) {
    Stage stage;
    Scene& scene = stage.scene;
    stage.box({}, at(0, 0, -2), {2, 2, 0.1}, "monitor");
    const auto eye_in = [&](vec3 background) {
        return Eye{scene.pose(stage.folder(stage.space(vec3(0), background)))};
    };
    const Eye first = eye_at({});
    const Eye second = eye_in({0, 0, 1});
    const Eye watcher = eye_in({0, 1, 0});
    Renderer& renderer = test::renderer();
#include "blocks/image-1.inc"
    must(drawn);
    const Image picture = must(renderer.picture());
    EXPECT_EQ(hue_at(picture, {320, 360}), 'g');
    EXPECT_EQ(hue_at(picture, {960, 360}), 'b');
}

TEST(PictureBlocks, AnEyeSeesWhatItHoldsAndNotItsOwnBody) {
    Stage stage;
    Scene& scene = stage.scene;
    const ObjectId body = stage.box({}, at(5, 0, -1), {2, 2, 0.1});
    const ObjectId torch = stage.box({}, at(0, 9, 0), dvec3(0.2));
    const dmat4 eye_from_hand = to_matrix(at(0, 0, -0.5));
    World world(scene, {.start = eye_at(at(5, 0, 0))});
#include "blocks/image-2.inc"
    must(placed);
    const Layers layers = draw(scene, eye);
    EXPECT_EQ(layers.object[centre_of(layers)], torch);
    EXPECT_EQ(pixels_showing(layers, body), 0U);
    eye.avatar = {};
    EXPECT_GT(pixels_showing(draw(scene, eye), body), 0U);
}

/// Has a screen of its own, and keeps the user's settings and saves in the scratch folder.
class WindowBlocks : public InScratchFolder {
protected:
    WindowBlocks() {
        setenv("DISPLAY", screen.display().c_str(), 1);
        setenv("SDL_VIDEODRIVER", "x11", 1);
        setenv("FOLDSPACE_VALIDATE", "1", 1);
        setenv("FOLDSPACE_DEVICE", device_name().c_str(), 1);
        for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) setenv(name, folder.path().c_str(), 1);
    }
    ~WindowBlocks() override { SDL_Quit(); }

    const XServer screen{"320x200x24", folder.path()};
};

TEST_F(WindowBlocks, AProgramsOwnWindowIsGivenFrames) {
    ASSERT_EQ(SDL_Init(SDL_INIT_VIDEO), 0) << SDL_GetError();
    SDL_Window* const window = SDL_CreateWindow("Manual", 0, 0, 320, 200, SDL_WINDOW_VULKAN);
    ASSERT_NE(window, nullptr) << SDL_GetError();
    Scene scene;
    scene.set_root_environment({.background = vec3(0, 1, 0)});
    World world(scene);
    const Overlay overlay;
    const bool vsync = false;
    bool running = true;
    std::uint64_t views = 0;
    const auto note = [&](const FrameStats& stats) {
        views = stats.views;
        running = false;
    };
#include "blocks/windows-1.inc"
    EXPECT_TRUE(must(direct));
    EXPECT_EQ(views, 1U);
    must(renderer.present());
    EXPECT_EQ(hue_at(must(renderer.picture()), {10, 10}), 'g');
}

TEST_F(WindowBlocks, AGameRunsUntilItsScriptHasRolledTheProgramsDie) {
    folder.write("vault.level.json", R"({"foldspace": 1, "objects": [{"id": "rules", "script": "rules.lua"}]})");
    folder.write("rules.lua", R"(
        function start(self)
          self:after(0.02, "finish")
          game.rolled = host.roll()
          world.save_checkpoint()
        end
        function finish() world.quit() end)");
#include "blocks/games-1.inc"
    Playthrough resumed = must(Playthrough::open("vault.level.json"));
    must(resumed.resume_file("vault/vault-checkpoint.save.json"));
    EXPECT_EQ(resumed.game()["rolled"].integer(), 6);
}

} // namespace
} // namespace fold::test
