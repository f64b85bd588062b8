#include "support/rooms.hpp"

#include <foldspace/audio/sound_routes.hpp>

#include <gmock/gmock.h>

namespace fold {
namespace {

using testing::ElementsAre, testing::IsEmpty;

class SoundRoutes : public testing::Test, protected test::Rooms {
protected:
    SoundRoutes() {
        scene = test::two_rooms().scene;
        add("ear", {0, 1, 0});
        add("radio", {0, 1, 0}, scene.find("far"));
    }

    std::vector<SoundRoute> routes(const std::string& from = "radio", const std::string& to = "ear",
                                   const SoundQuery& query = {}) {
        world.update(scene);
        return sound_routes(world, place(from), pose(to), query);
    }

    CollisionWorld world;
};

TEST_F(SoundRoutes, ARouteBendsAtTheRimAndTheUncutWallDoesNotMuffleIt) {
    move("radio", {2.8, 1, 3});
    const SoundRoute route = routes().at(0);
    EXPECT_THAT(names(route.portals), ElementsAre("b"));
    EXPECT_NEAR(route.distance, std::hypot(2, 1) + std::hypot(0.8, 4), 1e-9);
    EXPECT_LT(glm::distance(route.direction, glm::normalize(dvec3(0.8, 0, -4))), 1e-9);
    EXPECT_FALSE(route.stretches.at(0).blocked || route.stretches.at(1).blocked);
    EXPECT_LT(route.gain, 1 / route.distance);
}

TEST_F(SoundRoutes, AWallOnTheWayMuffles) {
    const SoundRoute clear = routes().at(0);
    EXPECT_NEAR(clear.gain, 1.0 / 8, 1e-6);
    box({0, 1, 2}, {3, 2, 0.2}, scene.find("far"));
    const SoundRoute muffled = routes().at(0);
    EXPECT_TRUE(muffled.stretches.at(0).blocked);
    EXPECT_LT(muffled.gain, clear.gain / 2);
    EXPECT_LT(muffled.high_gain, clear.high_gain / 2);
}

TEST_F(SoundRoutes, EachDoorIsARouteShortestFirst) {
    door("c", {3, 0}, -90, {.link = "side"});
    door("d", {-3, 0}, 90, {.link = "side"}, scene.find("far"));
    const auto found = routes();
    ASSERT_GE(found.size(), 2);
    EXPECT_THAT(names(found[0].portals), ElementsAre("d"));
    EXPECT_LT(glm::distance(found[0].direction, {1, 0, 0}), 1e-9);
    EXPECT_THAT(names(found[1].portals), ElementsAre("b"));
    EXPECT_EQ(routes("radio", "ear", {.range = 7}).size(), 1);
}

TEST_F(SoundRoutes, ASealedSpaceIsSilentAndAnExitOnlyDoorIsOneWay) {
    add("sealed radio", {0, 1, 0}, space("sealed"));
    EXPECT_THAT(routes("sealed radio"), IsEmpty());
    with(scene.find("b"), Portal{.link = "door", .width = 1.6, .height = 2.2, .enterable = false});
    EXPECT_THAT(routes("radio", "ear"), IsEmpty());
    EXPECT_EQ(routes("ear", "radio").size(), 1);
}

TEST_F(SoundRoutes, DistanceAcrossAResizeIsInTheListenersUnits) {
    with(scene.find("b"), Portal{.link = "door", .width = 0.8, .height = 1.1, .resize = true});
    move("radio", {0, 1.1, 0});
    move("ear", {0, 1.1, 0});
    EXPECT_NEAR(routes().at(0).distance, 4 + 2 * 4, 1e-9);
    EXPECT_NEAR(routes("ear", "radio").at(0).distance, 4 + 4.0 / 2, 1e-9);
}

/// The shortest line in plan through the holes of a whole twin, by trying many points in each.
std::pair<double, dvec3> through_holes(const test::Rooms& whole, const test::Rooms& folded) {
    constexpr int samples = 150;
    std::vector<std::pair<double, dvec3>> best{{0, whole.place("far").position}};
    for (int room = 4; room > 0; --room) {
        const ObjectId door = folded.scene.find("out" + std::to_string(room));
        if (!door) continue;
        std::vector<std::pair<double, dvec3>> next;
        for (int sample = 0; sample <= samples; ++sample) {
            const double x = folded.scene.transform(door).position.x +
                             folded.scene.get<Portal>(door)->width * (1.0 * sample / samples - 0.5);
            next.emplace_back(infinity, dvec3(x, 1, 3.5 - 7 * room));
            for (const auto& [length, point] : best)
                next.back().first = std::min(next.back().first, length + glm::distance(point, next.back().second));
        }
        best = next;
    }
    const dvec3 ear = whole.place("near").position;
    for (auto& [length, point] : best) length += glm::distance(point, ear);
    const auto shortest = std::min_element(best.begin(), best.end(),
                                           [](const auto& one, const auto& other) { return one.first < other.first; });
    return {shortest->first, glm::normalize(shortest->second - ear)};
}

TEST_F(SoundRoutes, FoldedLevelsAgreeWithTheirUncutTwins) {
    int in_sight = 0;
    for (unsigned seed = 0; seed < 30; ++seed) {
        const auto [distance, direction] = through_holes(test::twin(seed, false, 1, 1), test::twin(seed, true, 1, 1));
        scene = test::twin(seed, true, 1, 1).scene;
        const SoundRoute folded = routes("far", "near").at(0);
        EXPECT_NEAR(folded.distance, distance, 1e-3) << seed;
        EXPECT_LT(glm::distance(folded.direction, direction), 5e-3) << seed;

        scene = test::twin(seed, false, 1, 1).scene;
        const SoundRoute whole = routes("far", "near").at(0);
        if (whole.stretches.at(0).blocked) continue;
        ++in_sight;
        EXPECT_NEAR(folded.gain, whole.gain, 1e-6) << seed;
    }
    EXPECT_GT(in_sight, 0);
}

} // namespace
} // namespace fold
