#include "support/random.hpp"
#include "support/rooms.hpp"

#include <foldspace/navigation/navigation.hpp>

#include <gmock/gmock.h>

namespace fold {
namespace {

using testing::ElementsAre, testing::IsEmpty;

class Paths : public testing::Test, protected test::Rooms {
protected:
    void use(test::Rooms rooms) { scene = std::move(rooms.scene); }

    Path path(const Place& from, const Place& to, const Walker& walker = {}) {
        world.update(scene);
        return navigation.find_path(scene, world, {from, to, walker}).value();
    }

    Place far(const dvec3& position) const { return {position, scene.find_space("far").value()}; }

    void change(const std::string& id, const std::function<void(Portal&)>& edit) {
        Portal portal = *scene.get<Portal>(scene.find(id));
        edit(portal);
        with(scene.find(id), portal);
    }

    CollisionWorld world;
    Navigation navigation;
};

const Portal wide{.link = "door", .width = 1.6, .height = 2.2};

TEST_F(Paths, AWalkIsStraightThroughADoorOnAnUncutWall) {
    use(test::two_rooms());
    const Path walk = path({{-2, 0, 0}}, far({2, 0, 0}));
    ASSERT_TRUE(walk.found);
    EXPECT_THAT(names(walk.portals), ElementsAre("a"));
    EXPECT_NEAR(walk.length, std::hypot(4, 8), 1e-6);
    ASSERT_EQ(walk.points.size(), 4);
    EXPECT_LT(glm::distance(walk.points[1].place.position, {0, 0, -4}), 0.01);
    EXPECT_LT(glm::distance(walk.points[2].place.position, {0, 0, 4}), 0.01);
    EXPECT_EQ(walk.points[2].place.space, far({}).space);
}

TEST_F(Paths, AWalkMayStartAndEndInADoorway) {
    use(test::two_rooms());
    EXPECT_NEAR(path({{0, 0, -3.9}}, far({0, 0, 3.8})).length, 0.3, 1e-6);
    EXPECT_NEAR(path({{0, 0, -4}}, far({0, 0, 0})).length, 4, 1e-6);
    EXPECT_NEAR(path({{0, 0, -4}}, {{0, 0, 0}}).length, 4, 1e-6);
    EXPECT_TRUE(path({{1, 0, 1}}, {{1, 0, 1}}).found);
}

TEST_F(Paths, FoldedLevelsAgreeWithTheirUncutTwins) {
    for (unsigned seed = 0; seed < 18; ++seed) {
        use(test::twin(seed, false, 0));
        const Path whole = path(place("near"), place("far"));
        use(test::twin(seed, true, 0));
        const Path folded = path(place("near"), place("far"));
        ASSERT_TRUE(whole.found && folded.found) << seed;
        EXPECT_EQ(folded.portals.size(), 1 + seed % 3) << seed;
        // The twins' voxels lie differently, so each corner may differ by one or two.
        EXPECT_NEAR(folded.length, whole.length, 0.025 * whole.length) << seed;
    }
}

TEST_F(Paths, AmongPillarsAndDoorsNoDetourIsShorterAndNoStretchIsBlocked) {
    test::Random random(3);
    floor({24, 24});
    for (int index = 0; index < 30; ++index)
        box(random.point(11) * dvec3(1, 0, 1), {random.between(0.3, 3), 5, 0.3}, {}, random.between(0, 180));
    for (int index = 0; index < 6; ++index)
        door("", dvec2(random.point(10)), random.between(0, 360),
             {.link = std::to_string(index / 2), .width = 2, .height = 2.2});
    std::size_t crossings = 0;
    for (int trial = 0; trial < 150; ++trial) {
        const std::array<Place, 3> stops{{{random.point(11) * dvec3(1, 0, 1)},
                                          {random.point(11) * dvec3(1, 0, 1)},
                                          {random.point(11) * dvec3(1, 0, 1)}}};
        const Path direct = path(stops[0], stops[2]);
        ASSERT_TRUE(direct.found) << trial;
        crossings += direct.portals.size();
        // A stop may be inside a pillar, and is then reached on whichever side is nearer.
        const Path first = path(stops[0], stops[1]);
        const Path second = path(first.points.at(first.points.size() - 1).place, direct.points.back().place);
        EXPECT_LE(direct.length, first.length + second.length + 0.01) << trial;
        for (std::size_t index = 0; index + 1 < direct.points.size(); ++index) {
            if (direct.points[index].enters) continue;
            const dvec3 from = direct.points[index].place.position + dvec3(0, 1, 0);
            const Ray ray{{from}, direct.points[index + 1].place.position + dvec3(0, 1, 0) - from};
            EXPECT_FALSE(world.blocked(ray.origin, ray.at(1).position)) << trial;
            EXPECT_FALSE(world.topology().first_crossing(ray, 0.01, 0.99, Traveller::body)) << trial;
        }
    }
    EXPECT_GT(crossings, 20);
}

TEST_F(Paths, InAMazeNoWalkByAnotherRoomIsShorterAndTheWayBackIsAsLong) {
    use(test::maze(6, 5));
    test::Random random(4);
    const auto anywhere = [&] {
        return Place{random.point(2.5) * dvec3(1, 0, 1), scene.spaces()[1 + random.below(30)]};
    };
    for (int trial = 0; trial < 100; ++trial) {
        const std::array stops{anywhere(), anywhere(), anywhere()};
        const Path direct = path(stops[0], stops[2]);
        ASSERT_TRUE(direct.found);
        EXPECT_NEAR(direct.length, path(stops[2], stops[0]).length, 1e-3) << trial;
        EXPECT_LE(direct.length, path(stops[0], stops[1]).length + path(stops[1], stops[2]).length + 1e-3) << trial;
    }
}

TEST_F(Paths, AShortCutIsTakenThoughItStartsAwayFromTheGoal) {
    room({4, 40});
    door("back", {0, 20}, 180, wide);
    door("front", {0, -20}, 0, wide);
    const Path walk = path({{0, 0, 15}}, {{0, 0, -15}});
    EXPECT_THAT(names(walk.portals), ElementsAre("back"));
    EXPECT_NEAR(walk.length, 10, 1e-6);
    EXPECT_THAT(path({{0, 0, 5}}, {{0, 0, -5}}).portals, IsEmpty());
}

TEST_F(Paths, AnUnreachableGoalInALoopEndsTheSearch) {
    room({4, 20});
    door("back", {0, 10}, 180, wide);
    door("front", {0, -10}, 0, wide);
    box({30, -0.1, 0}, {30, 0.2, 4});
    EXPECT_FALSE(path({{0, 0, 0}}, {{30, 0, 0}}).found);
}

TEST_F(Paths, AFreeOpeningIsWalkedRoundFromTheFrontAndIsNotThereFromBehind) {
    floor({9, 9});
    door("a", {0, 0}, 0, {.link = "door", .width = 3, .height = 2.2});
    floor({9, 9}, space("far"));
    door("b", {0, 0}, 180, {.link = "door", .width = 3, .height = 2.2}, scene.find("far"));
    EXPECT_NEAR(path({{0, 0, -3}}, {{0, 0, 3}}).length, 6, 1e-6);
    const Path round = path({{0, 0, 3}}, {{0, 0, -3}});
    EXPECT_THAT(round.portals, IsEmpty());
    EXPECT_NEAR(round.length, 2 * std::hypot(3, 1.8), 0.01);
    const Path about = path({{0, 0, -3}}, far({0, 0, -3}));
    EXPECT_THAT(names(about.portals), ElementsAre("a"));
    EXPECT_NEAR(about.length, 6, 0.01);
}

TEST_F(Paths, TheWallBehindADoorStaysSolidFromItsOtherSide) {
    use(test::two_rooms());
    box({0, -0.1, -7}, {6, 0.2, 6});
    EXPECT_FALSE(path({{0, 0, -6}}, {{0, 0, 0}}).found);
    EXPECT_FALSE(path({{0, 0, -6}}, far({0, 0, 0})).found);
    EXPECT_FALSE(path({{0, 0, 0}}, {{0, 0, -6}}).found);
}

TEST_F(Paths, AnExitOnlyOpeningIsOneWay) {
    use(test::two_rooms());
    change("b", [](Portal& portal) { portal.enterable = false; });
    EXPECT_TRUE(path({}, far({})).found);
    EXPECT_FALSE(path(far({}), {}).found);
}

TEST_F(Paths, WindowsAndDisabledDoorsAreShutAndRebuildNothing) {
    use(test::two_rooms());
    ASSERT_TRUE(path({}, far({})).found);
    const std::size_t built = navigation.tiles_built();
    change("b", [](Portal& portal) { portal.passes_bodies = false; });
    EXPECT_FALSE(path({}, far({})).found);
    change("b", [](Portal& portal) {
        portal.passes_bodies = true;
        portal.enabled = false;
    });
    EXPECT_FALSE(path({}, far({})).found);
    change("b", [](Portal& portal) { portal.enabled = true; });
    EXPECT_TRUE(path({}, far({})).found);
    EXPECT_EQ(navigation.tiles_built(), built);
}

TEST_F(Paths, TheWalkerMustFitTheOpening) {
    use(test::two_rooms({.link = "door", .width = 0.7, .height = 2}));
    EXPECT_TRUE(path({}, far({})).found);
    EXPECT_FALSE(path({}, far({}), {.radius = 0.4}).found);
    EXPECT_FALSE(path({}, far({}), {.height = 2.2}).found);
    use(test::two_rooms({.link = "door", .width = 0.7, .height = 2, .shape = OpeningShape::ellipse}));
    EXPECT_FALSE(path({}, far({})).found);
    EXPECT_TRUE(path({}, far({}), {.radius = 0.2, .height = 1}).found);
}

TEST_F(Paths, AHighSillOrAPanelBeforeTheDoorShutsIt) {
    use(test::two_rooms());
    const ObjectId panel = box({0, 1, 3.97}, {2, 2, 0.02}, scene.find("far"));
    EXPECT_FALSE(path({}, far({})).found);
    test::must(scene.destroy(panel));
    EXPECT_TRUE(path({}, far({})).found);
    move("b", {0, 2, 4});
    EXPECT_FALSE(path({}, far({})).found);
}

TEST_F(Paths, AResizingDoorShrinksTheWalkerAndItsStride) {
    room({6, 8});
    door("a", {0, -4}, 0, {.link = "door", .width = 1.6, .height = 2.2, .resize = true});
    room({3, 4}, space("far"));
    door("b", {0, 2}, 180, {.link = "door", .width = 0.4, .height = 0.55}, scene.find("far"));
    box({0, 0.7, 0}, {3, 0.1, 1}, scene.find("far"));
    const Path walk = path({}, far({0, 0, -1}));
    ASSERT_TRUE(walk.found);
    EXPECT_NEAR(walk.length, 4 + 3 * 4, 0.01);
}

TEST_F(Paths, AnOpeningInTheFloorIsWalkedRoundAndAGoalOverItIsAtItsRim) {
    floor({9, 9});
    const ObjectId hole = with(add("hole", {}), Portal{.link = "door", .width = 2, .height = 2});
    test::must(scene.set_transform(hole, {.rotation = rotation_from_degrees({-90, 0, 0})}));
    door("b", {0, 0}, 0, {.link = "door", .width = 2, .height = 2}, space("far"));
    EXPECT_NEAR(path({{0, 0, 3}}, {{0, 0, -3}}).length, 2.6 + 2 * std::hypot(1.7, 1.3), 0.01);
    EXPECT_NEAR(path({{0, 0, 3}}, {{0, 1, 0.5}}).length, 3 - 1.3, 0.01);
}

TEST_F(Paths, AWalkClimbsStairsAndKeepsToThem) {
    floor({3, 16});
    for (int step = 0; step < 10; ++step)
        box({0, 0.1 + 0.2 * step, -4 + 0.15 * (26 - step) - 4}, {3.4, 0.2, 0.3 * (26 - step)});
    const Path walk = path({{0, 0, 6}}, {{0, 2, -7}});
    ASSERT_TRUE(walk.found);
    for (std::size_t index = 0; index + 1 < walk.points.size(); ++index) {
        const dvec3 middle = (walk.points[index].place.position + walk.points[index + 1].place.position) / 2.0;
        EXPECT_NEAR(world.cast_ray({{middle + dvec3(0, 1, 0)}, {0, -1, 0}}).value().t, 1, 0.3);
    }
    EXPECT_FALSE(path({{0, 0, 6}}, {{0, 2, -7}}, {.step_height = 0.1}).found);
}

TEST_F(Paths, RoomsTenThousandKilometresApartShareASpace) {
    room({6, 8});
    door("a", {0, -4}, 0, wide);
    const ObjectId remote = add("remote", {1e7, -3e6, 1e7}, {}, 30);
    room({6, 8}, remote);
    door("b", {0, 4}, 180, wide, remote);
    EXPECT_NEAR(path({}, place("remote")).length, 8, 0.01);
}

TEST_F(Paths, AStillFrameIsPartOfTheGroundAroundIt) {
    floor({9, 9});
    box({0, 1, 0}, {4, 2, 0.2}, with(add("house", {}), RigidFrame{}));
    EXPECT_GT(path({{0, 0, 3}}, {{0, 0, -3}}).length, 7.4);
}

TEST_F(Paths, AMovingFrameRebuildsNothing) {
    room({6, 8});
    door("a", {0, -4}, 0, wide);
    const ObjectId train = with(with(add("train", {50, 0, 0}), RigidFrame{}), Motion{{7, 0, 1}, {0, 20, 0}});
    room({6, 8}, train);
    door("b", {0, 4}, 180, wide, train);
    ASSERT_TRUE(path({}, place("train")).found);
    const std::size_t built = navigation.tiles_built();
    for (const double time : {0.5, 3.0, 100.0}) {
        scene.set_time(time);
        const Path walk = path({}, place("train"));
        ASSERT_NEAR(walk.length, 8, 0.01);
        EXPECT_EQ(walk.points.back().ground, train);
        EXPECT_LT(glm::distance(walk.points.back().place.position, place("train").position), 0.01);
    }
    EXPECT_EQ(navigation.tiles_built(), built);
}

TEST_F(Paths, AnEditRebuildsOnlyTheTileThatItTouches) {
    floor({8, 46});
    EXPECT_NEAR(path({{0, 0, 22}}, {{0, 0, -22}}).length, 44, 1e-6);
    const std::size_t built = navigation.tiles_built();
    EXPECT_GE(built, 5);
    box({0, 1, 0}, {5, 2, 0.2});
    EXPECT_GT(path({{0, 0, 22}}, {{0, 0, -22}}).length, 44.3);
    EXPECT_EQ(navigation.tiles_built(), built + 1);
}

TEST_F(Paths, AVastPlainIsBuiltOnlyAlongTheWayAndInInstalments) {
    floor({2000, 2000});
    world.update(scene);
    const PathQuery query{.from = {{-20, 0, -10}}, .to = {{20, 0, 20}}, .max_new_tiles = 4};
    auto walk = navigation.find_path(scene, world, query);
    EXPECT_EQ(walk.error().code, "path-unfinished");
    for (int call = 0; call < 12 && !walk; ++call) walk = navigation.find_path(scene, world, query);
    EXPECT_NEAR(walk.value().length, 50, 1e-6);
    EXPECT_EQ(walk->points.size(), 2);
}

TEST_F(Paths, AGoalThatIsWalledInDoesNotBuildTheWholePlain) {
    floor({2000, 2000});
    room({14, 14});
    EXPECT_FALSE(path({{12, 0, 0}}, {}).found);
    EXPECT_LT(navigation.tiles_built(), 60);
}

TEST_F(Paths, RoomsThatLeadOnlyToEachOtherDoNotBuildThePlainAtEverySize) {
    floor({2000, 2000});
    door("large", {20, 0}, 0, {.link = "tunnel", .width = 2, .height = 2.4, .resize = true});
    door("small", {24, 0}, 0, {.link = "tunnel", .width = 1, .height = 1.2});
    room({6, 6});
    door("a", {0, -3}, 0, wide);
    room({6, 6}, space("far"));
    door("b", {0, 3}, 180, wide, scene.find("far"));
    EXPECT_FALSE(path({{12, 0, 0}}, far({0, 0, 0})).found);
    EXPECT_LT(navigation.tiles_built(), 100);
    EXPECT_TRUE(path({}, far({0, 0, 0})).found);
}

TEST_F(Paths, AWalkerShrinksToGetUnderALowLintel) {
    room({10, 12});
    box({0, 2.1, -3}, {10, 1.8, 0.2});
    EXPECT_FALSE(path({}, {{0, 0, -5}}).found);
    door("large", {-2, 6}, 180, {.link = "tunnel", .width = 2, .height = 2.4, .resize = true});
    door("small", {2, 6}, 180, {.link = "tunnel", .width = 1, .height = 1.2});
    EXPECT_THAT(names(path({}, {{0, 0, -5}}).portals), ElementsAre("large"));
}

TEST_F(Paths, WhereDoorsResizeNoWalkByAnotherPlaceIsShorter) {
    std::mt19937 engine(7);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(engine); };
    // Three halls in a ring. One way round doubles the walker, and the other halves it.
    const std::array<double, 3> growth{2, 0.5, 2};
    std::vector<SpaceId> halls;
    for (std::size_t index = 0; index < growth.size(); ++index) {
        const ObjectId hall = space("hall" + std::to_string(index));
        halls.push_back({*scene.own_frame(hall)});
        room({8, 8}, hall);
        const std::size_t before = (index + growth.size() - 1) % growth.size();
        door("", {between(-2, 2), -4}, 0, {.link = std::to_string(index), .width = 1.4, .height = 1.4, .resize = true},
             hall);
        door("", {between(-2, 2), 4}, 180,
             {.link = std::to_string(before), .width = 1.4 * growth[before], .height = 1.4 * growth[before]}, hall);
    }
    world.update(scene);
    const auto anywhere = [&] { return Place{{between(-2.5, 2.5), 0, between(-2.5, 2.5)}, halls[engine() % 3]}; };
    const Walker small{.radius = 0.2, .height = 0.5, .step_height = 0.1};
    int compared = 0;
    for (int trial = 0; trial < 40; ++trial) {
        const std::array places{anywhere(), anywhere(), anywhere()};
        const Path first = path(places[0], places[1], small);
        double scale = 1;
        for (const ObjectId portal : first.portals) scale *= world.topology()[world.topology().find(portal)].scale;
        const Path second = navigation.find_path(scene, world, {places[1], places[2], small, scale}).value();
        if (!first.found || !second.found) continue;
        EXPECT_LE(path(places[0], places[2], small).length, first.length + second.length + 1e-6) << trial;
        ++compared;
    }
    EXPECT_GT(compared, 30);
}

TEST_F(Paths, AResizingDoorElsewhereDoesNotMakeASearchSpreadOverAPlain) {
    floor({2000, 2000});
    door("a", {0, -60}, 0, wide);
    floor({2000, 2000}, space("far"));
    door("b", {0, 0}, 180, wide, scene.find("far"));
    door("c", {0, -60}, 0, {.link = "on", .width = 1.6, .height = 2.2}, scene.find("far"));
    const ObjectId end = space("end");
    room({6, 6}, end);
    door("d", {0, 3}, 180, {.link = "on", .width = 1.6, .height = 2.2}, end);
    door("large", {-3, 0}, 90, {.link = "tunnel", .width = 2, .height = 2.4, .resize = true}, end);
    door("small", {3, 0}, -90, {.link = "tunnel", .width = 1, .height = 1.2}, end);
    EXPECT_NEAR(path({}, {{}, *scene.find_space("end")}).length, 123, 0.01);
    EXPECT_LT(navigation.tiles_built(), 100);
}

TEST_F(Paths, ARoomOfAnyDepthBetweenTwoOpeningsIsWalkedStraightThrough) {
    for (const bool walls : {false, true}) {
        for (double depth = 0.3; depth < 2; depth += 0.1) {
            scene = {};
            room({6, 8});
            door("a", {0, -4}, 0, {.link = "in", .width = 1.3, .height = 2.2});
            const ObjectId porch = space("porch");
            walls ? room({1.3, depth}, porch) : floor({9, 9}, porch);
            door("b", {0, depth / 2}, 180, {.link = "in", .width = 1.3, .height = 2.2}, porch);
            door("c", {0, -depth / 2}, 0, {.link = "out", .width = 1.3, .height = 2.2}, porch);
            room({6, 8}, space("far"));
            door("d", {0, 4}, 180, {.link = "out", .width = 1.3, .height = 2.2}, scene.find("far"));
            const Path walk = path({{1, 0, 0}}, far({-1, 0, 0}));
            EXPECT_THAT(names(walk.portals), ElementsAre("a", "c")) << depth << walls;
            EXPECT_NEAR(walk.length, std::hypot(8 + depth, 2), 0.01) << depth << walls;
        }
    }
}

TEST_F(Paths, NothingIsWalkableInsideASolid) {
    floor({20, 20});
    box({0, 2, 0}, {8, 4, 8});
    with(add("upstairs", {0, 3, 0}), Primitive{Shape::plane, dvec3(20)});
    EXPECT_FALSE(path({{1, 0, 0}}, {{-1, 0, 0}}).found);
    EXPECT_TRUE(path({{7, 0, 0}}, {{-7, 0, 0}}).found);
    const std::vector<WalkablePolygon> polygons = navigation.polygons(scene, world, {}).value();
    for (const WalkablePolygon& polygon : polygons)
        for (const dvec3& corner : polygon.corners)
            EXPECT_TRUE(corner.y > 3.9 || std::max(std::abs(corner.x), std::abs(corner.z)) > 4);
}

TEST_F(Paths, AGoalThatCannotBeStoodOnEndsOnTheNearestGroundWithNoOtherObjectBetween) {
    std::mt19937 engine(3);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(engine); };
    for (int trial = 0; trial < 12; ++trial) {
        scene = {};
        floor({18, 18});
        const double side = between(0.6, 2.2);
        const bool table = trial % 2 == 0;
        box({0, table ? 0.8 : 1, 0}, {side, table ? 0.1 : 2, side});
        const Place goal{{0, table ? 0.85 : 1, 0}};
        const dvec3 way = rotation_from_degrees({0, 90 * (trial / 2), 0}) * dvec3(0, 0, 1);
        const Path walk = path({7.0 * way}, goal);
        ASSERT_TRUE(walk.found) << trial;
        EXPECT_NEAR(walk.length, 7 - side / 2 - 0.3, 0.2) << trial;
        box(way * (side / 2 + 0.1) + dvec3(0, 1.5, 0), dvec3(20, 3, 20) - 19.95 * glm::abs(way));
        EXPECT_FALSE(path({7.0 * way}, goal).found) << trial;
    }
    scene = {};
    floor({18, 18});
    box({0, 1.5, 0}, {2, 3, 2});
    EXPECT_FALSE(path({{0, 0, 7}}, {{0, 3, 0}}).found);
}

TEST_F(Paths, ABadWalkerIsRefused) {
    for (const double radius : {0.0, -1.0, 1e9, std::nan("")})
        EXPECT_EQ(navigation.find_path(scene, world, {.walker = {.radius = radius}}).error().code, "bad-walker");
}

TEST_F(Paths, PolygonsCoverTheFloorLessTheWalkersRadius) {
    room({6, 8});
    world.update(scene);
    double area = 0;
    const auto polygons = navigation.polygons(scene, world, {}).value();
    for (const WalkablePolygon& polygon : polygons)
        for (std::size_t index = 2; index < polygon.corners.size(); ++index)
            area +=
                glm::cross(polygon.corners[index - 1] - polygon.corners[0], polygon.corners[index] - polygon.corners[0])
                    .y /
                2;
    EXPECT_LT(area, 5.4 * 7.4);
    EXPECT_GT(area, 5.1 * 7.1);
}

} // namespace
} // namespace fold
