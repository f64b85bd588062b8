#include "scene/effects.hpp"
#include "stage.hpp"

#include <foldspace/scene/simulation_components.hpp>

#include <gtest/gtest.h>

#include <functional>

namespace fold::test {
namespace {

using AddLines = std::function<void(Twin&)>;

/// From each room and from the doorway, a folded twin shows what the whole one does, and that is something.
void expect_lines_as_in_twin(const AddLines& add, int frames = 1) {
    const auto pictures = [&](std::optional<Transform> far_pose, bool with_lines) {
        Twin twin(far_pose);
        // It hides the edge of the far room's ceiling, which only the whole twin has here.
        twin.box(twin.near, at(0, 3.5, 0.05), {9, 1, 0.1});
        twin.light(twin.far, at(0.3, 2.2, -2), {.intensity = 6});
        if (with_lines) add(twin);
        for (int frame = 0; frame < frames; ++frame) {
            twin.scene.set_time(frame / 10.0);
            for (const ObjectId object : twin.scene.with<Trail>()) {
                const Eye flown = twin.eye(at(0.5 * std::sin(frame / 3.0), 1.2, 2.05 - frame * 0.2));
                must(twin.scene.set_runtime_pose(object, {flown.pose}));
            }
            must(renderer().prime(twin.scene, {}));
        }
        std::vector<Layers> seen;
        for (const Transform& eye :
             {at(1.2, 1.6, 3, {0, 20, 0}), at(-1, 1.7, -4, {0, 195, 0}), at(0.75, 1.4, 0.02, {-10, 90, 0})})
            seen.push_back(draw(twin.scene, twin.eye(eye)));
        return seen;
    };
    const std::vector<Layers> expected = pictures({}, true);
    const std::vector<Layers> bare = pictures({}, false);
    const std::vector<Layers> folded = pictures(at(-30, 4, 9, {70, -40, 15}), true);
    for (std::size_t eye = 0; eye < expected.size(); ++eye) {
        EXPECT_GT(compare(expected[eye], bare[eye]).radiance, 0.007) << eye;
        EXPECT_LT(compare(expected[eye], folded[eye]).radiance, 0.002) << eye;
    }
}

vec3 radiance_at(const Layers& layers, const dvec3& point) {
    return layers.radiance[pixel_of(layers, point)];
}

TEST(Lines, ALaserAgreesWithItsTwin) {
    expect_lines_as_in_twin([](Twin& twin) {
        twin.with(twin.folder(twin.near, at(-0.5, 1.1, 2, {2, -12, 0})), Laser{});
    });
}

TEST(Lines, ARibbonAgreesWithItsTwin) {
    expect_lines_as_in_twin([](Twin& twin) {
        Polyline line{.points = {{-1, 1, 2}, {0.2, 1.3, -1}, {-1, 2, -2}, {-0.3, 0.8, 1}}};
        line.widths = {0.2, 0.05, 0.15};
        line.colors = {vec4(1, 0, 0, 0.5), vec4(0, 1, 0, 0.9)};
        twin.with(twin.folder(twin.near), line);
    });
}

TEST(Lines, ATrailAgreesWithItsTwin) {
    const auto add = [](Twin& twin) {
        Trail trail;
        trail.seconds = 1.75;
        trail.widths = {0.25};
        twin.with(twin.folder({}), trail);
    };
    expect_lines_as_in_twin(add, 21);
}

TEST(Lines, ASlackRopeAgreesWithItsTwin) {
    expect_lines_as_in_twin([](Twin& twin) {
        must(twin.scene.create({.id = "hook", .parent = twin.far, .transform = at(0.4, 1.9, -2.5)}));
        twin.with(twin.folder(twin.near, at(-0.6, 1.6, 2)), Rope{.to = "hook", .width = 0.12, .glow = 2});
    });
}

TEST(Lines, ALaserGoesThroughThreeOpeningsAndAMirrorAndStopsAtASolid) {
    Stage stage;
    const std::array rooms{ObjectId{}, stage.space(), stage.space(), stage.space()};
    for (std::size_t door = 0; door < 3; ++door) {
        stage.portal(rooms[door], at(2, 0, -4, {0, -90, 0}), {.link = std::to_string(door)});
        stage.portal(rooms[door + 1], at(-2, 0, -4, {0, 90, 0}), {.link = std::to_string(door)});
    }
    stage.portal(rooms[3], at(0, 0, -4, {-45, -90, 0}), {.mirror = true});
    const ObjectId block = stage.box(rooms[3], at(0, 1, -4), dvec3(0.1));
    stage.with(stage.folder({}, at(0, 0, -4, {0, -90, 0})), Laser{});
    const Eye eye = eye_at({}, stage.scene.space(block));
    const Layers stopped = draw(stage.scene, eye);
    EXPECT_GT(radiance_at(stopped, {-1, 0, -4}).r, 0.2);
    EXPECT_GT(radiance_at(stopped, {0, 0.6, -4}).r, 0.2);
    EXPECT_EQ(radiance_at(stopped, {1, 0, -4}).r, 0);
    EXPECT_EQ(radiance_at(stopped, {0, 1.8, -4}).r, 0);
    must(stage.scene.set_visible(block, false));
    EXPECT_GT(radiance_at(draw(stage.scene, eye), {0, 1.8, -4}).r, 0.2);
}

TEST(Lines, ARopeSagsByItsJointsLengthLiesOnAFloorAndGoesWhenTheJointBreaks) {
    Stage stage;
    stage.glow("black", {0, 0, 0, 1});
    const ObjectId bob =
        stage.with(stage.folder({}, at(-1.5, 1, -4)), Rope{.width = 0.15, .color = vec3(1), .glow = 1});
    stage.with(bob, Joint{.type = Joint::Type::rope, .to_anchor = {3, 0, 0}});
    EXPECT_GT(radiance_at(draw(stage.scene, {}), {0, 1, -4}).r, 0.3);

    stage.with(bob, RopeRoute{.far_anchor = {1.5, 1, -4}, .length = 3.75});
    const Layers slack = draw(stage.scene, {});
    EXPECT_EQ(radiance_at(slack, {0, 1, -4}).r, 0);
    EXPECT_GT(radiance_at(slack, {0, 0, -4}).r, 0.3);
    stage.box({}, at(0, 0.4, -4), {9, 0.05, 0.05}, "black");
    EXPECT_GT(radiance_at(draw(stage.scene, {}), {0, 0.5, -4}).r, 0.3);

    stage.with(bob, RopeRoute{.broken = true});
    for (const vec3& radiance : draw(stage.scene, {}).radiance) ASSERT_EQ(radiance, vec3(0));
}

TEST(Lines, ARopeBendsRoundTheRimOfAnOpening) {
    Stage stage;
    const ObjectId room = stage.space();
    stage.portal({}, at(0, 1, -4, {0, -90, 0}), {.link = "door", .width = 1, .height = 1});
    stage.portal(room, at(0, 1, 0, {0, 90, 0}), {.link = "door", .width = 1, .height = 1});
    must(stage.scene.create({.id = "hook", .parent = room, .transform = at(2, -1, 0)}));
    stage.with(stage.folder({}, at(-2, -1, -4)),
               Rope{.to = "hook", .slack = 0, .width = 0.15, .color = vec3(1), .glow = 1});
    const Layers layers = draw(stage.scene, {});
    EXPECT_GT(radiance_at(layers, {-1, -0.21, -4}).r, 0.3);
    EXPECT_EQ(radiance_at(layers, {-1, -1, -4}).r, 0);
}

TEST(Lines, ATranslucentRibbonIsBlendedOnceAtItsKnots) {
    Stage stage;
    Polyline line{.points = {{-2, -1, -4}, {0, 1, -4}, {0.1, 1, -4}, {0.5, -1, -4}, {2, 0, -4}}};
    line.widths = {0.4};
    line.colors = {vec4(1, 1, 1, 0.5)};
    stage.with(stage.folder({}), line);
    const Layers layers = draw(stage.scene, {});
    for (const dvec3& knot : line.points) EXPECT_NEAR(radiance_at(layers, knot).r, 0.5, 0.01);
    const auto doubled = std::ranges::count_if(layers.radiance, [](const vec3& light) { return light.r > 0.51F; });
    EXPECT_LT(doubled, 12);
}

TEST(Lines, AModelsPointsAndLinesAreDrawnInItsColours) {
    const auto material = std::make_shared<Material>(Material{.base_color = vec4(1, 1, 0.5, 1)});
    const Model::Wires line{{{-1, 0, 0}, {1, 0, 0}}, {vec4(1, 0, 0, 1), vec4(1, 0, 0, 1)}};
    const Model::Wires point{{{0, 1, 0}}, {vec4(0, 1, 1, 1)}, true};
    auto model = std::make_shared<Model>(Model{.nodes = {{}}});
    model->wires = {{0, std::make_shared<Model::Wires>(line), material},
                    {0, std::make_shared<Model::Wires>(point), material}};
    Stage stage;
    const ObjectId object = stage.with(stage.folder({}, at(0, 0, -4)), ModelInstance{.model = model});
    const Layers layers = draw(stage.scene, {});
    EXPECT_GT(radiance_at(layers, {0.5, 0, -4}).r, 0.7);
    EXPECT_LT(glm::distance(radiance_at(layers, {0, 1, -4}), vec3(0, 1, 0.5)), 0.01);
    EXPECT_EQ(radiance_at(layers, {0, 0.5, -4}), vec3(0));
    must(stage.scene.destroy(object));
    EXPECT_EQ(radiance_at(draw(stage.scene, {}), {0.5, 0, -4}), vec3(0));
}

} // namespace
} // namespace fold::test
