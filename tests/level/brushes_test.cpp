#include "helpers.hpp"

#include "assets/brush/carving.hpp"
#include "assets/mesh_rays.hpp"
#include "support/must.hpp"
#include "support/random.hpp"

#include <foldspace/level/fields.hpp>
#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>
#include <foldspace/scene/simulation_components.hpp>

namespace fold::test {
namespace {

std::shared_ptr<const Model> built_model(const Level& level, std::string_view id) {
    const auto* shown = level.scene().get<ModelInstance>(level.scene().find(id));
    return shown != nullptr ? shown->model : nullptr;
}

struct BuiltTriangle {
    std::array<dvec3, 3> corners;
    std::array<vec2, 3> uvs;
    const Material* material = nullptr;

    dvec3 area() const { return glm::cross(corners[1] - corners[0], corners[2] - corners[0]) / 2.0; }
};

/// Of every brush, or of one, in its space.
std::vector<BuiltTriangle> built_triangles(const Level& level, std::string_view id = "") {
    const Scene& scene = level.scene();
    std::vector<BuiltTriangle> found;
    for (const ObjectId object : scene.with<ModelInstance>()) {
        if (!id.empty() && scene.id(object) != id) continue;
        const dmat4 matrix = scene.pose(object).space_from_local;
        const bool reflects = glm::determinant(dmat3(matrix)) < 0;
        for (const Model::Part& part : scene.get<ModelInstance>(object)->model->parts) {
            for (std::size_t first = 0; first < part.mesh->triangles().size(); first += 3) {
                BuiltTriangle& triangle = found.emplace_back(BuiltTriangle{.material = part.material.get()});
                for (std::size_t at = 0; at < 3; ++at) {
                    const Vertex& vertex = part.mesh->vertices[part.mesh->indices[first + (reflects ? 2 - at : at)]];
                    triangle.corners[at] = transform_point(matrix, vertex.position);
                    triangle.uvs[at] = vertex.uv0;
                }
            }
        }
    }
    return found;
}

double built_area(const Level& level, std::string_view id = "") {
    double area = 0;
    for (const BuiltTriangle& triangle : built_triangles(level, id)) area += glm::length(triangle.area());
    return area;
}

/// How many times the surface wraps a point: 1 inside a closed one, and 0 outside. A gap, a hidden face or a doubled
/// face each make it something else.
double winding_number(const std::vector<BuiltTriangle>& triangles, const dvec3& point) {
    double angle = 0;
    for (const BuiltTriangle& triangle : triangles) {
        const dvec3 a = glm::normalize(triangle.corners[0] - point);
        const dvec3 b = glm::normalize(triangle.corners[1] - point);
        const dvec3 c = glm::normalize(triangle.corners[2] - point);
        angle += 2 * std::atan2(glm::dot(a, glm::cross(b, c)), 1 + glm::dot(a, b) + glm::dot(b, c) + glm::dot(c, a));
    }
    return angle / (4 * glm::pi<double>());
}

/// Positive outside. It knows only boxes, and shares no code with the cutting.
double depth_outside(const Scene& scene, const dvec3& point) {
    double solid = infinity;
    double cut = infinity;
    for (const ObjectId object : scene.with<Brush>()) {
        const Brush& brush = *scene.get<Brush>(object);
        const dvec3 local = transform_point(glm::inverse(scene.pose(object).space_from_local), point);
        const dvec3 beyond = glm::abs(local) - brush.size / 2.0;
        double& nearest = brush.subtract ? cut : solid;
        nearest = std::min(nearest, std::max({beyond.x, beyond.y, beyond.z}));
    }
    return std::max(solid, -cut);
}

/// On a coarse grid many faces share planes, which is the hard case. Off it, none do.
void scatter_brush(Scene& scene, ObjectId object, Random& random, bool on_grid) {
    Brush brush{.size = glm::abs(random.point(2)) + 0.6, .subtract = random.below(3) == 0};
    Transform transform = random.pose(1.5);
    if (on_grid) {
        brush.size = glm::round(brush.size);
        transform = {glm::round(transform.position * 2.0) / 2.0, rotation_from_degrees({0, 90 * random.below(4), 0})};
    }
    transform.scale.x = random.below(4) == 0 ? -1 : 1;
    must(scene.set(object, brush));
    must(scene.set_transform(object, transform));
}

void expect_surface_bounds_the_solid(const Level& level, Random& random) {
    const std::vector<BuiltTriangle> triangles = built_triangles(level);
    for (int sample = 0; sample < 40; ++sample) {
        const dvec3 point = random.point(2.5);
        const double depth = depth_outside(level.scene(), point);
        if (std::abs(depth) > 0.02) {
            ASSERT_NEAR(winding_number(triangles, point), depth < 0 ? 1 : 0, 0.01);
        }
    }
    // Two hidden faces back to back would cancel above.
    for (const BuiltTriangle& triangle : triangles) {
        if (glm::length(triangle.area()) < 0.01) continue;
        const dvec3 inner = triangle.corners[0] * 0.31 + triangle.corners[1] * 0.3271 + triangle.corners[2] * 0.3629;
        const dvec3 step = glm::normalize(triangle.area()) * 3e-5;
        ASSERT_GT(depth_outside(level.scene(), inner + step), 0);
        ASSERT_LT(depth_outside(level.scene(), inner - step), 0);
    }
}

TEST(Brushes, RandomCutsAgreeWithAPointInSolidTestThroughEdits) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        Level level;
        Scene& scene = level.scene();
        for (int count = 0; count < 7; ++count) scatter_brush(scene, scene.create({}).value(), random, seed % 4 != 0);
        for (int edit = 0; edit < 3; ++edit) {
            level.reconcile();
            ASSERT_NO_FATAL_FAILURE(expect_surface_bounds_the_solid(level, random));
            scatter_brush(scene, scene.children()[random.below(scene.size())], random, seed % 4 != 0);
            must(scene.destroy(scene.children()[random.below(scene.size())]));
        }
    }
}

