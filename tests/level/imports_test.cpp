#include "helpers.hpp"

#include <fmt/core.h>

#include <numbers>

namespace fold::test {
namespace {

std::string pulsar_text(const std::string& version, const std::string& objects, const std::string& keys = "") {
    return R"({"version": )" + version + ", " + keys + R"("objects": [)" + objects + "]}";
}

/// An object with one component.
std::string holding(const std::string& id, const std::string& kind, const std::string& data) {
    return fmt::format(R"({{"id": "{}", "component_instances": [{{"class_name": "{}", "data": {}}}]}},)", id, kind,
                       data);
}

class Pulsar : public testing::Test {
protected:
    Level open(const std::string& version, const std::string& objects, const std::string& keys = "",
               const LevelOptions& options = {}) const {
        return Level::open(folder.write("scenes/main.level", pulsar_text(version, objects, keys)), options).value();
    }

    ScratchFolder folder;
};

dvec3 axis_of(const Level& level, std::string_view id, int axis) {
    return dvec3(level.scene().pose(level.scene().find(id)).space_from_local[axis]);
}

TEST_F(Pulsar, TransformsAreInTheWorldBeforeVersion22) {
    const std::string objects = R"(
        {"id": "p", "transform": {"position": [0, 4, 0], "rotation": [0, 0, 90], "scale": [2, 2, 2]}},
        {"id": "c", "parent": "p", "transform": {"position": [3, 0, 0], "rotation": [30, 0, 0], "scale": [1, 1, 1]}})";
    const Level old = open("\"2.1\"", objects);
    EXPECT_LT(difference(old.scene().pose(old.scene().find("c")).space_from_local,
                         to_matrix({{3, 0, 0}, rotation_from_degrees({30, 0, 0})})),
              1e-12);
    for (const char* version : {"\"2.2\"", "\"2.10\""})
        EXPECT_LT(glm::distance(position_of(open(version, objects), "c"), {0, 10, 0}), 1e-12);
    EXPECT_EQ(position_of(open("1", R"({"id": "a", "position": [1, 2, 3]})"), "a"), dvec3(1, 2, 3));
    EXPECT_EQ(code_of(Level::open(folder.write("new.level", pulsar_text("\"3.0\"", "")))), "newer-version");
}

TEST_F(Pulsar, ShearIsReportedAndPositionsStayExact) {
    const Level level = open("\"2.1\"", R"({"id": "p", "transform": {"scale": [5, 1, 1]}},
        {"id": "c", "parent": "p", "transform": {"rotation": [0, 40, 0]}}, {"id": "g", "parent": "c", "transform": {"position": [1, 2, 3]}})");
    EXPECT_THAT(codes(level.problems()), Contains("pulsar-shear"));
    EXPECT_LT(glm::distance(position_of(level, "g"), {1, 2, 3}), 1e-12);
}

TEST_F(Pulsar, AllThreeLayoutsOfLightsAreRead) {
    const Level first = open(
        "\"2.0\"", R"({"id": "props", "object_type": {"Light": "Point"}, "props": {"color_g": 0.5, "intensity": 7}},
        {"id": "inline", "object_type": {"Light": "Point"}, "components": [{"Light": {"color": [0, 1, 0, 1], "range": 9}}]})");
    EXPECT_EQ(component<Light>(first, "props").color, vec3(1, 0.5, 1));
    EXPECT_EQ(component<Light>(first, "props").intensity, 7);
    EXPECT_EQ(component<Light>(first, "inline").range, 9);
    EXPECT_NEAR(component<Light>(first, "inline").intensity, 1000 / (4 * std::numbers::pi), 1e-9);

    const Level later =
        open("\"2.1\"", holding("flat", "LightComponent", R"({"intensity": 20, "cast_shadows": false})") +
                            holding("off", "LightComponent", R"({"general": {"enabled": false}})") +
                            holding("spot", "LightComponent",
                                    R"({"general": {"light_type": "Spot"}, "attenuation": {"outer_cone_angle": 60},
                                              "intensity": {"intensity": 100, "intensity_units": "Lumens"}})"));
    EXPECT_EQ(component<Light>(later, "flat").intensity, 20);
    EXPECT_FALSE(component<Light>(later, "flat").shadows);
    EXPECT_FALSE(later.scene().in_world(later.scene().find("off.light")));
    EXPECT_NEAR(component<Light>(later, "spot.light").intensity, 100 / std::numbers::pi, 1e-9);
    EXPECT_LT(glm::distance(-axis_of(later, "spot.light", 2), {0, -1, 0}), 1e-12);
}

TEST_F(Pulsar, WhatIsOnlyApproximatedIsListed) {
    const Level level = open("\"2.2\"", holding("a", "LightComponent", R"({"light_type": "Area"})") +
                                            holding("b", "CameraComponent", R"({"projection": "Orthographic"})"));
    EXPECT_THAT(codes(level.problems()), ElementsAre("pulsar-unmapped", "pulsar-unmapped"));
}

TEST_F(Pulsar, AnEmptyListInTheTopLevelMapWins) {
    const Level level = open("\"2.1\"", holding("a", "LightComponent", "{}"), R"("components": {"a": []},)");
    EXPECT_TRUE(level.scene().with<Light>().empty());
}

TEST_F(Pulsar, MeshesTakeTheSizeAndAxisOfTheirVersion) {
    const std::string cylinder =
        holding("a", "StaticMeshComponent", R"({"mesh_asset": "meshes/primitives/SM_Cylinder.fbx",
                                                                       "legacy_material_override": {"metallic": 1}})");
    const Level old = open("\"2.1\"", cylinder);
    EXPECT_EQ(component<Primitive>(old, "a.mesh").size, dvec3(2));
    EXPECT_LT(glm::distance(axis_of(old, "a.mesh", 1), {0, 0, 1}), 1e-12);
    EXPECT_EQ(old.scene().material(component<Primitive>(old, "a.mesh").material)->metallic, 1);
    EXPECT_EQ(component<Primitive>(open("\"2.2\"", cylinder), "a").size, dvec3(200));
    EXPECT_EQ(component<Primitive>(open("\"2.2\"", cylinder, "", {.pulsar_mesh_size = 1}), "a.mesh").size, dvec3(2));
    EXPECT_EQ(component<Primitive>(open("\"2.0\"", R"({"id": "a", "object_type": {"Mesh": "Plane"}})"), "a").size.x,
              10);
}

