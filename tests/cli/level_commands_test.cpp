#include "commands.hpp"

#include <fmt/core.h>

namespace fold::test {
namespace {

using LevelCommands = Commands;

TEST_F(LevelCommands, AWrongCallExitsWith2AndHelpWith0) {
    for (const std::vector<std::string>& call :
         std::vector<std::vector<std::string>>{{},
                                               {"frobnicate"},
                                               {"check"},
                                               {"check", "a", "b"},
                                               {"check", "a", "--jsn"},
                                               {"inspect", "a", "--time", "nan"}}) {
        const Ran ran = run(call);
        EXPECT_EQ(ran.status, 2);
        EXPECT_EQ(ran.out, "");
        EXPECT_NE(ran.err, "");
    }
    EXPECT_THAT(run({"chek", "a"}).err, HasSubstr("\"chek\" is not a command"));
    EXPECT_EQ(run({"--help"}).status, 0);
    EXPECT_THAT(run({"check", "--help"}).out, HasSubstr("--json"));
}

TEST_F(LevelCommands, CheckExitsWith0ForWarningsAnd1ForErrors) {
    write(R"({"id": "door", "portal": {"link": "x"}})");
    Ran ran = run({"check", "a.level.json", "--json"});
    EXPECT_EQ(ran.status, 0);
    const Json problem = Json::parse(ran.out).at("problems").at(0);
    EXPECT_EQ(problem.at("code"), "portal-alone");
    EXPECT_EQ(problem.at("severity"), "warning");
    EXPECT_EQ(problem.at("object"), "door");
    EXPECT_EQ(problem.at("file"), "a.level.json");

    write("\n{\"id\": \"\xFF\"}");
    ran = run({"check", "a.level.json", "--json"});
    EXPECT_EQ(ran.status, 1);
    EXPECT_EQ(Json::parse(ran.out).at("problems").at(0).at("line"), 2);
    EXPECT_THAT(run({"check", "a.level.json"}).out, HasSubstr("a.level.json:2: error:"));
}

TEST_F(LevelCommands, InspectGivesEachPositionInItsSpaceAndKeepsWarningsOffStdout) {
    write(R"({"id": "far \"☃\"", "position": [9, 9, 9], "space": {}, "colour": 1},
             {"id": "cart", "parent": "far \"☃\"", "position": [1, 0, 0], "motion": {"velocity": [0, 1, 0]}},
             {"id": "load", "parent": "cart", "position": [0, 0, 3]})");
    const Ran ran = run({"inspect", "a.level.json", "--json", "--time", "2"});
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.err, HasSubstr("unknown-key"));
    const Json load = Json::parse(ran.out).at("objects").at("load");
    EXPECT_EQ(load.at("space"), "far \"☃\"");
    EXPECT_EQ(load.at("position"), Json::array({1, 2, 3}));
    EXPECT_THAT(run({"inspect", "a.level.json"}).out, HasSubstr("\n    load at (1, 0, 3)\n"));
}

TEST_F(LevelCommands, AFailureWithJsonIsStillOneDocument) {
    const Ran ran = run({"inspect", "none.level.json", "--json"});
    EXPECT_EQ(ran.status, 1);
    EXPECT_EQ(Json::parse(ran.out).at("error").at("code"), "missing-file");
    EXPECT_THAT(ran.err, HasSubstr("none.level.json"));
}

TEST_F(LevelCommands, CheckFindsTheSoundsThatRecordRefusesAndOtherCommandsStillOpenThem) {
    write("");
    ASSERT_EQ(run({"record", "a.level.json", "--seconds", "0.1", "-o", "whole.wav"}).status, 0);
    const std::string whole = contents(folder.path() / "whole.wav");
    constexpr std::size_t rate_offset = 24;
    folder.write("empty.wav", "");
    folder.write("cut.wav", whole.substr(0, 30));
    folder.write("no-samples.wav", whole.substr(0, 44));
    folder.write("fast.wav", std::string(whole).replace(rate_offset, 3, "\x40\x42\x0f"));
    std::filesystem::resize_file(folder.write("huge.wav", whole), (std::uintmax_t{1} << 30) + 1);
    write(R"({"id": "inner", "level": {"path": "inner.level.json"}})");
    for (const std::string name : {"empty.wav", "cut.wav", "no-samples.wav", "fast.wav", "huge.wav"}) {
        SCOPED_TRACE(name);
        write(R"({"id": "radio", "sound": {"path": ")" + name + R"("}})", "inner.level.json");
        const Ran checked = run({"check", "a.level.json", "--json"});
        EXPECT_EQ(checked.status, 1);
        const Json problems = Json::parse(checked.out).at("problems");
        ASSERT_EQ(problems.size(), 1);
        EXPECT_EQ(problems[0].at("object"), "inner/radio");
        EXPECT_THAT(problems[0].at("file").get<std::string>(), HasSubstr("inner.level.json"));
        const Ran recorded = run({"record", "a.level.json", "--seconds", "0.1", "-o", "out.wav"});
        EXPECT_THAT(recorded.err, HasSubstr(problems[0].at("message").get<std::string>()));
        EXPECT_EQ(run({"simulate", "a.level.json", "--seconds", "0"}).status, 0);
    }
}