TEST(Brushes, TheHullOfRandomPointsIsClosedAndHoldsThemAll) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        Random random(seed);
        std::vector<dvec3> points(6 + random.below(30));
        for (dvec3& point : points) point = seed % 2 == 0 ? random.point(3) : glm::round(random.point(2));
        const csg::Polytope hull = csg::hull_of(points).value();
        dvec3 sum{0};
        for (const csg::Facet& facet : hull.facets) {
            sum += csg::area_vector(facet.corners);
            for (const dvec3& point : points) EXPECT_LT(facet.plane.height_of(point), 1e-9) << seed;
            for (const dvec3& corner : facet.corners) EXPECT_THAT(points, Contains(corner)) << seed;
        }
        EXPECT_LT(glm::length(sum), 1e-9) << seed;
    }
}

TEST(Brushes, EachShapeIsClosedAndHasItsVolume) {
    const auto volume = [](const std::string& keys) {
        double sum = 0;
        for (const BuiltTriangle& each : built_triangles(
                 level_of(R"({"id": "a", "position": [5, 6, 7], "brush": {"size": [4, 2, 6], )" + keys + "}}")))
            sum += glm::dot(each.area(), each.corners[0] - dvec3(4, 5, 6)) / 3;
        return sum;
    };
    EXPECT_NEAR(volume(R"("shape": "box")"), 48, 0.01);
    EXPECT_NEAR(volume(R"("shape": "ramp")"), 24, 0.01);
    EXPECT_NEAR(volume(R"("shape": "stairs", "segments": 4)"), 30, 0.01);
    EXPECT_NEAR(volume(R"("shape": "cylinder", "segments": 4)"), 24, 0.01);
    EXPECT_NEAR(volume(R"("shape": "arch", "segments": 2, "thickness": 1)"), (4 - 1) * 6, 0.01);
    EXPECT_NEAR(volume(R"("shape": "room", "thickness": 0.5)"), 5 * 3 * 7 - 48, 0.01);
}

constexpr const char* wall_and_doorway = R"(
    {"id": "wall", "brush": {"size": [6, 3, 1], "material": "brick"}},
    {"id": "hole", "brush": {"size": [1, 1, 2], "subtract": true}},
    {"id": "far", "position": [20, 0, 0], "brush": {}},
    {"id": "other"}, {"id": "spared", "parent": "other", "brush": {}})";
constexpr const char* brick_and_glass = R"("materials": {"brick": {}, "glass": {"alpha_mode": "blend"}},)";

bool stops_ray(const Level& level, std::string_view id, double x) {
    return std::ranges::any_of(built_model(level, id)->parts, [&](const Model::Part& part) {
        return first_triangle(*part.mesh, {x, 0.1, 5}, {0, 0, -1}, 10, Sides::front).has_value();
    });
}

