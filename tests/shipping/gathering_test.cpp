#include "core/failure.hpp"
#include "shipping/game_files.hpp"
#include "shipping/lua_texts.hpp"
#include "support/must.hpp"
#include "support/process.hpp"
#include "support/quake_files.hpp"
#include "support/random.hpp"

#include <foldspace/level/level.hpp>

#include <gmock/gmock.h>

namespace fold {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre, testing::HasSubstr, testing::IsEmpty, testing::UnorderedElementsAre;

class Gathering : public testing::Test {
protected:
    fs::path level(const std::string& name, const std::string& objects, const std::string& materials = "") const {
        return source.write(name,
                            R"({"foldspace": 1, "materials": {)" + materials + R"(}, "objects": [)" + objects + "]}");
    }

    void asset(const std::string& name, const std::string& sample) const {
        source.write(name, test::contents("tests/level/data/" + sample));
    }

    std::vector<std::string> reached(const fs::path& first, const std::vector<std::string>& included = {}) const {
        std::set<std::string> names;
        for (const fs::path& file : shipping::reach_of(first, included, true).files)
            names.insert(fs::relative(file, source.path()));
        return {names.begin(), names.end()};
    }

    static std::string refusal(const fs::path& first) {
        try {
            shipping::reach_of(first, {}, true);
        } catch (const Failure& failure) {
            return failure.error().code + ": " + failure.what();
        }
        return "";
    }

    /// Copies the game, moves the copy, removes the original, and opens what is left.
    Level copied(const fs::path& first) const {
        const fs::path data = copy.path() / "here/game-data";
        const fs::path inside = shipping::copy_game_files(first, shipping::reach_of(first, {}, true), data);
        fs::rename(copy.path() / "here", copy.path() / "there");
        fs::remove_all(source.path());
        return Level::open(copy.path() / "there/game-data" / inside).value();
    }

    test::ScratchFolder source;
    test::ScratchFolder copy;
};

TEST(LuaTexts, StringsAreFoundAndCommentsAreNot) {
    const shipping::LuaTexts texts = shipping::texts_in_lua(R"(
        -- "one.ogg"
        --[==[ "two.ogg" ]] ]==] a = t[b["it's"]] .. c
        d = 'say \'x\'', [[long]]
        load("room" .. n .. ".level.json"); play(("step%02d[a].ogg"):format(n))
        play(name .. ".wav"))");
    EXPECT_THAT(texts.literals,
                ElementsAre("it's", "say 'x'", "long", "room", ".level.json", "step%02d[a].ogg", ".wav"));
    EXPECT_THAT(texts.patterns, ElementsAre("room*.level.json", "step*\\[a].ogg", "*.wav"));
}

TEST(LuaTexts, NoLiteralOfAnyBytesIsLongerThanThey) {
    test::Random random(5);
    const std::string alphabet = "-[]=\"'\\.%d\n a";
    for (int round = 0; round < 3000; ++round) {
        std::string code;
        for (auto left = random.below(24); left > 0; --left) code += alphabet[random.below(alphabet.size())];
        for (const std::string& literal : shipping::texts_in_lua(code).literals) ASSERT_LT(literal.size(), code.size());
    }
}

TEST_F(Gathering, WhatComponentsScriptsAndDataNameIsReachedAndNothingElse) {
    const fs::path first = level("first.level.json", R"(
        {"id": "a", "script": {"path": "lua/a.lua", "properties": {"next": "second.level.json"}}},
        {"id": "b", "level": {"path": "rooms/off.level.json", "enabled": false}, "data": {"icons": ["icon.png"]}},
        {"id": "c", "game": {"include": ["extra", "*.txt"]}})");
    source.write("lua/a.lua", R"(local tools = require "lib.tools" -- "unused.png"
        function start() world.spawn{model = "spawned.gltf"}; print("secret.key") end
        function step(n) return "step" .. n .. ".wav" end)");
    source.write("lua/lib/tools.lua", "return {}");
    level("second.level.json", R"({"sound": "second.wav"})", R"("m": {"graph": "tint.graph.json"})");
    level("rooms/off.level.json", R"({"sound": "off.wav"})");
    for (const char* name : {"step1.wav", "step2.wav", "second.wav", "rooms/off.wav"}) asset(name, "click.wav");
    for (const char* name : {"icon.png", "unused.png", "grey.png", "extra/deep/a.png", "extra/.hidden.png", "more.png"})
        asset(name, "grey.png");
    asset("spawned.gltf", "square.gltf");
    asset("tint.graph.json", "tint.graph.json");
    source.write("secret.key", "");
    source.write("credits.txt", "");
    std::vector<std::string> names = reached(first, {source.path() / "more.png"});
    std::erase(names, "grey.png"); // The samples may use it.
    EXPECT_THAT(names, UnorderedElementsAre("first.level.json", "second.level.json", "rooms/off.level.json",
                                            "rooms/off.wav", "lua/a.lua", "lua/lib/tools.lua", "icon.png",
                                            "spawned.gltf", "step1.wav", "step2.wav", "second.wav", "tint.graph.json",
                                            "extra/deep/a.png", "credits.txt", "more.png"));
    EXPECT_EQ(shipping::reach_of(first, {}, true).graph_code.size(), 1);
}

