// The real programs, the real window and real key events.
#include "desktop.hpp"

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
        {"id": "aim", "position": [0, 1, 3]},
        {"id": "cellar", "space": {}},
        {"id": "exit", "parent": "cellar", "position": [50, 1.2, 7], "rotation": [0, 90, 0], "portal": {"link": "door", "width": 1.4, "height": 2.4}},
        {"id": "far-floor", "parent": "cellar", "position": [50, -0.5, 7], "mesh": {"size": [20, 1, 20]}},
        {"id": "far-wall", "parent": "cellar", "position": [53.1, 3, 7], "mesh": {"size": [0.2, 6, 20], "material": "far"}}]})";
}

TEST(Play, WalksThroughADoorAndBackAndSurvivesWhatUsersDoToWindows) {
    const Desktop desktop;
    const std::filesystem::path& folder = desktop.folder.path();
    const std::string level = desktop.folder.write("two rooms é.level.json", level_with("[0, 0.7, 0, 1]"));
    Process play({program, "play", level, "--size", "480x320", "--plain", "--output", folder}, desktop.display,
                 folder / "play");

    const auto soon = [&](const std::function<bool()>& happened) {
        return eventually([&] { return !play.running() || happened(); }) && play.running();
    };
    std::string window;
    ASSERT_TRUE(soon([&] { return !(window = desktop.xdotool({"search", "--name", "^two rooms"})).empty(); }));
    const auto in_cellar = [&] {
        return desktop.xdotool({"getwindowname", window}).find(": cellar") != std::string::npos;
    };
    const auto shows = [&](const ivec2& at, int channel) {
        const glm::ivec3 colour = desktop.pixel(at);
        return colour[channel] > 120 && colour[(channel + 1) % 3] < 80 && colour[(channel + 2) % 3] < 80;
    };
    const ivec2 doorway(255, 140);
    const ivec2 beside(420, 140);
    constexpr int red = 0;
    constexpr int green = 1;
    constexpr int blue = 2;
    const auto at_start = [&] { return shows(doorway, green) && shows(beside, red); };
    ASSERT_TRUE(soon(at_start));

    desktop.xdotool({"windowfocus", window, "keydown", "w"});
    ASSERT_TRUE(soon([&] { return in_cellar() && shows(doorway, green) && shows(beside, green); }));
    desktop.xdotool({"keyup", "w", "key", "F5", "keydown", "s"});
    ASSERT_TRUE(soon([&] { return !in_cellar() && at_start(); }));
    desktop.xdotool({"keyup", "s", "key", "F12"});
    ASSERT_TRUE(soon([&] { return contents(folder / "two rooms é-001.png").starts_with("\x89PNG"); }));

    desktop.folder.write("two rooms é.level.json", level_with("[0, 0, 0.7, 1]"));
    ASSERT_TRUE(soon([&] { return shows(doorway, blue) && shows(beside, red); }));

    desktop.xdotool({"windowunmap", "--sync", window, "windowmap", "--sync", window, "windowsize", window, "1", "1"});
    desktop.xdotool({"windowmove", window, "0", "0", "windowsize", window, "240", "160"});
    ASSERT_TRUE(soon([&] { return shows({128, 84}, blue) && shows({232, 70}, red); }));

    desktop.xdotool({"windowfocus", window, "key", "F9"});
    ASSERT_TRUE(soon(in_cellar));
    desktop.xdotool({"key", "Escape"});
    EXPECT_EQ(play.wait(), 0);
}

TEST(Commands, SimulateQueryAndPlayAnswerOrSayWhyNot) {
    const ScratchFolder folder;
    const std::string level = folder.write("a.level.json", level_with("[0, 1, 0, 1]"));
    const std::string saved = folder.path() / "saved.json";
    const auto run = [&](std::vector<std::string> words, int status = 0) {
        words.insert(words.begin(), program);
        EXPECT_EQ(Process(words, "", folder.path() / "out").wait(), status) << words[1];
        return contents(folder.path() / "out");
    };
    EXPECT_EQ(run({"query", "ray", level, "--from", "aim"}),
              "far-wall at (53, 1, 7) in cellar, 6 m away, through door\n");
    EXPECT_THAT(run({"query", "ray", level, "--from", "far-wall", "--json"}), HasSubstr(R"("object": null)"));
    EXPECT_THAT(run({"query", "ray", level, "--from", "nobody", "--json"}, 1), HasSubstr("unknown-object"));

    EXPECT_THAT(run({"simulate", level, "--seconds", "0.5", "--events", "--save", saved}),
                HasSubstr("ball crossed door"));
    EXPECT_EQ(run({"simulate", level, "--seconds", "0.5", "--resume", saved, "--json"}),
              run({"simulate", level, "--seconds", "1", "--json"}));
    EXPECT_THAT(run({"simulate", level, "--seconds", "1", "--resume", level, "--json"}, 1), HasSubstr("bad-save"));
    run({"simulate", level, "--seconds", "1e9"}, 2);

    EXPECT_THAT(run({"play", "--help"}), HasSubstr("--full-screen"));
    run({"play"}, 2);
    run({"play", level, "--size", "0x5"}, 2);
    run({"play", level}, 1);
}

} // namespace
} // namespace fold::test
