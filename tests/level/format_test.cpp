#include "helpers.hpp"

#include <foldspace/level/fields.hpp>
#include <foldspace/scene/history.hpp>
#include <foldspace/scene/simulation_components.hpp>
#include <nlohmann/json.hpp>

namespace fold::test {
namespace {

using Json = nlohmann::json;

/// Files of format 1 must read like this for ever: add to it, and change nothing in it.
constexpr const char* every_key = "tests/level/data/format-1.level.json";

void expect_every_field(const Json& written, std::span<const FieldInfo> fields) {
    for (const FieldInfo& field : fields) {
        ASSERT_TRUE(written.contains(field.key)) << field.key;
        if (written[field.key].is_object()) expect_every_field(written[field.key], field.fields);
    }
}

TEST(Format, TheCompatibilityLevelUsesEveryKeyAndSavesAsItIs) {
    const Level level = Level::open(every_key).value();
    EXPECT_THAT(codes(level.check()), IsEmpty());
    EXPECT_EQ(level.to_text(), content_of(every_key));

    const Json file = Json::parse(content_of(every_key));
    Json merged = Json::object();
    for (const Json& object : file["objects"]) merged.merge_patch(object);
    for (const ComponentInfo& kind : component_kinds()) {
        ASSERT_TRUE(merged.contains(kind.key)) << kind.key;
        const bool is_bare_list = merged[kind.key].is_array();
        expect_every_field(is_bare_list ? merged[kind.key][0] : merged[kind.key],
                           is_bare_list ? kind.fields[0].fields[0].fields : kind.fields);
    }
    expect_every_field(file["materials"]["all"], material_fields());
    expect_every_field(file["environment"], environment_fields());
}

TEST(Format, EachKeyOfTheCompatibilityLevelReachesItsOwnField) {
    const Level level = Level::open(every_key).value();
    const Scene& scene = level.scene();
    EXPECT_EQ(component<Primitive>(level, "thing"), (Primitive{Shape::cylinder, {1, 2, 3}, "all"}));
    EXPECT_EQ(component<Decal>(level, "thing"), (Decal{{2, 3, 4}, "filed"}));
    EXPECT_EQ(component<Light>(level, "lamp"), (Light{LightType::spot, {1, 0.5, 0.25}, 9, 12, 10, 20, false}));
    EXPECT_EQ(component<Camera>(level, "eye"), (Camera{50, 0.1, 2, true, 0.1, 0.02, 3, 0.5, 0.25, 6, {0.5, -0.25}}));
    EXPECT_EQ(component<Probe>(level, "eye"), (Probe{{5, 6, 7}, 0.5, 2}));
    EXPECT_EQ(component<Portal>(level, "off"),
              (Portal{"spare", 2, 3, OpeningShape::ellipse, false, false, false, false, true, true}));
    EXPECT_EQ(component<LevelInstance>(level, "later"), (LevelInstance{"square.gltf", false, {{"in", "out"}}, 2}));
    EXPECT_EQ(component<Motion>(level, "train"), (Motion{{1, 0, 0}, {0, 10, 0}}));
    EXPECT_EQ(component<Body>(level, "ball"),
              (Body{2, {0, 1, 0}, {0, 0, 90}, 0.25, 0.75, 0.1, 0.2, {true, true, true}, {true, true, true}, 4}));
    EXPECT_EQ(component<Collider>(level, "ball"), (Collider{Shape::sphere, dvec3(2), false, true, 5, 0.1, 0.2}));
    EXPECT_EQ(component<Player>(level, "start"), (Player{1.8, 0.4, 1.7, 2, 5, 4, 0.3, 40, 60, 0.9, 1, 500, 800}));
    EXPECT_EQ(component<Agent>(level, "guard"), (Agent{"start", 1, 0.2, 1.5, 0.75}));
    const auto& sound = component<Sound>(level, "guard");
    EXPECT_EQ(sound, (Sound{"click.wav", sound.file, 0.5, false, 20}));
    const auto& model = component<ModelInstance>(level, "train");
    EXPECT_EQ(model, (ModelInstance{"square.gltf", model.model, "slide", 2, false, "night"}));

    const Environment air = scene.environment({});
    EXPECT_EQ(air, (Environment{{0.1, 0.2, 0.3},
                                {0.4, 0.5, 0.6},
                                {0, -3, 0},
                                {{0.7, 0.8, 0.9}, 0.01, true, 0.5},
                                Sky{"grey.png", air.sky->image, 2, 90, 3, {0.1, 0.1, 0.2}},
                                1.5}));
    Material material = *scene.material("all");
    const Texture& texture = material.texture(TextureSlot::base_color);
    EXPECT_EQ(
        texture,
        (Texture{texture.image, "grey.png", {Wrap::clamp, Wrap::mirror, true, false}, 1, {0.5, 0.25}, {2, 3}, 1.5}));
    EXPECT_TRUE(material.graph && scene.material("filed")->graph);
    for (Texture& each : material.textures) EXPECT_TRUE(std::exchange(each, {}).image);
    EXPECT_EQ(material, (Material{{0.1, 0.2, 0.3, 0.4},
                                  0.11F,
                                  0.12F,
                                  0.13F,
                                  {0.5, 0.6, 0.7},
                                  1.4F,
                                  {1, 2, 3},
                                  0.14F,
                                  0.15F,
                                  0.16F,
                                  0.17F,
                                  {0.2, 0.3, 0.4},
                                  0.18F,
                                  0.19F,
                                  0.21F,
                                  0.22F,
                                  {0.3, 0.4, 0.5},
                                  AlphaMode::mask,
                                  0.23F,
                                  true,
                                  true,
                                  {},
                                  material.graph,
                                  "",
                                  material.graph_source,
                                  {{"tint", {0.5, 0.25, 1, 1}}},
                                  0.25F}));
}

TEST(Format, ThePublishedSchemaIsCurrent) {
    EXPECT_TRUE(content_of("docs/level.schema.json") == level_schema()) << "Run: ./run schema > docs/level.schema.json";
}

TEST(Format, TheManualNamesEveryKey) {
    const std::string manual = content_of("docs/level-format.md");
    const std::function<void(std::span<const FieldInfo>)> expect_named = [&](std::span<const FieldInfo> fields) {
        for (const FieldInfo& field : fields) {
            EXPECT_NE(manual.find("`" + field.key + "`"), std::string::npos) << field.key;
            expect_named(field.type == FieldType::list ? field.fields.front().fields : field.fields);
        }
    };
    for (const ComponentInfo& kind : component_kinds())
        expect_named(std::array{FieldInfo{.key = kind.key, .fields = kind.fields}});
    expect_named(material_fields());
}

TEST(Fields, EveryComponentCanBeAddedReadBackAndRemoved) {
    Scene scene;
    const ObjectId object = add(scene, "a");
    for (const ComponentInfo& kind : component_kinds()) {
        SCOPED_TRACE(kind.key);
        EXPECT_FALSE(component_json(scene, object, kind.key));
        ASSERT_TRUE(set_component_json(scene, object, kind.key, "{}"));
        const std::string whole = component_json(scene, object, kind.key).value();
        for (const FieldInfo& field : kind.fields)
            EXPECT_EQ(Json::parse(whole).at(field.key), Json::parse(field.default_json));

        Transaction transaction(scene, "Set the same");
        EXPECT_TRUE(set_component_json(scene, object, kind.key, whole));
        transaction.commit();
        EXPECT_FALSE(History(scene).undo());
        ASSERT_TRUE(remove_component(scene, object, kind.key));
        EXPECT_FALSE(component_json(scene, object, kind.key));
    }
}

TEST(Fields, SettingMergesAndAnErrorChangesNothing) {
    Scene scene;
    ASSERT_TRUE(set_environment_json(scene, R"({"fog": {"density": 0.5}, "reverb": 1})"));
    ASSERT_TRUE(set_environment_json(scene, R"({"fog": {"color": [1, 0, 0]}, "reverb": null})"));
    EXPECT_EQ(scene.root_environment(), (Space{.fog = Fog{{1, 0, 0}, 0.5}}));

    ASSERT_TRUE(set_material_json(scene, "m", R"({"metallic": 1, "normal_texture": {"scale": [2, 2]}})"));
    const std::string before = material_json(scene, "m").value();
    EXPECT_EQ(code_of(set_material_json(scene, "m", R"({"metallic": 0, "roughness": 2})")), "bad-value");
    EXPECT_EQ(code_of(set_material_json(scene, "m", R"({"shine": 1})")), "unknown-key");
    EXPECT_EQ(code_of(set_material_json(scene, "m", "{")), "bad-json");
    EXPECT_EQ(material_json(scene, "m"), before);
    ASSERT_TRUE(set_material_json(scene, "copy", before));
    EXPECT_EQ(*scene.material("copy"), *scene.material("m"));
}

} // namespace
} // namespace fold::test
