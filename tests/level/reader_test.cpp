#include "helpers.hpp"

#include <fmt/core.h>
#include <foldspace/scene/simulation_components.hpp>

namespace fold::test {
namespace {

TEST(Reader, ObjectsComeInAnyOrderAndKeepTheirOrderAmongSiblings) {
    const Level level = level_of(R"(
        {"id": "b", "parent": "turned", "position": [1, 0, 0], "camera": {}},
        {"id": "turned", "position": [10, 0, 0], "rotation": [0, 90, 0], "scale": 2, "camera": {}},
        {"id": "a", "parent": "turned", "rotation": [0, 1, 0, 1]})");
    const Scene& scene = level.scene();
    EXPECT_THAT(level.check(), IsEmpty());
    EXPECT_LT(glm::distance(position_of(level, "b"), {10, 0, -2}), 1e-12);
    EXPECT_THAT(std::vector(scene.children(scene.find("turned")).begin(), scene.children(scene.find("turned")).end()),
                ElementsAre(scene.find("b"), scene.find("a")));
    EXPECT_EQ(scene.with<Camera>().front(), scene.find("b"));
    EXPECT_NEAR(scene.pose(scene.find("a")).space_from_local[0].x, -2, 1e-12);
}

TEST(Reader, AFileAsPeopleSaveItReadsAsACleanOne) {
    const std::string clean =
        level_of(R"({"id": "tür // ☃", "mesh": {"shape": "plane", "size": [4, 1, 4]}, "rigid_frame": {},
        "light": {"type": "spot"}, "data": "a, ]"})")
            .to_text();
    const std::string typed =
        "\xEF\xBB\xBF// A room\r\n{\"objects\": [\r\n{\"id\": \"t\\u00fcr // ☃\", /* flat, */ \"parent\": null,\r\n"
        R"("mesh": {"size": [4.0, 0, 4e0,], "shape": "Plane"}, "rigid_frame": true, "light": "Spot",)"
        "\"data\": \"a, ]\"}, // the last\r\n], \"materials\": [], \"foldspace\": 1.0,}\r\n";
    const Level level = Level::from_text(typed).value();
    EXPECT_THAT(level.problems(), IsEmpty());
    EXPECT_EQ(level.to_text(), clean);
}

TEST(Reader, EveryProblemIsReportedAtOnceWithItsFileObjectLineAndCure) {
    const ScratchFolder folder;
    const auto file = folder.write("bad.level.json", level_text(R"(
        {"id": "twin"},
        {"id": "twin"},
        {"id": "orphan", "parent": "nobody"},
        {"id": "typed", "position": ["1", 2, 3]},
        {"id": "flat", "scale": [1, 0, 1]},
        {"id": "self", "parent": "self"},
        {"id": "far", "position": [1e300, 0, 0]},
        {"id": "spelt", "light": {"colour": [1, 1, 1]}},
        {"id": "cone", "mesh": {"shape": "cone"}},
        {"id": "bare", "mesh": {"material": "ston"}},
        {"id": "absent", "model": {"path": "absent.glb"}},
        {"id": "mute", "sound": {"path": "absent.ogg"}},
        {"id": "lost", "agent": {"target": "nowhere"}},
        {"id": "still", "rotation": [0, 0, 0, 0]})",
                                                                R"("materials": {"stone": {}},)"));
    std::vector<std::string> found;
    for (const Problem& problem : check_file(file)) {
        found.push_back(fmt::format("{} {} {}", problem.line, problem.object, problem.code));
        EXPECT_EQ(problem.file, file);
        EXPECT_THAT(problem.cure, Not(IsEmpty()));
        if (problem.object == "spelt") {
            EXPECT_THAT(problem.message, HasSubstr("Did you mean \"color\"?"));
        }
        if (problem.object == "bare") {
            EXPECT_THAT(problem.cure, HasSubstr("\"stone\""));
        }
    }
    EXPECT_THAT(found, UnorderedElementsAre("3 twin duplicate-id", "4 orphan unknown-parent", "5 typed wrong-type",
                                            "6 flat bad-value", "7 self parent-cycle", "8 far bad-value",
                                            "9 spelt unknown-key", "10 cone bad-value", "11 bare unknown-material",
                                            "12 absent missing-file", "13 mute missing-file", "14 lost unknown-target",
                                            "15 still bad-value"));
    EXPECT_EQ(Level::open(file)->scene().size(), 14);
}