TEST_F(Gathering, AnErrorInALaterLevelRefusesTheGame) {
    const fs::path first = level("first.level.json", R"({"script": "a.lua"})");
    source.write("a.lua", "function go() world.load('second.level.json') end");
    level("second.level.json", R"({"model": "absent.glb"})");
    EXPECT_THAT(refusal(first), testing::AllOf(HasSubstr("game-has-errors"), HasSubstr("absent.glb")));
    level("second.level.json", R"({"script": "b.lua"})");
    source.write("b.lua", "function (");
    EXPECT_THAT(refusal(first), HasSubstr("b.lua"));
    source.write("b.lua", "");
    EXPECT_EQ(refusal(first), "");
    level("first.level.json", R"({"game": {"include": ["nothing/*"]}})");
    EXPECT_THAT(refusal(first), HasSubstr("missing-file"));
}

TEST_F(Gathering, PathsThatGoUpOrThroughLinksStillLeadToTheirFiles) {
    asset("art/real/a.wav", "click.wav");
    asset("art/b.wav", "click.wav");
    fs::create_directories(source.path() / "game/empty");
    fs::create_directory_symlink(source.path() / "art/real", source.path() / "game/link");
    const Level opened = copied(level("game/a.level.json", R"({"sound": "link/a.wav"}, {"sound": "link/../b.wav"},
        {"sound": "empty\\..\\..\\art/b.wav"})"));
    EXPECT_THAT(opened.problems(), IsEmpty());
    EXPECT_FALSE(fs::exists(copy.path() / "there/game-data/.exported-from"));
}

TEST_F(Gathering, AnAbsolutePathLeadsToTheCopy) {
    asset("art/a.png", "grey.png");
    const std::string root = source.path();
    level("art/inner.level.json", "", R"("m": {"base_color_texture": ")" + root + R"(/art/a.png"})");
    const Level opened = copied(level("game/a.level.json", R"({"level": ")" + root + R"(/art/inner.level.json"})"));
    EXPECT_THAT(opened.problems(), IsEmpty());
}

TEST_F(Gathering, AMapTakesItsArchivesPaletteAndSky) {
    source.write("id1/wads/walls.wad", test::wad_of("brick", 7));
    source.write("id1/gfx/palette.lmp", test::ramp_palette());
    source.write("id1/maps/sky.wad", test::wad_of("sky1", 9, true));
    source.write("id1/maps/unused.wad", test::wad_of("moss", 9));
    const std::string brushes =
        test::map_box({0, 0, 0}, {64, 64, 8}) + test::map_box({0, 0, 128}, {64, 64, 136}, "sky1 0 0 0 1 1");
    const fs::path map = source.write(
        "id1/maps/a.map", test::map_entity({"classname", "worldspawn", "wad", "../wads/walls.wad"}, brushes));
    EXPECT_THAT(reached(map), UnorderedElementsAre("id1/maps/a.map", "id1/wads/walls.wad", "id1/gfx/palette.lmp",
                                                   "id1/maps/sky.wad"));
    const Level opened = copied(map);
    EXPECT_THAT(opened.problems(), IsEmpty());
    EXPECT_EQ(opened.scene().material("brick")->texture(TextureSlot::base_color).image->rgba.at(4), 7);
}

} // namespace
} // namespace fold
