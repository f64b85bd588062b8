// A game in the real window: its menus, its widgets, rebinding, and recording.
#include "support/desktop.hpp"

#include <foldspace/core/data.hpp>

#include <gmock/gmock.h>

namespace fold::test {
namespace {

const std::string foldspace_program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("foldspace");

/// It prints what befalls it. The torch's key asks a question, with one button.
constexpr const char* torch_game = R"({"foldspace": 1, "environment": {"background": [0, 0.5, 0]}, "objects": [
    {"id": "settings", "script": "torch.lua",
     "game": {"title": "Torchlight", "gun": false, "accent": [0, 0, 1], "actions": [{"name": "torch", "controls": ["T"]}]}},
    {"id": "ask", "visible": false, "widget": {"type": "button", "text": "", "size": [400, 200]},
     "on": [{"event": "clicked", "set": {"visible": false}}, {"event": "clicked", "target": "settings", "send": "answered"}]},
    {"id": "floor", "position": [0, -0.5, 0], "mesh": {"size": [99, 1, 99]}}, {"id": "me", "player": {}}]})";

constexpr const char* torch_rules = R"(
    function start() print("started") end
    function action_pressed(self, action)
      game[action] = (game[action] or 0) + 1
      world.find("ask").visible = action == "torch"
      print(action)
    end
    function answered() game.answered_at = world.time; print("answered") end
    function update() game.last = world.time end)";

TEST(GameWindow, WithNoDriverABoxSaysSoUntilItIsDismissed) {
    const Desktop desktop("720x360x24");
    const std::string level = desktop.folder.write("a.level.json", R"({"foldspace": 1, "objects": []})");
    Process play = desktop.start({"VK_DRIVER_FILES=/absent", "XDG_CACHE_HOME=" + desktop.folder.path().string(),
                                  foldspace_program, "play", level, "--title"});
    const auto shows_its_button = [&] {
        for (int y = 180; y < 360; y += 4)
            if (const glm::ivec3 colour = desktop.pixel({100, y}); colour.b > colour.r + 100) return true;
        return !play.running();
    };
    ASSERT_TRUE(eventually(shows_its_button));
    ASSERT_TRUE(play.running()) << play.err();
    desktop.xdotool({"mousemove", "20", "20", "key", "Return"});
    ASSERT_TRUE(eventually([&] { return !play.running(); }));
    const Ran ran = play.wait();
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.err, testing::HasSubstr("No usable Vulkan device"));
}

TEST(GameWindow, GoesFromTheTitleThroughWidgetsAndRebindingAndItsRecordingReplaysExactly) {
    const Desktop desktop;
    const std::filesystem::path& folder = desktop.folder.path();
    desktop.folder.write("torch.lua", torch_rules);
    const std::string level = desktop.folder.write("torch.level.json", torch_game);
    Process play = desktop.start({foldspace_program, "play", level, "--title", "--size", "480x320", "--plain",
                                  "--record", "run.json", "--json"});
    const auto soon = [&](const std::function<bool()>& happened) {
        return eventually([&] { return !play.running() || happened(); }) && play.running();
    };
    const auto prints = [&](const char* line) { return soon([&] { return play.err().ends_with(line); }); };
    const auto shows_a_button = [&] {
        for (int y = 100; y < 220; y += 6)
            if (desktop.shows({160, y}, 2)) return true;
        return false;
    };
    std::string window;
    ASSERT_TRUE(soon([&] { return !(window = desktop.xdotool({"search", "--name", "^Torchlight"})).empty(); }));
    ASSERT_TRUE(soon(shows_a_button));
    EXPECT_THAT(play.err(), testing::Not(testing::HasSubstr("started"))) << "no time passes behind the title";

    desktop.xdotool({"windowfocus", window, "key", "Return"});
    ASSERT_TRUE(prints("started\n")) << play.err();
    desktop.xdotool({"key", "w", "Left", "t"});
    ASSERT_TRUE(soon(shows_a_button));
    ASSERT_TRUE(soon([&] {
        desktop.xdotool({"mousemove", "240", "160", "click", "1", "sleep", "0.5"});
        return play.err().find("answered") != std::string::npos;
    }));

    // Settings is next to last in the menu and Controls next to last there. The first action is walking forward.
    ASSERT_TRUE(soon([&] { return !shows_a_button(); }));
    desktop.xdotool({"mousemove", "0", "0", "key", "Escape"});
    ASSERT_TRUE(soon(shows_a_button));
    desktop.xdotool({"key", "Up", "Up", "Return", "Up", "Up", "Return", "Down", "Return", "sleep", "1", "key", "i"});
    desktop.xdotool({"sleep", "1", "key", "Escape", "Escape", "Escape"});
    const std::filesystem::path settings = folder / "foldspace/settings.json";
    ASSERT_TRUE(soon([&] { return std::filesystem::exists(settings); }));
    EXPECT_EQ(Data::parse(contents(settings)).value()["bindings"]["forward"][0], Data("I"));
    EXPECT_EQ(Data::parse(contents(settings)).value()["vsync"].number(), 1);
    desktop.xdotool({"key", "i", "space"});
    ASSERT_TRUE(prints("jump\n")) << play.err();
    desktop.xdotool({"key", "Escape"});
    ASSERT_TRUE(soon(shows_a_button));
    desktop.xdotool({"key", "Up", "Return"});
    ASSERT_TRUE(eventually([&] { return !play.running(); }));

    const Data played = Data::parse(play.wait().out).value();
    EXPECT_NE(played["player"]["position"].vector3().value().x, 0);
    const Ran replay = desktop
                           .start({foldspace_program, "simulate", level, "--input", "run.json", "--seconds",
                                   played["game"]["last"].to_json(), "--json"})
                           .wait();
    const Data replayed = Data::parse(replay.out).value();
    EXPECT_EQ(replayed["player"].to_json(), played["player"].to_json());
    EXPECT_EQ(replayed["game"].to_json(), played["game"].to_json());
}

} // namespace
} // namespace fold::test