TEST_F(Pulsar, RepeatedIdsAbsentMeshesAndUnknownComponentsWarnAndLoseNothing) {
    write_gltf(folder, "art/tree.gltf", R"({"mesh": 0})");
    Level level = open("\"2.1\"", holding("a", "StaticMeshComponent", R"({"mesh_asset": "ape.fbx"})") +
                                      holding("a", "FoliageComponent", R"({"density": 256})") +
                                      R"({"id": "leaf", "parent": "a"},)" +
                                      holding("a-2", "StaticMeshComponent", R"({"mesh_asset": "art/tree.fbx"})"));
    EXPECT_THAT(codes(level.problems()),
                UnorderedElementsAre("pulsar-duplicate-id", "pulsar-missing-mesh", "pulsar-unmapped"));
    EXPECT_EQ(component<Primitive>(level, "a").material, "placeholder");
    EXPECT_THAT(component<UserData>(level, "a-3").json, HasSubstr("\"density\": 256"));
    EXPECT_EQ(level.scene().parent(level.scene().find("leaf")), level.scene().find("a-3"));
    EXPECT_TRUE(component<ModelInstance>(level, "a-2").model);
    EXPECT_EQ(code_of(level.save()), "needs-a-path");
}

TEST_F(Pulsar, PortalsFaceBackwardsAndLinkAcrossDisplayedLevelsAfterConversionToo) {
    folder.write("scenes/deep.level", pulsar_text("\"2.2\"", holding("end", "PortalComponent", R"({"link_id": 4})")));
    folder.write("scenes/sub.level", pulsar_text("\"2.2\"", holding("deep", "SubLevelDisplayComponent",
                                                                    R"({"level": "scenes/deep.level"})")));
    Level level = open("\"2.2\"", holding("door", "PortalComponent", R"({"link_id": 4})") +
                                      holding("sub", "SubLevelDisplayComponent", R"({"level": "scenes/sub.level"})") +
                                      holding("x", "PortalComponent", "{}") +
                                      holding("y", "PortalComponent", R"({"link_id": 0})") +
                                      holding("old", "PortalComponent", R"({"portal_id": 0})") +
                                      holding("older", "PortalComponent", R"({"portal_id": 0})"));
    ASSERT_TRUE(level.save({folder.path() / "out.level.json"}));
    const Level converted = Level::open(level.path()).value();
    for (const Level* each : {&std::as_const(level), &converted}) {
        EXPECT_THAT(each->problems(), IsEmpty());
        EXPECT_EQ(partner_of(*each, "door.portal"), "sub/deep/end.portal");
        EXPECT_EQ(partner_of(*each, "x.portal"), "");
        EXPECT_EQ(partner_of(*each, "old.portal"), "older.portal");
        EXPECT_LT(glm::distance(axis_of(*each, "door.portal", 2), {0, 0, -1}), 1e-12);
    }
}

