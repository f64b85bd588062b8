#include "commands.hpp"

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