TEST(Brushes, TheHoleFollowsItsCutterAndOnlyWhatItTouchesIsRebuilt) {
    Level level = level_of(wall_and_doorway, brick_and_glass);
    Scene& scene = level.scene();
    const auto far = built_model(level, "far");
    EXPECT_FALSE(built_model(level, "hole"));
    EXPECT_FALSE(stops_ray(level, "wall", 0));
    EXPECT_TRUE(stops_ray(level, "spared", 0));

    Transaction transaction(scene, "Move");
    must(scene.set_transform(scene.find("hole"), {{2, 0, 0}}));
    level.reconcile();
    transaction.commit();
    EXPECT_TRUE(stops_ray(level, "wall", 0));
    EXPECT_FALSE(stops_ray(level, "wall", 2));
    EXPECT_EQ(built_model(level, "far"), far);

    History(scene).undo();
    level.reconcile();
    EXPECT_FALSE(stops_ray(level, "wall", 0));
    must(scene.set_visible(scene.find("hole"), false));
    level.reconcile();
    EXPECT_TRUE(stops_ray(level, "wall", 0));
}

TEST(Brushes, ACutterThatCutsItsParentMovesWithItAndCutsItsSiblings) {
    Level level = level_of(R"({"id": "wall", "brush": {"size": [6, 3, 1]}},
        {"id": "lining", "position": [0, 0, 1], "brush": {"size": [6, 3, 1]}},
        {"id": "hole", "parent": "wall", "brush": {"size": [1, 1, 4], "subtract": true, "cuts_parent": true}})");
    must(level.scene().set_transform(level.scene().find("wall"), {{2, 0, 0}}));
    level.reconcile();
    EXPECT_FALSE(stops_ray(level, "wall", 0));
    EXPECT_TRUE(stops_ray(level, "lining", 0));
    EXPECT_FALSE(stops_ray(level, "lining", 2));
}

TEST(Brushes, ACutterWithMotionCutsWhereItIsNow) {
    Level level = level_of(wall_and_doorway, brick_and_glass);
    must(level.scene().set(level.scene().find("hole"), Motion{.velocity = {1, 0, 0}}));
    level.scene().set_time(2);
    level.reconcile();
    EXPECT_TRUE(stops_ray(level, "wall", 0));
    EXPECT_FALSE(stops_ray(level, "wall", 2));
}

TEST(Brushes, TheDerivedModelIsNeverSavedCopiedOrListed) {
    Level level = level_of(wall_and_doorway, brick_and_glass);
    Scene& scene = level.scene();
    const ObjectId wall = scene.find("wall");
    EXPECT_THAT(level.to_text() + level.copy({&wall, 1}), Not(HasSubstr("model")));
    EXPECT_THAT(level.save_losses(), IsEmpty());
    EXPECT_THAT(codes(level.check()), IsEmpty());
    EXPECT_FALSE(component_json(scene, wall, "model"));
    must(scene.remove<Brush>(wall));
    level.reconcile();
    EXPECT_FALSE(built_model(level, "wall"));
}

TEST(Brushes, GlassHidesNothingAndAChangedMaterialIsTakenIn) {
    Level level = level_of(R"({"id": "a", "brush": {"material": "brick"}},
        {"id": "b", "position": [1, 0, 0], "brush": {"material": "glass"}},
        {"id": "c", "position": [2, 0, 0], "brush": {"material": "glass"}})",
                           brick_and_glass);
    EXPECT_NEAR(built_area(level, "a"), 6, 0.01);
    EXPECT_NEAR(built_area(level, "b"), 4, 0.01);
    must(level.scene().set_material("glass", {.metallic = 1}));
    level.reconcile();
    EXPECT_NEAR(built_area(level, "a"), 5, 0.01);
    EXPECT_EQ(built_model(level, "c")->parts.at(0).material->metallic, 1);
}

TEST(Brushes, AFaceOrACutterMayHaveItsOwnMaterialOrBeUnseen) {
    const Level level = level_of(R"({"id": "wall", "brush": {"size": [4, 4, 1], "faces": [
            {"normal": [0, 0.1, 1], "material": "brick"}, {"normal": [0, 0, -1], "drawn": false}]}},
        {"id": "hole", "brush": {"size": [1, 1, 2], "subtract": true, "material": "glass"}})",
                                 brick_and_glass);
    std::map<const Material*, double> areas;
    for (const BuiltTriangle& each : built_triangles(level)) areas[each.material] += glm::length(each.area());
    EXPECT_NEAR(areas[level.scene().material("brick").get()], 15, 0.01);
    EXPECT_NEAR(areas[level.scene().material("glass").get()], 4, 0.01);
    EXPECT_NEAR(built_area(level), 15 + 4 + 16, 0.01);
    EXPECT_EQ(built_model(level, "wall")->solid->parts.size(), 4);
}

