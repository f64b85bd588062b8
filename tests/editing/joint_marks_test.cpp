#include "support/doorway.hpp"

#include <foldspace/editing/joint_marks.hpp>

namespace fold::test {
namespace {

using editing::JointMark;

std::vector<JointMark> marks_of(const Scene& scene, ObjectId object, JointMark::Kind kind) {
    std::vector<JointMark> marks = editing::joint_marks(scene, object, 0.5);
    std::erase_if(marks, [&](const JointMark& mark) { return mark.kind != kind; });
    return marks;
}

TEST(JointMarks, AHingesFanRunsRightHandedFromItsLeastAngleToItsMost) {
    Doorway door({.cut = false});
    const ObjectId leaf = door.add({.transform = {{1, 0, 0}}},
                                   Joint{.type = Joint::Type::hinge, .anchor = {-1, 0, 0}, .limits = dvec2(0, 90)});
    const std::vector<dvec3> fan = marks_of(door.scene, leaf, JointMark::Kind::limits).at(0).points;
    EXPECT_THAT(fan.front(), IsNear(dvec3(0), 1e-9));
    EXPECT_THAT(fan[1], IsNear(dvec3(1, 0, 0), 1e-9));
    EXPECT_THAT(fan[fan.size() - 2], IsNear(dvec3(0, 0, -1), 1e-9));
    EXPECT_THAT(marks_of(door.scene, leaf, JointMark::Kind::axis).at(0).points.back(), IsNear(dvec3(0, 0.5, 0), 1e-9));
}

TEST(JointMarks, ARopeIsDrawnToTheOpeningAndOnFromItsExit) {
    Doorway door({});
    door.add({.id = "hook", .parent = door.far, .transform = {{0, 2, -3}}});
    const ObjectId weight = door.add({.transform = {{0, 1, 2}}}, Joint{.type = Joint::Type::rope, .to = "hook"});
    const std::vector<JointMark> ties = marks_of(door.scene, weight, JointMark::Kind::tie);
    ASSERT_EQ(ties.size(), 2U);
    EXPECT_THAT(ties[0].points.back(), IsNear(dvec3(0, 1.5, 0), 1e-9));
    EXPECT_THAT(door.in_whole({ties[1].points.back(), ties[1].space}), IsNear(dvec3(0, 2, -3), 1e-9));
    EXPECT_TRUE(editing::joint_marks(door.scene, door.entry, 1).empty());
}

} // namespace
} // namespace fold::test