TEST_F(Pulsar, TheCameraOfHighestPriorityComesFirstAndTheEditorsStandsIn) {
    const Level level = open("\"2.2\"", holding("low", "CameraComponent", "{}") +
                                            holding("high", "CameraComponent", R"({"priority": 2})") +
                                            holding("tied", "CameraComponent", R"({"priority": 2})"));
    EXPECT_EQ(level.scene().with<Camera>().front(), level.scene().find("high"));
    const Level bare =
        open("\"2.1\"", "", R"("editor": {"camera": {"position": [1, 2, 3], "yaw": 7, "pitch": -0.3}},)");
    const dvec3 ahead{std::sin(7) * std::cos(0.3), -std::sin(0.3), -std::cos(7) * std::cos(0.3)};
    EXPECT_LT(glm::distance(-axis_of(bare, "editor-camera", 2), ahead), 1e-12);
}

TEST_F(Pulsar, AMeshThatDiffersInCaseIsNamed) {
    write_gltf(folder, "art/tree.gltf", R"({"mesh": 0})");
    const Level level = open("\"2.1\"", holding("a", "StaticMeshComponent", R"({"mesh_asset": "art/Tree.fbx"})"));
    EXPECT_THAT(level.problems().at(0).cure, HasSubstr("art/tree.gltf"));
}

TEST(MissingFiles, OfEveryKindNameTheFileThatDiffersInCaseOrUnicodeSpelling) {
    const ScratchFolder folder;
    const std::string composed = "caf\u00e9";
    const std::string decomposed = "cafe\u0301";
    folder.write("art/" + composed, "");
    folder.write("buffer.gltf",
                 R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "ART/CAF%C3%89"}], "nodes": [{"mesh": 0}],
        "bufferViews": [{"buffer": 0, "byteLength": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 0, "type": "VEC3"}]})");
    const auto said = [&](const std::string& objects, const std::string& keys = "") {
        const Result<Level> level = Level::open(folder.write("a.level.json", level_text(objects, keys)));
        return level ? to_string(level->check().at(0)) : level.error().message;
    };
    const std::string hint = "art/" + composed + " does, which ";
    for (const auto& [written, how] : {std::pair<std::string, std::string>{"Art/CAF\u00c9", "differs in case"},
                                       {"art/" + decomposed, "has another Unicode spelling"}}) {
        const std::string path = '"' + written + '"';
        for (const std::string component : {"model", "sound", "level"})
            EXPECT_THAT(said(fmt::format(R"({{"{}": {}}})", component, path)), HasSubstr(hint + how));
        EXPECT_THAT(said("", R"("environment": {"sky": )" + path + "},"), HasSubstr(hint + how));
        for (const std::string& key : {"\"base_color_texture\": " + path, "\"graph\": " + path,
                                       R"("graph": {"nodes": [{"id": "t", "type": "texture", "path": )" + path + "}]}"})
            EXPECT_THAT(said("", R"("materials": {"m": {)" + key + "}},"), HasSubstr(hint + how));
        EXPECT_THAT(Level::open(folder.path() / written).error().message, HasSubstr(hint + how));
    }
    EXPECT_THAT(said(R"({"model": "buffer.gltf"})"), HasSubstr(hint));
    EXPECT_THAT(said(R"({"model": "art/cafe"})"), HasSubstr("does not exist. Check the path."));
}

TEST(WhiteOut, IsWarnedOfWithAnExposureThatCuresIt) {
    const auto problems = [](double candela, const std::string& camera, const std::string& more = "") {
        return level_of(fmt::format(R"({{"id": "floor", "mesh": {{"size": [10, 0.1, 10]}}}}, {}
            {{"id": "lamp", "position": [0, 5, 0], "light": {{"intensity": {}}}}},
            {{"id": "eye", "position": [0, 2, 4], "rotation": [-30, 0, 0], "camera": {{{}}}}})",
                                    more, candela, camera))
            .check();
    };
    const std::vector<Problem> found = problems(54351, "");
    ASSERT_THAT(codes(found), ElementsAre("white-out"));
    EXPECT_EQ(found[0].severity, Severity::warning);
    EXPECT_EQ(found[0].object, "eye");
    EXPECT_THAT(found[0].message, HasSubstr("\"lamp\""));
    // Under the lamp the floor's radiance is 0.8 × 54351 / 25π, or 554.
    EXPECT_THAT(found[0].cure, HasSubstr("\"exposure\" of 0.001"));
    EXPECT_THAT(problems(54351, R"("exposure": 0.001)"), IsEmpty());
    EXPECT_THAT(problems(54351, R"("auto_exposure": true)"), IsEmpty());
    EXPECT_THAT(problems(100, ""), IsEmpty());
    EXPECT_THAT(problems(54351, "", R"({"position": [0, 4, 0], "mesh": {"size": [20, 0.1, 20]}},)"), IsEmpty());
}

