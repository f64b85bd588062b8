#include "ray_rooms.hpp"

#include "render/rays/box_tree.hpp"

#include <gtest/gtest.h>

#include <random>

namespace fold::test {
namespace {

/// Among unlit surfaces a path is one ray. Returns how many pixels it colours otherwise than the rasteriser, of those
/// whose neighbours all have their colour.
int pixels_traced_otherwise(const Scene& scene, const Eye& eye) {
    const Layers rays = draw(scene, eye, {.width = 96, .height = 64, .trace = true});
    const Layers raster = draw(scene, eye, {.width = 96, .height = 64, .plain = true});
    int otherwise = 0;
    for (std::size_t y = 1; y + 1 < raster.height; ++y) {
        for (std::size_t x = 1; x + 1 < raster.width; ++x) {
            const vec3 own = raster.radiance[y * raster.width + x];
            bool is_inside = true;
            for (std::size_t tap = 0; tap < 9; ++tap)
                is_inside &= raster.radiance[(y + tap / 3 - 1) * raster.width + x + tap % 3 - 1] == own;
            otherwise += is_inside && glm::distance(own, rays.radiance[y * raster.width + x]) > 0.01F ? 1 : 0;
        }
    }
    return otherwise;
}

/// A corner of something can fall between the pixels' centres.
constexpr int few_pixels = 4;

/// Coloured things before and behind a door, some of them in rigid frames.
struct Jumble : Stage {
    explicit Jumble(const dvec3& origin) {
        for (int color = 0; color < colors; ++color)
            glow(std::to_string(color), vec4(any(0, 1), any(0, 1), any(0, 1), 1));
        here = folder({}, {.position = origin});
        const ObjectId there =
            folder(space(vec3(0), vec3(0.1F)), {origin * -0.7, rotation_from_degrees({20, 70, -35})});
        door = portal(here, at(0, 0, -4), {.link = "door", .width = 4, .height = 3});
        portal(there, at(0, 0, -4, {0, 180, 0}), {.link = "door", .width = 4, .height = 3});
        parents = {here, there, with(folder(here), RigidFrame{}), with(folder(there), RigidFrame{}), folder(here)};
        for (int count = 0; count < 60; ++count) add();
    }

    double any(double low, double high) { return std::uniform_real_distribution(low, high)(random); }
    template <class T>
    T one_of(const std::vector<T>& all) {
        return all[random() % all.size()];
    }
    Transform anywhere() {
        return at(any(-4, 4), any(-2.5, 2.5), any(-9, -3), {any(0, 360), any(0, 360), any(0, 360)});
    }

    void add() {
        const Primitive thing{one_of<Shape>({Shape::box, Shape::sphere, Shape::cylinder}),
                              {any(0.3, 1.2), any(0.3, 1.2), any(0.3, 1.2)},
                              std::to_string(random() % colors)};
        things.push_back(with(folder(one_of(parents), anywhere()), thing));
    }

    void edit() {
        const ObjectId thing = one_of(things);
        Transform mirrored = anywhere();
        mirrored.scale.x = -1;
        switch (random() % 7) {
        case 0: return add();
        case 1: std::erase(things, thing); return must(scene.destroy(thing));
        case 2: return must(scene.set_transform(thing, mirrored));
        case 3: return must(scene.set_parent(thing, one_of(parents)));
        case 4: return must(scene.set_visible(thing, !scene.visible(thing)));
        case 5: return must(scene.set_transform(door, at(any(-1, 1), 0, -4, {0, any(-20, 20), 0})));
        default: return must(scene.set_transform(parents[2 + random() % 3], at(any(-1, 1), 0, 0, {0, 0, any(0, 90)})));
        }
    }

    Eye eye() const { return {.pose = scene.pose(here)}; }

