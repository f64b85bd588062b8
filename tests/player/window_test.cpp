// The real programs, the real window and real key events.
#include "support/wayland_desktop.hpp"

#include <gmock/gmock.h>

#include <functional>

namespace fold::test {
namespace {

using testing::HasSubstr;

const std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("foldspace");

/// A red wall with a door, to a room whose far wall is green. A wall behind the start keeps the walk back in bounds.
std::string level_with(const std::string& far_colour) {
    return R"({"foldspace": 1,
      "materials": {"near": {"base_color": [0.7, 0, 0, 1], "unlit": true}, "far": {"base_color": )" +
           far_colour + R"(, "unlit": true}},
      "objects": [
        {"id": "start", "position": [0, 0, 3], "player": {}},
        {"id": "floor", "position": [0, -0.5, 0], "mesh": {"size": [20, 1, 20]}},
        {"id": "wall", "position": [0, 3, -0.1], "mesh": {"size": [20, 6, 0.2], "material": "near"}},
        {"id": "back", "position": [0, 3, 3.5], "mesh": {"size": [20, 6, 0.2]}},
        {"id": "door", "position": [0, 1.2, 0], "portal": {"link": "door", "width": 1.4, "height": 2.4}},
        {"id": "ball", "position": [0.4, 0.5, 1], "mesh": {"shape": "sphere", "size": [0.2, 0.2, 0.2]}, "body": {"velocity": [0, 0, -4]}},
        {"id": "cellar", "space": {}},
        {"id": "exit", "parent": "cellar", "position": [50, 1.2, 7], "rotation": [0, 90, 0], "portal": {"link": "door", "width": 1.4, "height": 2.4}},
        {"id": "far-floor", "parent": "cellar", "position": [50, -0.5, 7], "mesh": {"size": [20, 1, 20]}},
        {"id": "far-wall", "parent": "cellar", "position": [53.1, 3, 7], "mesh": {"size": [0.2, 6, 20], "material": "far"}}]})";
}

TEST(Play, WalksThroughADoorAndBackAndSurvivesWhatUsersDoToWindows) {
    const Desktop desktop;
    const std::filesystem::path& folder = desktop.folder.path();
    const std::string level = desktop.folder.write("two rooms é.level.json", level_with("[0, 0.7, 0, 1]"));
    Process play = desktop.start({program, "play", level, "--size", "480x320", "--plain", "--output", folder});

    const auto soon = [&](const std::function<bool()>& happened) {
        if (eventually([&] { return !play.running() || happened(); }) && play.running())
            return testing::AssertionSuccess();
        return testing::AssertionFailure() << "the player said: " << play.err();
    };
    std::string window;
    ASSERT_TRUE(soon([&] { return !(window = desktop.xdotool({"search", "--name", "^two rooms"})).empty(); }));
    const auto in_cellar = [&] {
        return desktop.xdotool({"getwindowname", window}).find(": cellar") != std::string::npos;
    };
    const auto shows = [&](const ivec2& at, int channel) { return desktop.shows(at, channel); };
    const ivec2 doorway(255, 140);
    const ivec2 beside(420, 140);
    constexpr int red = 0;
    constexpr int green = 1;
    constexpr int blue = 2;
    const auto at_start = [&] { return shows(doorway, green) && shows(beside, red); };
    ASSERT_TRUE(soon(at_start));

    desktop.xdotool({"windowfocus", window, "key", "F9"});
    ASSERT_TRUE(soon([&] { return play.err().find("two rooms é.save.json does not exist") != std::string::npos; }));

    desktop.xdotool({"keydown", "w"});
    ASSERT_TRUE(soon([&] { return in_cellar() && shows(doorway, green) && shows(beside, green); }));
    desktop.xdotool({"keyup", "w", "key", "F5", "keydown", "s"});
    ASSERT_TRUE(soon([&] { return !in_cellar() && at_start(); }));
    desktop.xdotool({"keyup", "s", "key", "F12"});
    ASSERT_TRUE(soon([&] { return contents(folder / "two rooms é-001.png").starts_with("\x89PNG"); }));

    std::filesystem::rename(desktop.folder.write("draft", level_with("[0, 0, 0.7, 1]")), level);
    ASSERT_TRUE(soon([&] { return shows(doorway, blue) && shows(beside, red); }));

    desktop.xdotool({"windowunmap", "--sync", window, "windowmap", "--sync", window, "windowsize", window, "1", "1"});
    desktop.xdotool({"windowmove", window, "0", "0", "windowsize", window, "240", "160"});
    ASSERT_TRUE(soon([&] { return shows({128, 84}, blue) && shows({232, 70}, red); }));

    desktop.xdotool({"windowfocus", window, "key", "F9"});
    ASSERT_TRUE(soon(in_cellar));
    desktop.xdotool({"key", "Escape"});
    ASSERT_TRUE(eventually([&] { return !play.running(); }));
    const auto ended = play.wait();
    EXPECT_EQ(ended.status, 0) << ended.err;
}

TEST(Play, DrawsAndLooksRoundOnWayland) {
    const WaylandDesktop desktop({1400, 160});
    // SDL 2.26 leaks a window's libdecor frame. Listing it as a foreign leak would hide ours, in the tests on X11.
    Process play = desktop.start(
        {"ASAN_OPTIONS=detect_leaks=0", program, "play", desktop.write_compass(), "--plain", "--resolution", "0.2"});
    ASSERT_TRUE(desktop.comes_to_show(WaylandDesktop::ahead, play));
    desktop.x11.xdotool({"mousemove", "10", "80", "click", "1", "sleep", "1"});
    desktop.slide_mouse(1350);
    ASSERT_TRUE(desktop.comes_to_show(WaylandDesktop::behind, play));
    desktop.x11.xdotool({"key", "Escape", "Escape"});
    ASSERT_TRUE(eventually([&] { return !play.running(); }));
    const auto ended = play.wait();
    EXPECT_EQ(ended.status, 0) << ended.err;
}

TEST(Play, AWrongCallExitsWith2AndNoDisplayWith1) {
    const ScratchFolder folder;
    const std::string level = folder.write("a.level.json", level_with("[0, 1, 0, 1]"));
    const auto play = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {"-u", "SDL_VIDEODRIVER", "DISPLAY=", "WAYLAND_DISPLAY=none", program, "play"});
        return Process(std::move(words), folder.path()).wait();
    };
    const Ran help = play({"--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("--full-screen"));
    EXPECT_EQ(play({}).status, 2);
    EXPECT_EQ(play({level, "--size", "0x5"}).status, 2);
    const Ran blind = play({level});
    EXPECT_EQ(blind.status, 1);
    EXPECT_THAT(blind.err, HasSubstr("no display"));
}

} // namespace
} // namespace fold::test
