#include "support/doorway.hpp"
#include "support/random.hpp"

#include <foldspace/editing/building.hpp>
#include <foldspace/editing/gizmo.hpp>

namespace fold::test {
namespace {

using namespace editing;
using Kind = Handle::Kind;

Lens lens_at(const dvec3& position, const dvec3& target) {
    return {{to_matrix({position, look_rotation(target - position)})}, 60, {800, 600}};
}

/// A doorway, and an eye before it that looks down through it.
struct Studio : Doorway {
    explicit Studio(const Def& def = {}) : Doorway(def) {
        add_floors();
        if (def.cut) add_walls();
    }

    std::vector<Vista> views() {
        world.update(scene);
        return find_views(world.topology(), eye);
    }
    dvec2 pixel(const dvec3& in_whole) const { return eye.project(in_whole).value(); }
    dvec3 where(ObjectId object) const { return in_whole(scene.pose(object).place()); }

    std::unique_ptr<Drag> hold(const dvec2& at, Kind kind = Kind::body) {
        const Picked picked = pick(scene, world, views(), {}, at).value();
        return std::make_unique<Drag>(
            scene, world,
            DragDef{gizmo_for(scene, {&picked.object, 1}, false).value(), {kind}, eye, picked.route, at, picked.depth});
    }
    std::unique_ptr<Drag> hold(ObjectId object, Handle handle, const dvec2& at, bool local = false) {
        const std::vector<Vista> all = views();
        const Gizmo gizmo = gizmo_for(scene, {&object, 1}, local).value();
        const Vista* view = view_of(world.topology(), all, gizmo.pose.place());
        return std::make_unique<Drag>(scene, world, DragDef{gizmo, handle, eye, view->route, at});
    }