TEST(WhiteOut, BeyondAnOpeningIsWarnedOfAtItsPortal) {
    const std::vector<Problem> found = level_of(R"({"id": "door", "portal": "a"}, {"id": "cellar", "space": {}},
        {"id": "exit", "parent": "cellar", "portal": "a"},
        {"parent": "cellar", "position": [0, 0, 3], "mesh": {"size": [6, 6, 0.1]}},
        {"parent": "cellar", "position": [0, 0, 1], "light": {"intensity": 5435}})")
                                           .check();
    ASSERT_THAT(codes(found), ElementsAre("white-out"));
    EXPECT_EQ(found[0].object, "exit");
}

TEST(WhiteOut, IsNotSeenOnTheWallThatAnOpeningCovers) {
    const auto problems = [](const std::string& door) {
        return codes(level_of(door + R"({"id": "eye", "camera": {}}, {"light": {"intensity": 200}},
            {"position": [0, 0, -2.5], "mesh": {"size": [3, 3, 1]}})")
                         .check());
    };
    EXPECT_THAT(problems(""), ElementsAre("white-out"));
    EXPECT_THAT(problems(R"({"position": [0, 0, -2], "portal": {"link": "a", "width": 2.8, "height": 2.8}},
        {"id": "far", "space": {}}, {"parent": "far", "portal": {"link": "a", "width": 2.8, "height": 2.8}},)"),
                IsEmpty());
}

TEST(Gltf, AnUnknownVariantIsWarnedOfWithThoseThatThereAre) {
    const Level level = level_of(R"({"model": {"path": "tests/level/data/square.gltf", "variant": "day"}})");
    ASSERT_THAT(codes(level.check()), ElementsAre("unknown-variant"));
    EXPECT_EQ(level.check()[0].cure, "Choose one of: night.");
}

/// As gltfpack leaves a file: each mesh is in whole steps, on a child with no name that scales it back. Mesh 0 is a
/// square of 500 steps that faces +Z, and mesh 1 is that square with a skin that holds the scale.
std::filesystem::path write_packed(const ScratchFolder& folder, const std::string& nodes) {
    const std::array<std::uint16_t, 18> corners{0, 0, 0, 500, 0, 0, 500, 500, 0, 0, 0, 0, 500, 500, 0, 0, 500, 0};
    const mat4 joint_from_mesh(to_matrix({.scale = dvec3(0.004)}));
    folder.write("corners.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
    folder.write("skin.bin", {reinterpret_cast<const char*>(&joint_from_mesh), sizeof joint_from_mesh});
    return folder.write("packed.gltf",
                        R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "corners.bin"}, {"uri": "skin.bin"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 1, "byteLength": 64}], "accessors": [
        {"bufferView": 0, "componentType": 5123, "count": 6, "type": "VEC3"}, {"componentType": 5121, "count": 6, "type": "VEC4"},
        {"bufferView": 1, "componentType": 5126, "count": 1, "type": "MAT4"}], "skins": [{"joints": [0], "inverseBindMatrices": 2}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]},
                   {"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 1}}]}], "nodes": [)" +
                            nodes + "]}");
}