TEST(Reader, WhatCannotBeOpenedNamesItsCauseAndLine) {
    const ScratchFolder folder;
    const auto reason = [&](const std::string& text) {
        const std::vector<Problem> problems = check_file(folder.write("a.level.json", text));
        return problems.size() == 1 ? fmt::format("{} {}", problems[0].code, problems[0].line) : "";
    };
    EXPECT_EQ(reason("{\"foldspace\": 1,\r\n\"objects\": [{}\r\n{}]}"), "bad-json 3");
    EXPECT_EQ(reason(level_text("\n{\"position\": [NaN, 0, 0]}")), "bad-json 2");
    EXPECT_EQ(reason(level_text("\n{\"position\": [1e999, 0, 0]}")), "bad-json 2");
    EXPECT_EQ(reason(level_text("{\"id\": \"t\xFCr\"}")), "bad-json 1");
    EXPECT_EQ(reason(level_text("") + std::string("\0{}", 3)), "bad-json 1");
    EXPECT_EQ(reason(""), "bad-json 1");
    EXPECT_EQ(reason(std::string(100'000, '[')), "too-deep 1");
    EXPECT_EQ(reason("[]"), "not-a-level 0");
    EXPECT_EQ(reason("{\"objects\": [{\"new\": 1}],\n\"foldspace\": 2}"), "newer-version 2");
    EXPECT_EQ(reason(level_text(R"({"id": "a", "id": "b"})")), "duplicate-key 1");
    EXPECT_EQ(reason(level_text("", R"("environment": {"sky": "art\night.hdr"},)")), "bad-value 1");
    EXPECT_EQ(code_of(Level::open(folder.path() / "none.level.json")), "missing-file");
    EXPECT_EQ(code_of(Level::open(folder.path())), "unreadable-file");
}

TEST(Reader, EveryTruncationOfALevelIsRefused) {
    const std::string whole = level_text(R"({"id": "a\"", /* c */ "mesh": {"size": [1, 2, 3]}}, // d)"
                                         "\n");
    ASSERT_TRUE(Level::from_text(whole));
    for (std::size_t length = 0; length < whole.size(); ++length)
        EXPECT_EQ(code_of(Level::from_text(whole.substr(0, length))), "bad-json");
}

TEST(Reader, AChainListedChildFirstLoadsToTheLimit) {
    const auto chain = [](std::size_t ancestors) {
        std::string objects;
        for (std::size_t at = ancestors; at > 0; --at)
            objects += fmt::format(R"({{"id": "{}", "parent": "{}", "position": [1, 0, 0]}},)", at, at - 1);
        return level_of(objects + R"({"id": "0"})");
    };
    const Level deepest = chain(max_ancestors);
    EXPECT_THAT(deepest.problems(), IsEmpty());
    EXPECT_EQ(position_of(deepest, std::to_string(max_ancestors)).x, max_ancestors);
    EXPECT_THAT(codes(chain(max_ancestors + 1).problems()), ElementsAre("too-deep"));
}

TEST(Reader, AMadeUpIdTakesNoIdThatTheFileUses) {
    const Level level = level_of(R"({"name": "first"}, {"id": "object-2", "name": "second"})");
    EXPECT_THAT(level.problems(), IsEmpty());
    EXPECT_EQ(level.scene().name(level.scene().find("object-2")), "second");
}

TEST(Reader, AFloodOfProblemsIsCounted) {
    std::string objects;
    for (int object = 0; object < 1000; ++object) objects += R"({"postion": [0, 0, 0]},)";
    const std::vector<Problem> problems = level_of(objects).problems();
    EXPECT_EQ(problems.size(), 201);
    EXPECT_THAT(problems.back().message, HasSubstr("800 more"));
}

TEST(Reader, PathsAreRelativeToTheFileAndOneFileIsLoadedOnce) {
    const ScratchFolder folder;
    write_gltf(folder, "art/ünï code.gltf", R"({"mesh": 0})");
    folder.write("art/grey.tga", grey_pixel(50));
    const Level level =
        Level::open(
            folder.write(
                "levels/a.level.json",
                level_text(
                    R"(
        {"id": "a", "model": {"path": "..\\art\\ünï code.gltf"}}, {"id": "b", "model": "../levels/../art/ünï code.gltf"},
        {"id": "c", "sound": "../art/grey.tga"})",
                    R"("materials": {"m": {"base_color_texture": "../art/grey.tga"}}, "environment": {"sky": "../art/grey.tga"},)")))
            .value();
    EXPECT_THAT(level.problems(), IsEmpty());
    ASSERT_TRUE(component<ModelInstance>(level, "a").model);
    EXPECT_EQ(component<ModelInstance>(level, "a").model, component<ModelInstance>(level, "b").model);
    EXPECT_EQ(level.scene().material("m")->texture(TextureSlot::base_color).image->rgba[0], 50);
    EXPECT_TRUE(level.scene().environment({}).sky->image);
    EXPECT_TRUE(std::filesystem::exists(component<Sound>(level, "c").file));
}

TEST(Reader, AGraphsErrorIsReportedAndItsTextIsKept) {
    const Level level =
        level_of("", R"("materials": {"m": {"graph": {"nodes": [{"id": "odd", "type": "no-such-node"}]}}},)");
    const std::vector<Problem> problems = level.problems();
    ASSERT_EQ(problems.size(), 1);
    EXPECT_EQ(problems[0].severity, Severity::error);
    EXPECT_THAT(problems[0].message, testing::AllOf(HasSubstr("\"m\""), HasSubstr("odd")));
    EXPECT_THAT(level.to_text(), HasSubstr("no-such-node"));
}

} // namespace
} // namespace fold::test
