#include "manual/pages.hpp"
#include "support/x_server.hpp"

#include <regex>

namespace fold::test {
namespace {

namespace fs = std::filesystem;
using testing::Not;

using Export = Shell;

TEST_F(Export, TheStarterGameIsSmallAndRunsWhenMovedWithoutItsSource) {
    ASSERT_EQ(run({"new", "gems", "--game"}).out, "gems/gems.level.json\n");
    EXPECT_EQ(run({"new", "gems", "--game"}).status, 1);
    EXPECT_EQ(run({"check", "gems/gems.level.json"}).out, "No problems.\n");
    folder.write("walk.json", R"([{"at": 0, "move": [0, 1]}])");
    const Json simulated = answer({"simulate", "gems/gems.level.json", "--input", "walk.json", "--seconds", "1.5"});
    EXPECT_EQ(simulated["game"]["found"], 1);

    const Json made = answer({"export", "gems/gems.level.json", "-o", "out", "--archive", "gems.tar"});
#ifndef __SANITIZE_ADDRESS__ // It makes the library several times as large.
    EXPECT_LT(made["bytes"], 60'000'000);
#endif
    EXPECT_EQ(made["files"].size(), 3);
    const Ran listed = shell("rm -r gems out; mkdir 'a b:é'; tar -xf gems.tar -C 'a b:é'; find . -type f");
    for (const char* part : {"gems/gems\n", "/lib/libSDL2", "/libsdl2-2.0-0.txt", "/foldspace.txt", ".spv", "/fonts/"})
        EXPECT_THAT(listed.out, HasSubstr(part));
    for (const char* part : {"libc.so", "libstdc++", "libGL", "libvulkan_"})
        EXPECT_THAT(listed.out, Not(HasSubstr(part)));

    const XServer screen("320x200x24", folder.path());
    const std::string home = folder.path();
    const Ran played = Process({"DISPLAY=" + screen.display(), "LD_DEBUG=libs", "LD_DEBUG_OUTPUT=loaded",
                                "XDG_CONFIG_HOME=" + home, "a b:é/gems/gems", "--size", "160x100", "--input",
                                "walk.json", "--seconds", "1.5", "--json", "--screenshot", "end.png"},
                               folder.path())
                           .wait();
    ASSERT_EQ(played.status, 0) << played.err;
    EXPECT_EQ(Json::parse(played.out), simulated);
    EXPECT_GT(fs::file_size(folder.path() / "end.png"), 2000);
    const std::string started = shell("grep -h 'calling init' loaded.*").out;
    EXPECT_THAT(started, HasSubstr("game-engine/bin/../lib/libfoldspace.so"));
    EXPECT_THAT(started, Not(HasSubstr("/spare/"))) << "This system has its own of each.";
}

TEST_F(Export, OnlyWhatAnExportMadeIsReplaced) {
    write(R"({"id": "floor", "mesh": {}})");
    folder.write("mine/notes.txt", "kept");
    EXPECT_THAT(run({"export", "a.level.json", "-o", "mine"}).err, HasSubstr("no export made it"));
    EXPECT_EQ(run({"export", "a.level.json", "-o", "."}).status, 1);
    EXPECT_EQ(run({"export", "a.level.json", "-o", "a.level.json"}).status, 1);
    EXPECT_EQ(run({"export", "a.level.json", "-o", "out", "--name", "../a"}).status, 1);
    EXPECT_EQ(run({"export", "a.level.json", "-o", "out", "--archive", "a.level.json"}).status, 1);
    EXPECT_EQ(run({"export", "a.level.json"}).status, 2);
    EXPECT_EQ(shell("ls -A . mine").out, ".:\na.level.json\nmine\n\nmine:\nnotes.txt\n");

    ASSERT_EQ(run({"export", "a.level.json", "-o", "out"}).status, 0);
    folder.write("out/readme", "kept");
    EXPECT_EQ(run({"export", "a.level.json", "-o", "out", "--name", "readme"}).status, 1);
    EXPECT_THAT(run({"export", "out/game-data/a.level.json", "-o", "out"}).err, HasSubstr("would replace"));
    ASSERT_EQ(run({"export", "a.level.json", "-o", "out", "--name", "b"}).status, 0);
    write(R"({"id": "tree", "model": "absent.glb"})");
    EXPECT_THAT(run({"export", "a.level.json", "-o", "out"}).err, HasSubstr("absent.glb"));
    EXPECT_EQ(shell("LC_ALL=C ls -A out").out, "b\ngame-data\ngame-engine\ngame-licences\nreadme\n");
}

/// A block of the tutorial is a command, a file to write, or objects to add to a level. Its first line says which.
TEST_F(Export, TheTutorialsStepsEndInAnExportedPuzzleThatCanBeWon) {
    const std::regex heading(R"(^(?://|--) (New file|Add to the objects of) (\S+)\n)");
    const XServer screen("320x200x24", folder.path());
    std::vector<std::string> printed;
    for (const Example& example : examples_in("docs/tutorial.md")) {
        const std::string& block = example.text;
        std::smatch said;
        if (example.language == "sh") {
            // Whatever opens a window runs there for a moment.
            const std::string brief = std::regex_replace(block, std::regex(R"((^|\n)(foldspace play \S+|out/\S+))"),
                                                         "$1$2 --seconds 0.05 --size 96x64");
            const Ran ran = shell("export DISPLAY=" + screen.display() + " XDG_CONFIG_HOME=$PWD\n" + brief);
            ASSERT_EQ(ran.status, 0) << block << ran.err;
            EXPECT_THAT(ran.out + ran.err, Not(HasSubstr("warning:"))) << block;
            printed.push_back(ran.out);
            continue;
        }
        ASSERT_TRUE(std::regex_search(block, said, heading)) << block;
        std::string text = said.suffix();
        if (said[1] != "New file") {
            const std::string list = "\"objects\": [\n";
            text = contents(folder.path() / said[2].str());
            text.insert(text.find(list) + list.size(), said.suffix());
        }
        folder.write(said[2].str(), text);
    }
    EXPECT_THAT(printed, testing::Contains(testing::ContainsRegex("\"won\": ?true")));
    EXPECT_TRUE(fs::exists(folder.path() / "vault.tar.gz"));
    EXPECT_TRUE(fs::exists(folder.path() / "out/game-data/cellar.level.json"));
}

} // namespace
} // namespace fold::test