TEST(Brushes, TexturesKeepTheirScaleAndLineUpAcrossBrushesAndTiledBoxes) {
    const Level level = level_of(R"({"id": "a", "position": [1, 2, 0], "brush": {"size": [7, 3, 1], "texture_size": 2}},
        {"id": "b", "position": [9, 1, 0], "rotation": [0, 0, 30], "scale": [-2, 3, 1], "brush": {"texture_size": 2}},
        {"id": "c", "position": [-9, 1, 0], "mesh": {"size": [5, 2, 1], "texture_size": 2}})");
    int fronts = 0;
    for (const BuiltTriangle& triangle : built_triangles(level)) {
        if (glm::normalize(triangle.area()).z < 0.99) continue;
        ++fronts;
        for (std::size_t at = 0; at < 3; ++at)
            EXPECT_LT(glm::distance(dvec2(triangle.uvs[at]), dvec2(triangle.corners[at]) * dvec2(0.5, -0.5)), 1e-5);
    }
    EXPECT_EQ(fronts, 6);
}

TEST(Brushes, AnEditOnACrowdedGroundRebuildsFewOfItsSections) {
    std::string objects = R"({"id": "ground", "position": [0, -1, 0], "brush": {"size": [64, 1, 64]}})";
    for (int index = 0; index < 400; ++index)
        objects += R"(, {"id": "b)" + std::to_string(index) + R"(", "brush": {}, "position": [)" +
                   std::to_string(index % 20 * 3 - 30) + ", 0, " + std::to_string(index / 20 * 3 - 30) + "]}";
    Level level = level_of(objects);
    const auto before = built_model(level, "ground");
    must(level.scene().set_transform(level.scene().find("b45"), {{-14.5, 0, -24}}));
    level.reconcile();
    const auto after = built_model(level, "ground");
    ASSERT_EQ(after->parts.size(), before->parts.size());
    std::size_t rebuilt = 0;
    for (std::size_t at = 0; at < after->parts.size(); ++at) rebuilt += after->parts[at].mesh != before->parts[at].mesh;
    EXPECT_GE(after->parts.size(), 10);
    EXPECT_THAT(rebuilt, testing::AnyOf(1, 2));
    EXPECT_NEAR(built_area(level, "ground"), 2 * 64 * 64 + 4 * 64 - 400, 0.5);
}

TEST(Brushes, OneWithNoVolumeIsAWarningWithItsLine) {
    const Level level =
        level_of("\n"
                 R"({"id": "flat", "brush": {"points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]}})");
    ASSERT_THAT(codes(level.problems()), ElementsAre("bad-brush"));
    EXPECT_EQ(level.problems().front().line, 2);
    EXPECT_FALSE(built_model(level, "flat"));
}

TEST(Lists, ABadItemIsNamedByItsIndexAndLeftOut) {
    const Level level = level_of(R"({"id": "a", "brush": {"faces": [{"normal": [1, 0, 0], "glow": 1}, 7]}})");
    ASSERT_THAT(codes(level.problems()), ElementsAre("unknown-key", "wrong-type"));
    EXPECT_THAT(level.problems().back().message, HasSubstr("brush.faces.1"));
    EXPECT_THAT(level.to_text(), HasSubstr(R"("faces": [{"normal": [1, 0, 0], "glow": 1}])"));
}

TEST(Models, AHiddenNodeTakesItsDescendantsWithIt) {
    const ScratchFolder folder;
    write_gltf(folder, "house.gltf", R"({"name": "roof", "children": [1]}, {"mesh": 0}, {"mesh": 0})", "0, 2");
    const Level level = Level::from_text(level_text(R"({"id": "whole", "model": "house.gltf"},
        {"id": "open", "model": {"path": "house.gltf", "hidden": ["roof", "cellar"]}})"),
                                         folder.path())
                            .value();
    EXPECT_EQ(built_model(level, "whole")->parts.size(), 2);
    EXPECT_EQ(built_model(level, "open")->parts.size(), 1);
    EXPECT_THAT(codes(level.problems()), ElementsAre("unknown-node"));
}

} // namespace
} // namespace fold::test
