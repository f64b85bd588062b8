#include "helpers.hpp"

#include <foldspace/scene/history.hpp>

namespace fold::test {
namespace {

constexpr const char* far_end = R"({"id": "far", "position": [50, 0, 0], "portal": "door"})";

/// Expects problems of one kind, which the first's quick fix removes and undo brings back.
void expect_fixable(const std::string& objects, const std::string& code, std::size_t count = 1) {
    Level level = level_of(objects);
    const std::vector<Problem> problems = level.check();
    ASSERT_EQ(codes(problems), std::vector(count, code));
    EXPECT_EQ(problems[0].severity, Severity::warning);
    EXPECT_TRUE(quick_fix_label(level.scene(), problems[0]));
    ASSERT_TRUE(quick_fix(level.scene(), problems[0]));
    EXPECT_THAT(codes(level.check()), IsEmpty());
    ASSERT_TRUE(History(level.scene()).undo());
    EXPECT_EQ(codes(level.check()), std::vector(count, code));
}

TEST(Checks, EachMistakeWithPortalsIsNamedAndHasAFix) {
    const std::string end = std::string(far_end) + ",";
    expect_fixable(end, "portal-alone");
    expect_fixable(end + R"({"portal": "door"}, {"portal": "door"})", "portal-crowded", 3);
    expect_fixable(end + R"({"portal": "door"}, {"portal": "door"}, {"portal": "door"})", "portal-crowded", 4);
    expect_fixable(end + R"({"portal": "door"}, {"position": [0, 0, 0.4], "brush": {"size": [4, 4, 2]}})",
                   "portal-buried");
    expect_fixable(end + R"({"portal": "door"}, {"position": [0, 0, -9.95], "mesh": {"size": [4, 4, 20]}})",
                   "portal-buried");
    expect_fixable(end + R"({"portal": "door", "scale": [2, 1, 1]})", "portal-size-mismatch");
    expect_fixable(end + R"({"portal": {"link": "door", "shape": "ellipse"}})", "portal-size-mismatch");
    expect_fixable(end + R"({"portal": {"link": "door", "height": 1, "resize": true}})", "portal-size-mismatch");
    expect_fixable(R"({"mesh": {"material": "stone"}})", "unknown-material");
    EXPECT_THAT(level_of(end + R"({"portal": {"link": "door", "resize": true}, "scale": 0.5})").check(), IsEmpty());
}

TEST(Checks, APortalThatFacesItsWallIsFoundAndOneThatFacesTheRoomIsNot) {
    const std::string wall =
        std::string(far_end) + R"(, {"id": "house", "position": [3, 1, 2], "rotation": [20, 50, 0]},
        {"parent": "house", "position": [0, 0, -2], "scale": [-1, 1, 1], "mesh": {"size": [5, 5, 4]}}, {"parent": "house", "portal": "door")";
    EXPECT_THAT(level_of(wall + "}").check(), IsEmpty());
    expect_fixable(wall + R"(, "rotation": [0, 180, 0]})", "portal-faces-wall");
    expect_fixable(wall + R"(, "rotation": [0, 180, 0], "position": [0, 0, 0.02]})", "portal-faces-wall");
    EXPECT_THAT(level_of(wall + R"(, "rotation": [0, 180, 0], "position": [0, 0, 2]})").check(), IsEmpty());
    EXPECT_THAT(level_of(wall + R"(, "rotation": [0, 180, 0], "position": [2.5, 0, 0]})").check(), IsEmpty());
}

TEST(Checks, AModelsWallAndItsWarningsCount) {
    const ScratchFolder folder;
    write_gltf(folder, "floor.gltf", R"({"mesh": 0, "scale": [3, 3, 3], "extras": {"space": true}})");
    const Level level =
        Level::from_text(level_text(std::string(far_end) + R"(, {"model": {"path": "floor.gltf", "animation": "walk"}},
        {"portal": "door", "rotation": [90, 0, 0]})"),
                         folder.path())
            .value();
    EXPECT_THAT(codes(level.check()),
                UnorderedElementsAre("portal-faces-wall", "unknown-animation", "model-has-marks"));
}

TEST(Checks, LinksThatOnlyLookAlikeAreSpeltOut) {
    const auto problems = level_of(R"({"portal": "caf\u00e9"}, {"portal": "cafe\u0301"})").problems();
    ASSERT_THAT(codes(problems), ElementsAre("portal-alone", "portal-alone"));
    EXPECT_THAT(problems[0].cure, testing::AllOf(HasSubstr("caf\\u00e9"), HasSubstr("cafe\\u0301")));
}

TEST(Checks, AProblemPrintsOnOneLineWhateverItsNames) {
    const std::string line = to_string(level_of(R"({"id": "a\n\u001b[2J", "portal": "x"})").problems().at(0));
    EXPECT_EQ(line.find_first_of("\n\x1b"), std::string::npos);
}

} // namespace
} // namespace fold::test