    CollisionWorld world;
    Lens eye = lens_at({0.3, 2.5, 5}, {0, 0.5, 0});
};

TEST(Lens, ProjectsWhatItsRaysReachEvenThroughARoute) {
    Random random(1);
    for (int round = 0; round < 50; ++round) {
        Transform map = random.pose(50);
        map.scale = dvec3(round % 2 == 0 ? 0.25 : -3, round % 2 == 0 ? 0.25 : 3, round % 2 == 0 ? 0.25 : 3);
        const Lens lens = Lens({to_matrix(random.pose(10))}, random.between(20, 120), {640, 400})
                              .through({.end_from_start = to_matrix(map)}, {});
        const dvec2 pixel(random.between(0, 640), random.between(0, 400));
        EXPECT_LT(glm::distance(lens.project(lens.ray(pixel).at(7).position).value(), pixel), 1e-8);
        EXPECT_FALSE(lens.project(lens.ray(pixel).at(-1).position));
    }
}

TEST(Views, ShowWhatIsBeyondAnOpeningOnlyInsideItsOutline) {
    Studio studio;
    const std::vector<Vista> views = studio.views();
    ASSERT_EQ(views.size(), 2U);
    const auto far = [&](const dvec3& point) { return transform_point(studio.far_from_whole, point); };
    const auto seen = [&](const Vista& view, const dvec3& point) {
        return sees(studio.world.topology(), studio.eye, view, point);
    };
    EXPECT_TRUE(seen(views[1], far({0, 1, -2})));
    EXPECT_FALSE(seen(views[1], far({4, 1, -2})));
    EXPECT_FALSE(seen(views[1], far({0, 1, 1})));
    EXPECT_FALSE(seen(views[0], {0, 1, -2}));
    const std::vector<dvec2> line = views[1].project(std::array{far({0, 1, 3}), far({0, 1, -2})});
    ASSERT_EQ(line.size(), 2U);
    EXPECT_LT(glm::distance(line[0], studio.pixel({0, 1, 0})), 1e-6);
    EXPECT_LT(glm::distance(line[1], studio.pixel({0, 1, -2})), 1e-6);
}

TEST(Views, ComeByTheFewestOpeningsAndHoldWhatTheirRaysReach) {
    const auto mirror = [](OpeningIndex index, const dvec3& position, double yaw, OpeningShape shape) {
        return Opening{.portal = {index, 1},
                       .space_from_opening = to_matrix({position, rotation_from_degrees({0, yaw, 0})}),
                       .half_size = {1.5, 2},
                       .shape = shape,
                       .partner = index};
    };
    const Topology hall({mirror(0, {0, 0, -2}, 0, OpeningShape::ellipse),
                         mirror(1, {0, 0, 2}, 180, OpeningShape::rectangle),
                         mirror(2, {2, 0, -1}, -70, OpeningShape::rectangle)});
    const Lens eye = lens_at({0.2, 0.1, 1}, {0.6, 0, -2});
    const std::vector<Vista> views = find_views(hall, eye, 12);
    ASSERT_EQ(views.size(), 12);
    const auto fewer = [](const Vista& left, const Vista& right) { return left.portals.size() < right.portals.size(); };
    EXPECT_TRUE(std::is_sorted(views.begin(), views.end(), fewer));

    Random random(2);
    int beyond_two = 0;
    for (int round = 0; round < 500; ++round) {
        const Ray ray = eye.ray({random.between(0, eye.size().x), random.between(0, eye.size().y)});
        const double depth = random.between(1, 12);
        const std::vector<Stretch> stretches = hall.follow(ray, depth, Traveller::sight);
        if (stretches.size() > views.back().portals.size()) continue;
        const dvec3 point = stretches.back().ray.at(depth).position;
        const auto holds = [&](const Vista& view) {
            return view.portals.size() + 1 == stretches.size() && sees(hall, eye, view, point);
        };
        EXPECT_TRUE(std::any_of(views.begin(), views.end(), holds)) << round;
        beyond_two += stretches.size() > 2 ? 1 : 0;
    }
    EXPECT_GT(beyond_two, 10);
}

TEST(FreeCamera, FliesThroughAnOpeningAndOrbitsWithoutLosingItsFocus) {
    Studio studio;
    FreeCamera camera{.pose = {to_matrix({{0, 1, 2}})}, .focus = 3};
    camera.fly(*studio.scene.topology(), {0, 0, -3});
    EXPECT_EQ(camera.pose.space, studio.far_space);
    EXPECT_THAT(studio.in_whole(camera.pose.place()), IsNear(dvec3(0, 1, -1), 1e-9));
    EXPECT_TRUE(camera.crossed);

    const dvec3 focus = transform_point(camera.pose.space_from_local, {0, 0, -3});
    camera.orbit(*studio.scene.topology(), 0.7, -0.4);
    EXPECT_THAT(transform_point(camera.pose.space_from_local, {0, 0, -3}), IsNear(focus, 1e-9));
    EXPECT_GT(camera.pose.place().position.y, focus.y + 1);
}

TEST(Picking, FindsMarkersAndObjectsThroughAnOpening) {
    Studio studio;
    const ObjectId crate = studio.box("crate", studio.far, {0, 0.5, -2}, dvec3(1));
    const ObjectId lamp = studio.add({.parent = studio.far, .transform = {{0.5, 2, -1}}}, Light{});
    studio.add({.parent = studio.far, .transform = {{5, 2, -1}}}, Light{});
    const std::vector<Vista> views = studio.views();
    const std::vector<Marker> markers = find_markers(studio.scene, studio.world, views);
    ASSERT_EQ(markers.size(), 2U) << "the entry, and the one lamp that is in sight";
    const auto picked = [&](const dvec3& at) {
        return pick(studio.scene, studio.world, views, markers, studio.pixel(at));
    };
    EXPECT_EQ(picked({0.5, 2, -1})->object, lamp);
    EXPECT_EQ(picked({0, 0.5, -2})->object, crate);
    EXPECT_THAT(picked({0, 0.5, -2})->portals, testing::ElementsAre(studio.entry));
    EXPECT_EQ(picked({2, 1, 0})->object, studio.scene.find("wall"));
}

TEST(Picking, ALineEndsWhereSomethingCoversIt) {
    Studio studio({.cut = false});
    studio.box("crate", {}, {0, 0.5, 0}, dvec3(1));
    const auto ends = uncovered_parts(studio.world, studio.views().front(), {-2, 0, 0.5}, {2, 0, 0.5});
    EXPECT_EQ(ends.size(), 2U) << "a line on the floor, before the crate";
    const auto cut = uncovered_parts(studio.world, studio.views().front(), {-2, 0.5, 0}, {2, 0.5, 0});
    ASSERT_EQ(cut.size(), 4U);
    EXPECT_NEAR(cut[1].x, studio.pixel({-0.5, 0.5, 0.5}).x, 4);
    EXPECT_NEAR(cut[2].x, studio.pixel({0.5, 0.5, 0.5}).x, 4);
}

TEST(Drag, AnObjectDraggedThroughAnOpeningEndsWhereItsUncutTwinDoes) {
    Random random(2);
    for (int round = 0; round < 24; ++round) {
        Doorway::Def def{.far = {random.point(100), rotation_from_degrees({0, random.between(-180, 180), 0})}};
        def.far.scale = dvec3(round % 3 == 0 ? 0.5 : 1);
        def.portal.resize = true;
        Studio cut(def);
        Studio whole({.cut = false});
        const dvec3 near(random.between(-0.3, 0.3), 0.25, random.between(0.5, 2));
        const dvec3 beyond(random.between(-0.3, 0.3), 0.25, random.between(-4, -1));
        const bool inward = round % 2 == 0;
        const Kind kind = round % 4 < 2 ? Kind::body : Kind::surface;
        const auto drag = [&](Studio& studio) {
            const ObjectId crate =
                studio.box("crate", inward ? ObjectId() : studio.far, inward ? near : beyond, dvec3(0.5));
            const auto held = studio.hold(studio.pixel(inward ? near : beyond), kind);
            EXPECT_TRUE(held->update(studio.pixel((near + beyond) / 2.0)));
            EXPECT_TRUE(held->update(studio.pixel(inward ? beyond : near)));
            held->commit();
            const Pose pose = studio.scene.pose(crate);
            return std::pair(studio.whole_from(pose.space) * pose.space_from_local, pose.space);
        };
        const auto ours = drag(cut);
        const auto twins = drag(whole);
        EXPECT_EQ(ours.second, inward ? cut.far_space : SpaceId{});
        for (int column = 0; column < 4; ++column) EXPECT_THAT(ours.first[column], IsNear(twins.first[column], 1e-6));
    }
}

TEST(Drag, AnArrowCarriesAnObjectThroughTheDoorButNotThroughTheWallAndIsOneStep) {
    for (const double x : {0.0, 2.0}) {
        Studio studio;
        const ObjectId crate = studio.box("crate", {}, {x, 0.5, 1}, dvec3(1));
        const auto drag = studio.hold(crate, {Kind::arrow, 2}, studio.pixel({x, 0.5, 2}));
        for (const double z : {1.0, -3.0, -1.1}) ASSERT_TRUE(drag->update(studio.pixel({x, 0.5, z}), {.metres = 0.5}));
        drag->commit();
        EXPECT_EQ(studio.scene.space(crate), x == 0 ? studio.far_space : SpaceId{});
        EXPECT_THAT(studio.where(crate), IsNear(dvec3(x, 0.5, -2), 1e-9));

        ASSERT_TRUE(History(studio.scene).undo());
        EXPECT_EQ(studio.scene.pose(crate).place(), (Place{{x, 0.5, 1}}));
        EXPECT_FALSE(History(studio.scene).undo());
    }
}

TEST(Drag, FollowsTheCursorInsideTurnedScaledAndMovingParents) {
    Random random(3);
    for (int round = 0; round < 30; ++round) {
        Studio studio({.cut = false});
        Transform above = random.pose(0.5);
        above.scale = dvec3(random.between(0.5, 2));
        const ObjectId parent = studio.add({.transform = above}, Motion{random.point(0.2), random.point(90)});
        const ObjectId crate = studio.add({.parent = parent, .transform = random.pose(0.3)}, Primitive{},
                                          Motion{.spin_degrees = random.point(45)});
        studio.scene.set_time(1.3);
        const bool local = round % 2 == 0;
        const dmat4 before = studio.scene.pose(crate).space_from_local;
        const dvec3 axis = local ? glm::normalize(dvec3(before[round % 3])) : dmat3(1)[round % 3];
        const dvec3 start(before[3]);
        const auto drag = studio.hold(crate, {Kind::arrow, round % 3}, studio.pixel(start + axis * 0.2), local);
        EXPECT_EQ(drag->update(studio.pixel(start + axis * 0.9)), true);
        const dmat4 after = studio.scene.pose(crate).space_from_local;
        EXPECT_THAT(after[3], IsNear(start + axis * 0.7, 1e-6));
        EXPECT_THAT(after[0], IsNear(before[0], 1e-9));
    }
}

TEST(Drag, TurnsAndScalesInStepsAndGoesBackUnlessCommitted) {
    Studio studio({.cut = false});
    const ObjectId crate = studio.box("crate", {}, {0, 0.5, 0}, dvec3(1));
    const dvec2 centre = studio.pixel({0, 0.5, 0});
    {
        const auto drag = studio.hold(crate, {Kind::ring, 1}, centre + dvec2(70, 0));
        ASSERT_TRUE(drag->update(centre + dvec2(3, -70), {.degrees = 15}));
        EXPECT_THAT(degrees_from_rotation(studio.scene.transform(crate).rotation), IsNear(dvec3(0, 90, 0), 1e-6));
    }
    EXPECT_EQ(studio.scene.transform(crate), (Transform{{0, 0.5, 0}}));

    const auto drag = studio.hold(crate, {Kind::stretch, 0}, centre + dvec2(80, 0));
    ASSERT_TRUE(drag->update(centre + dvec2(162, 5), {.factor = 0.1}));
    EXPECT_THAT(studio.scene.transform(crate).scale, IsNear(dvec3(2, 1, 1), 1e-9));
    ASSERT_TRUE(drag->update(centre));
    EXPECT_GT(studio.scene.transform(crate).scale.x, 0);
}

TEST(Drag, APortalSlidesAlongItsWallAndNeverThroughItself) {
    Studio studio;
    const Gizmo gizmo = gizmo_for(studio.scene, {&studio.entry, 1}, false).value();
    Drag drag(studio.scene, studio.world, {gizmo, {Kind::body}, studio.eye, {}, studio.pixel({0, 3, 0})});
    for (const double x : {0.5, 2.0}) {
        ASSERT_TRUE(drag.update(studio.pixel({x, 1.2, 0})));
        EXPECT_EQ(studio.scene.space(studio.entry), SpaceId{});
        EXPECT_THAT(studio.where(studio.entry), IsNear(dvec3(x, 1.5, 0), 1e-6));
    }
}

TEST(Gizmo, EachHandleIsFoundWhereItIsDrawn) {
    const Lens lens = lens_at({4, 3, 5}, {0, 0, 0});
    for (const Tool tool : {Tool::move, Tool::rotate, Tool::scale}) {
        const std::vector<HandleShape> shapes = handle_shapes({}, tool, lens);
        EXPECT_EQ(shapes.size(), tool == Tool::move ? 6U : tool == Tool::rotate ? 3U : 4U);
        for (const HandleShape& shape : shapes) {
            const dvec2 on = shape.handle.kind == Kind::square ? (shape.pixels[0] + shape.pixels[2]) / 2.0
                                                               : shape.pixels[shape.pixels.size() / 2];
            EXPECT_EQ(handle_at(shapes, on), shape.handle);
        }
        EXPECT_FALSE(handle_at(shapes, {10, 10}));
    }
}

} // namespace
} // namespace fold::test