TEST_F(LevelCommands, CheckFindsWhatPathsAndTheRendererWouldRefuse) {
    const auto codes = [&] {
        std::vector<std::string> found;
        const Json answered = Json::parse(run({"check", "a.level.json", "--json"}).out);
        for (const Json& problem : answered.at("problems")) found.push_back(problem.at("code"));
        return found;
    };
    write(R"({"id": "ant", "agent": {"radius": 0.001}}, {"id": "spider", "player": {"max_slope_degrees": 90}})");
    EXPECT_THAT(codes(), testing::ElementsAre("bad-walker", "bad-walker"));
    EXPECT_EQ(run({"query", "path", "a.level.json", "--from", "spider", "--to", "ant"}).status, 1);

    std::string nested = R"({"id": "0"})";
    for (int depth = 1; depth < 16; ++depth)
        nested += fmt::format(R"(, {{"id": "{}", "parent": "{}", "scale": [1e12, 1e12, 1e12]}})", depth, depth - 1);
    write(nested + R"(, {"id": "eye", "parent": "15", "position": [1, 0, 0], "camera": {}})");
    EXPECT_THAT(codes(), testing::ElementsAre("bad-value"));

    const auto write_materials = [&](int count, const std::function<Json(int)>& material) {
        Json level{{"foldspace", 1}};
        for (int index = 0; index < count; ++index) {
            const std::string name = std::to_string(index);
            level["materials"][name] = material(index);
            level["objects"].push_back({{"id", name}, {"mesh", {{"material", name}}}});
        }
        folder.write("a.level.json", level.dump());
    };
    const auto own_graph = [](int index) {
        return Json{{"graph", {{"nodes", Json::array()}, {"outputs", {{"roughness", index / 2048.0}}}}}};
    };
    write_materials(1024, own_graph);
    EXPECT_THAT(codes(), testing::IsEmpty());
    write_materials(1025, own_graph);
    EXPECT_THAT(codes(), testing::ElementsAre("too-many-graphs"));
    write_materials(2048, [&](int index) {
        const std::string image = std::to_string(index) + ".png";
        std::filesystem::copy_file("tests/level/data/grey.png", folder.path() / image);
        return Json{{"base_color_texture", image}, {"normal_texture", image}};
    });
    EXPECT_THAT(codes(), testing::ElementsAre("too-many-textures"));
}

TEST_F(LevelCommands, NewWritesACleanLevelAndReplacesNothing) {
    EXPECT_EQ(run({"new", "garden"}).out, "garden.level.json\n");
    EXPECT_EQ(run({"check", "garden.level.json"}).out, "No problems.\n");
    EXPECT_EQ(Json::parse(run({"inspect", "garden.level.json", "--json"}).out).at("openings"), 2);
    EXPECT_EQ(run({"new", "garden.level.json"}).status, 1);
}

TEST_F(LevelCommands, ConvertWritesAPulsarLevelThatInspectsTheSame) {
    folder.write(
        "old.level",
        R"({"version": "2.0", "objects": [{"id": "a", "object_type": {"Mesh": "Cube"}, "transform": {"position": [1, 2, 3]}}]})");
    EXPECT_EQ(run({"convert", "old.level"}).out, "old.level.json\n");
    EXPECT_THAT(run({"inspect", "old.level.json"}).out, HasSubstr("a at (1, 2, 3): mesh"));
    EXPECT_EQ(run({"inspect", "old.level.json", "--json"}).out, run({"inspect", "old.level", "--json"}).out);
    EXPECT_EQ(run({"convert", "old.level"}).status, 1);
    EXPECT_EQ(run({"convert", "old.level", "--force"}).status, 0);

    write("// a note\n");
    EXPECT_THAT(run({"convert", "a.level.json"}).err, HasSubstr("comments"));
}

TEST_F(LevelCommands, SchemaPrintsAJsonSchema) {
    EXPECT_TRUE(Json::parse(run({"schema"}).out).at("definitions").at("object").at("properties").contains("portal"));
}

} // namespace
} // namespace fold::test