    static constexpr int colors = 12;
    std::mt19937 random{7};
    ObjectId here;
    ObjectId door;
    std::vector<ObjectId> parents;
    std::vector<ObjectId> things;
};

TEST(RayStructure, FollowsRandomEditsNearAndTenThousandKilometresOut) {
    for (const dvec3& origin : {dvec3(0), dvec3(1e7, -3e6, 8e6) + 0.37}) {
        Jumble jumble(origin);
        for (int round = 0; round < 6; ++round) {
            EXPECT_LE(pixels_traced_otherwise(jumble.scene, jumble.eye()), few_pixels) << origin.x << ", " << round;
            for (int edit = 0; edit < 12; ++edit) jumble.edit();
        }
    }
}

TEST(RayStructure, SendsNothingWhenStillAndLittleForAMoveOrARigidFrame) {
    Stage stage;
    const ObjectId frame = stage.with(stage.folder({}), RigidFrame{});
    std::vector<ObjectId> boxes;
    for (int index = 0; index < 4000; ++index)
        boxes.push_back(stage.box(frame, at(index % 64, std::floor(index / 64.0), 20), dvec3(0.5)));
    const auto bytes_sent = [&] {
        must(renderer().draw(stage.scene, {}, {.width = 8, .height = 8, .trace = true}));
        return must(renderer().stats()).ray_upload_bytes;
    };
    EXPECT_GT(bytes_sent(), 400'000U);
    EXPECT_EQ(bytes_sent(), 0U);
    must(stage.scene.set_transform(frame, at(1, 2, 3, {10, 20, 30})));
    EXPECT_LT(bytes_sent(), 200U);
    must(stage.scene.set_transform(boxes[100], at(5, 5, 25)));
    EXPECT_LT(bytes_sent(), 2000U);
}

TEST(RayStructure, HasABodyThatIsHalfWayThroughAnOpeningOnBothSides) {
    Stage stage;
    stage.glow("red", {1, 0, 0, 1});
    const ObjectId beyond = stage.folder(stage.space(vec3(0), vec3(0, 0, 1)), elsewhere);
    const ObjectId entry = stage.portal({}, at(0, 0, -3), {.link = "door", .width = 2, .height = 2});
    stage.portal(beyond, at(0, 0, 0), {.link = "door", .width = 2, .height = 2});
    const ObjectId pole = stage.box({}, {}, {0.5, 0.5, 6}, "red");
    const Eye eye = eye_at(at(2, 0.5, 0, {0, 30, 0}));
    const Pose pose{to_matrix(at(0, 0, -2.9))};
    for (const ObjectId straddled : {entry, ObjectId{}}) {
        must(stage.scene.set_runtime_pose(pole, {.pose = pose, .straddles = straddled}));
        EXPECT_LE(pixels_traced_otherwise(stage.scene, eye), few_pixels);
    }
}

TEST(RayStructure, FollowsASkinnedMesh) {
    auto mesh = std::make_shared<Mesh>(*primitive_mesh(Shape::sphere));
    mesh->lods.resize(1);
    for (const Vertex& vertex : mesh->vertices)
        mesh->influences.push_back({{0, 1, 0, 0}, {0.5F - vertex.position.y, 0.5F + vertex.position.y, 0, 0}});
    auto model = std::make_shared<Model>(*make_model(mesh, {.base_color = {0, 1, 0, 1}, .unlit = true}));
    model->nodes.push_back({.name = "tip"});
    model->skins.push_back({{0, 1}, {mat4(1), mat4(1)}});
    model->parts[0].skin = 0;
    model->animations.push_back({"lean", 2, {{.node = 1, .times = {0, 2}, .values = {0, 0, 0, 3, 2, 0}}}});
    Stage stage;
    stage.with(stage.folder({}, at(0, -0.5, -3)), ModelInstance{.model = model, .animation = "lean"});
    std::vector<double> coverage;
    for (const double time : {0.0, 1.0}) {
        stage.scene.set_time(time);
        EXPECT_LE(pixels_traced_otherwise(stage.scene, {}), few_pixels) << time;
        coverage.push_back(mean_of(draw(stage.scene, {}, traced)));
    }
    EXPECT_GT(coverage[1], 1.3 * coverage[0]);
}

TEST(BoxTree, HoldsEveryBoxOnceWithinItsDepthHoweverTheyLie) {
    std::mt19937 random(3);
    std::uniform_real_distribution<float> any(0, 1);
    for (int round = 0; round < 30; ++round) {
        std::vector<render::FloatBox> boxes(1 + random() % 3000);
        for (std::size_t index = 0; index < boxes.size(); ++index) {
            // Scattered, all at one place, or each twice as far out as the last.
            const std::array places{vec3(any(random), any(random), any(random)), vec3(1),
                                    vec3(std::exp2(static_cast<float>(index % 60)))};
            boxes[index] = {places[round % 3], places[round % 3] * 1.1F};
        }
        constexpr std::uint32_t max_depth = 8;
        const render::BoxTree tree = render::build_box_tree(boxes, 1 + round % 2 * 2, max_depth);
        EXPECT_LE(tree.level_starts.size() - 1, max_depth);
        std::vector<int> held(boxes.size());
        for (const auto& node : tree.nodes)
            for (const auto& child : node)
                for (std::uint32_t place = 0; place < child.count; ++place)
                    ++held.at(tree.order.at(child.first + place));
        EXPECT_EQ(held, std::vector<int>(boxes.size(), 1));
    }
}

} // namespace
} // namespace fold::test
