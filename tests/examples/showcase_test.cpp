#include <foldspace/runtime/world.hpp>

#include <gtest/gtest.h>

namespace fold {
namespace {

class Showcase : public testing::Test {
protected:
    /// Walks toward a point until it is reached or an opening is crossed. Returns the name of the space that it ends
    /// in.
    std::string walk_to(const std::function<dvec3()>& target) {
        const Character& walker = *world.character();
        const std::uint32_t crossings = walker.crossings;
        for (int step = 0; step < 400; ++step) {
            const dvec3 way = glm::inverse(walker.heading) * (target() - walker.centre.position);
            if (walker.crossings != crossings || std::hypot(way.x, way.z) < 0.15)
                return level.scene().space_name(walker.centre.space);
            const double turn = glm::degrees(std::atan2(way.x, -way.z));
            if (!world.advance(0.05, {.move = {0, 1}, .look_degrees = {turn, 0}})) break;
        }
        ADD_FAILURE() << "stuck at " << walker.centre.position.x << ", " << walker.centre.position.z;
        return "stuck";
    }

    std::string walk_to(double x, double z) {
        return walk_to([=] { return dvec3(x, 0, z); });
    }

    /// Goes to stand before a portal, and walks in.
    std::string enter(std::string_view portal) {
        const auto ahead = [&](double metres) {
            return transform_point(level.scene().pose(level.scene().find(portal)).space_from_local, {0, 0, metres});
        };
        walk_to([&] { return ahead(1); });
        return walk_to([&] { return ahead(-1); });
    }

    Level level = Level::open("examples/showcase.level.json").value();
    World world{level, {.player = true}};
};

TEST_F(Showcase, HasNoProblems) {
    for (const Problem& problem : level.check()) ADD_FAILURE() << to_string(problem);
}

TEST_F(Showcase, TheHutLeadsThroughTheHallAndTheSixDoorsToTheLoopAndTheFall) {
    EXPECT_EQ(enter("hut-door-portal"), "hall");
    EXPECT_EQ(enter("hall/rotunda-portal"), "rotunda");
    EXPECT_EQ(enter("rotunda/corridor-portal"), "corridor");
    walk_to(-0.2, -3);
    EXPECT_EQ(walk_to(-0.2, -12), "corridor");
    EXPECT_GT(world.character()->centre.position.z, -1);
    walk_to(0, -3);
    EXPECT_EQ(enter("corridor/rotunda-portal"), "rotunda");
    EXPECT_EQ(enter("rotunda/well-portal"), "well");
    walk_to(0, -0.4);
    const std::uint32_t crossings = world.character()->crossings;
    for (int step = 0; step < 80; ++step) { // Steers for the middle of the shaft, so as not to land on its rim.
        const Character& faller = *world.character();
        const dvec3 way = glm::inverse(faller.heading) * (dvec3(0, 0, -0.4) - faller.centre.position - faller.velocity);
        ASSERT_TRUE(world.advance(0.05, {.move = {way.x, -way.z}}));
    }
    EXPECT_GT(world.character()->crossings, crossings + 3);
}

TEST_F(Showcase, TheMoonGateLeadsThroughOneLevelThreeTimesAndHome) {
    EXPECT_EQ(enter("moon-portal"), "night");
    EXPECT_EQ(enter("night/out"), "dawn");
    EXPECT_EQ(enter("dawn/out"), "mist");
    EXPECT_EQ(enter("mist/out"), "");
}

TEST_F(Showcase, TheCellarCanBeLeftAndTheTunnelHalvesThePlayer) {
    EXPECT_EQ(enter("cellar-door-portal"), "cellar");
    EXPECT_EQ(enter("cellar/door-portal"), "");
    EXPECT_EQ(enter("large-mouth-portal"), "tunnel");
    EXPECT_EQ(enter("tunnel/small"), "");
    EXPECT_NEAR(world.character()->scale, 0.5, 1e-9);
}

TEST_F(Showcase, TheMovingTrainCanBeBoarded) {
    walk_to(0.5, -4);
    walk_to(1.5, -13);
    EXPECT_EQ(enter("train/door-portal"), "saloon");
}

} // namespace
} // namespace fold