TEST(Gltf, APackedPortalFillsTheMeshOfItsChildAndLiesOnItsWallAgain) {
    const ScratchFolder folder;
    // Rounding has left the door 3 mm inside its wall, and 2 mm larger than its partner.
    const Level level = Level::open(write_packed(folder, R"(
        {"name": "Door", "translation": [0, 1, 0], "children": [1], "extras": {"portal": "a"}},
        {"mesh": 0, "translation": [-1, -1, -0.0015], "scale": [0.004, 0.004, 0.004]},
        {"name": "Exit", "translation": [9, 1, 0], "children": [3], "extras": {"portal": "a"}},
        {"mesh": 0, "translation": [-1, -1, 0], "scale": [0.003996, 0.003996, 0.003996]},
        {"name": "Wall", "scale": [2, 2, 1], "children": [5]},
        {"mesh": 0, "translation": [-1, -0.5, 0.0015], "scale": [0.004, 0.004, 0.004]})"))
                            .value();
    EXPECT_THAT(codes(level.check()), IsEmpty());
    EXPECT_NEAR(component<Portal>(level, "model/Door").width, 2, 1e-6);
    EXPECT_LT(glm::distance(position_of(level, "model/Door"), {0, 1, 0.0015}), 1e-6);
    EXPECT_EQ(component<ModelInstance>(level, "model/model").model->parts.size(), 1);
}

TEST(Gltf, AMarkedFileKeepsAnEmptysNamedChildASkinsScaleAndAHiddenPortalHidden) {
    const ScratchFolder folder;
    const Level level = Level::open(write_packed(folder, R"({"name": "Bone"}, {"name": "Figure", "mesh": 1, "skin": 0},
        {"name": "Door", "children": [3], "extras": {"portal": "a"}},
        {"name": "Sign", "mesh": 0, "scale": [0.001, 0.001, 0.001]},
        {"name": "Exit", "extras": {"portal": "a"}, "extensions": {"KHR_node_visibility": {"visible": false}}})"))
                            .value();
    const Model& shown = *component<ModelInstance>(level, "model/model").model;
    EXPECT_EQ(shown.parts.size(), 2);
    EXPECT_NEAR(shown.bounds.high.x, 2, 1e-6);
    EXPECT_EQ(component<Portal>(level, "model/Door").width, 1);
    EXPECT_THAT(codes(level.check()), ElementsAre("portal-alone"));
}

TEST(Gltf, APlainFileOpensAsOneModelInDaylightAndIsShownWithoutIt) {
    const ScratchFolder folder;
    const Level level = Level::open(write_gltf(folder, "Floor.GLTF", R"({"mesh": 0})")).value();
    EXPECT_THAT(level.check(), IsEmpty());
    EXPECT_EQ(component<ModelInstance>(level, "model").model->parts.size(), 1);
    EXPECT_EQ(component<Light>(level, "sun").type, LightType::directional);
    const Level shown = Level::open(folder.write("a.level.json", level_text(R"({"level": "Floor.GLTF"})"))).value();
    EXPECT_THAT(shown.scene().with<Light>(), IsEmpty());
}

TEST(Gltf, ExtrasMarkPortalsAndSpaces) {
    const ScratchFolder folder;
    // A plane stood up by a quarter turn about X, as in Blender, and an empty.
    const auto file = write_gltf(folder, "house.gltf", R"(
        {"name": "Lawn", "mesh": 0},
        {"name": "Door", "mesh": 0, "translation": [0, 1, 0], "rotation": [0.70710678, 0, 0, 0.70710678], "scale": [0.6, 1, 1],
         "extras": {"portal": "cellar", "portal_passes_light": 0}},
        {"name": "Cellar", "translation": [20, 0, 0], "children": [3, 4], "extras": {"space": 1, "space_fog_density": 0.5}},
        {"name": "Floor", "mesh": 0},
        {"name": "Exit", "translation": [0, 1, 0], "extras": {"portal": {"link": "cellar", "width": 1.2}}})",
                                 "0, 1, 2");
    Level level = Level::open(file).value();
    const Scene& scene = level.scene();
    EXPECT_THAT(codes(level.check()), IsEmpty());
    EXPECT_EQ(partner_of(level, "model/Door"), "model/Exit");
    EXPECT_LT(difference(scene.pose(scene.find("model/Door")).space_from_local, to_matrix({.position = {0, 1, 0}})),
              1e-6);
    EXPECT_FALSE(component<Portal>(level, "model/Door").passes_light);
    EXPECT_EQ(scene.pose(scene.find("model/Exit")).place(), (Place{{20, 1, 0}, *scene.find_space("model/Cellar")}));
    EXPECT_EQ(scene.environment(*scene.find_space("model/Cellar")).fog.density, 0.5);
    EXPECT_EQ(component<ModelInstance>(level, "model/model").model->parts.size(), 1);
    EXPECT_EQ(component<ModelInstance>(level, "model/Cellar.model").model->bounds.centre().x, 20);

    ASSERT_TRUE(level.save({folder.path() / "house.level.json"}));
    EXPECT_EQ(partner_of(Level::open(level.path()).value(), "model/Door"), "model/Exit");
    write_gltf(folder, "house.gltf", R"({"name": "Glass", "extras": {"portal": "", "portal_mirror": true}})");
    level.poll();
    EXPECT_EQ(partner_of(level, "model/Glass"), "model/Glass");
}

} // namespace
} // namespace fold::test
