#include "helpers.hpp"

#include "support/doorway.hpp"
#include "support/quake_files.hpp"
#include "support/random.hpp"

#include <foldspace/level/fields.hpp>
#include <foldspace/level/trenchbroom.hpp>

namespace fold::test {
namespace {

struct QuakeMap : testing::Test {
    QuakeMap() {
        folder.write("walls.wad", wad_of("BRICK", 7));
        folder.write("palette.lmp", ramp_palette());
    }

    Level open(const std::string& world_brushes, const std::string& others = "") {
        const std::string world = map_entity({"classname", "worldspawn", "wad", "C:\\art\\walls.wad"}, world_brushes);
        return Level::open(folder.write("a.map", world + others)).value();
    }

    /// Of the first brush, at a corner of the face that looks a given way. Both are in the map's own axes.
    static dvec2 uv_at(const Level& level, const dvec3& point, const dvec3& normal) {
        const dvec3 ours = dvec3(point.x, point.z, -point.y) / 32.0 - position_of(level, "worldspawn.0");
        for (const Vertex& vertex : component<ModelInstance>(level, "worldspawn.0").model->parts.at(0).mesh->vertices)
            if (glm::distance(dvec3(vertex.position), ours) < 1e-4 &&
                dvec3(vertex.normal) == dvec3(normal.x, normal.z, -normal.y))
                return glm::fract(dvec2(vertex.uv0) + 1e-6);
        throw std::runtime_error("no such corner");
    }
    static const Image& image_of(const Level& level, const std::string& material) {
        return *level.scene().material(material)->texture(TextureSlot::base_color).image;
    }

    ScratchFolder folder;
    const std::string block = map_box({32, 64, 0}, {100, 130, 35});
};

TEST_F(QuakeMap, PointsAreTurnedAndScaledAndTheStartIsThePlayer) {
    const Level level =
        open(block, map_entity({"classname", "info_player_start", "origin", "64 96 56", "angle", "90"}));
    EXPECT_THAT(codes(level.check()), IsEmpty());
    EXPECT_THAT(position_of(level, "worldspawn.0"), IsNear(dvec3(66, 17.5, -97) / 32.0, 1e-9));
    EXPECT_THAT(component<Brush>(level, "worldspawn.0").size, IsNear(dvec3(68, 35, 66) / 32.0, 1e-9));
    EXPECT_THAT(position_of(level, "info_player_start"), IsNear(dvec3(2, 1, -3), 1e-9));
    const ObjectId player = level.scene().with<Player>().front();
    EXPECT_THAT(level.scene().transform(player).rotation * dvec3(0, 0, -1), IsNear(dvec3(0, 0, -1), 1e-9));
}

TEST_F(QuakeMap, TexturesLieAsEachFormatSays) {
    const dvec3 low(32, 64, 0);
    const dvec3 high(100, 130, 35);
    const auto expect_texels = [&](const std::string& texturing, const dvec3& normal, const dvec2& texels) {
        const dvec2 uv = uv_at(open(map_box(low, high, texturing)), high, normal);
        EXPECT_LT(glm::distance(uv, glm::fract(texels / dvec2(16, 8))), 1e-4) << texturing;
    };
    expect_texels("brick 3 1 0 2 0.5", {0, 0, 1}, {100 / 2 + 3, -130 * 2 + 1});
    expect_texels("brick 0 0 0 1 1", {1, 0, 0}, {130, -35});
    expect_texels("brick 0 0 90 1 1 0 0 0", {0, 1, 0}, {35, 100});
    expect_texels("brick [ 0 1 0 5 ] [ 0.5 0 0 2 ] 45 1 -2", {0, 0, 1}, {135, -25 + 2});
}

TEST_F(QuakeMap, ATextureComesFromTheFolderThenAnArchiveOrElseIsAWarning) {
    folder.write("textures/sea/STAR_water_fbr.tga", grey_pixel(9));
    folder.write("other.wad", wad_of("{fence", 20, true));
    const Level level =
        open(block + map_box({0, 0, 0}, {8, 8, 8}, "*water 0 0 0 1 1") +
             map_box({0, 0, 16}, {8, 8, 24}, "{fence 0 0 0 1 1") + map_box({0, 0, 32}, {8, 8, 40}, "lost 0 0 0 1 1"));
    EXPECT_THAT(std::span(image_of(level, "brick").rgba).first(8), ElementsAre(255, 0, 0, 255, 7, 0, 248, 255));
    EXPECT_EQ(image_of(level, "*water").rgba.at(0), 9);
    EXPECT_EQ(image_of(level, "{fence").rgba.at(3), 0);
    EXPECT_EQ(image_of(level, "{fence").rgba.at(4), 20);
    EXPECT_EQ(level.scene().material("{fence")->alpha_mode, AlphaMode::mask);
    ASSERT_THAT(codes(level.problems()), ElementsAre("missing-texture"));
    EXPECT_EQ(level.problems().front().line, 28);

    std::filesystem::remove(folder.path() / "palette.lmp");
    EXPECT_THAT(codes(open(block).problems()), ElementsAre("missing-palette"));
}

TEST_F(QuakeMap, SpecialTexturesAndClassesHaveTheirUsualMeanings) {
    std::string brushes;
    double x = 0;
    for (const char* name : {"clip", "sky1", "*lava", "hint", "trigger"}) {
        x += 64;
        brushes += map_box({x, 0, 0}, {x + 32, 32, 32}, name + std::string(" 0 0 0 1 1"));
    }
    const Level level = open(brushes, map_entity({"classname", "trigger_once"}, block) +
                                          map_entity({"classname", "func_detail_illusionary"}, block) +
                                          map_entity({"classname", "func_door"},
                                                     block + map_box({0, 0, 0}, {64, 64, 64}, "origin 0 0 0 1 1")));
    const Scene& scene = level.scene();
    for (const char* id : {"worldspawn.0", "worldspawn.1"}) {
        EXPECT_THAT(component<ModelInstance>(level, id).model->parts, IsEmpty());
        EXPECT_EQ(component<ModelInstance>(level, id).model->solid->parts.size(), 1);
    }
    EXPECT_FALSE(component<Collider>(level, "worldspawn.2").solid);
    EXPECT_FALSE(scene.find("worldspawn.3"));
    EXPECT_FALSE(scene.in_world(scene.find("worldspawn.4")));
    EXPECT_TRUE(component<Collider>(level, "trigger_once").trigger);
    EXPECT_FALSE(scene.in_world(scene.find("trigger_once.0")));
    EXPECT_FALSE(component<Collider>(level, "func_detail_illusionary.0").solid);
    EXPECT_EQ(position_of(level, "func_door"), dvec3(1, 1, -1));
    EXPECT_EQ(position_of(level, "func_door.0"), position_of(level, "trigger_once"));
}

TEST_F(QuakeMap, LightsBecomeLightsAndOtherEntitiesKeepTheirKeys) {
    const Level level =
        open(block, map_entity({"classname", "light", "origin", "0 0 64", "_color", "255 0 0"}) +
                        map_entity({"classname", "light", "origin", "0 0 0", "light", "100", "target", "ogre"}) +
                        map_entity({"classname", "monster_ogre", "targetname", "ogre", "origin", "64 0 0", "message",
                                    "say \\\"h\xE9\\\" now"}));
    EXPECT_EQ(component<Light>(level, "light").color, vec3(1, 0, 0));
    EXPECT_GT(component<Light>(level, "light").intensity, component<Light>(level, "light-2").intensity);
    EXPECT_EQ(component<Light>(level, "light-2").type, LightType::spot);
    const Scene& scene = level.scene();
    EXPECT_THAT(scene.transform(scene.find("light-2")).rotation * dvec3(0, 0, -1), IsNear(dvec3(1, 0, 0), 1e-9));
    EXPECT_EQ(data_of(scene, scene.find("ogre"))["message"].text(), "say \"hi\" now");
}

TEST_F(QuakeMap, LayersAndGroupsNestAndOurOwnEntitiesMakeSpacesAndPortals) {
    const Level level =
        open("", map_entity({"classname", "func_group", "_tb_type", "_tb_layer", "_tb_name", "Cellar", "_tb_id", "1"}) +
                     map_entity({"classname", "func_group", "_tb_type", "_tb_group", "_tb_name", "Shelf", "_tb_id", "2",
                                 "_tb_layer", "1"},
                                block) +
                     map_entity({"classname", "func_group", "_tb_type", "_tb_layer", "_tb_name", "Notes", "_tb_id", "3",
                                 "_tb_layer_omit_from_export", "1"}) +
                     map_entity({"classname", "fold_space", "_tb_layer", "1", "space.fog.density", "0.5",
                                 "space.gravity", "0 -2 0"}) +
                     map_entity({"classname", "fold_portal", "targetname", "in", "origin", "0 0 0", "portal.link", "12",
                                 "portal.resize", "1"}) +
                     map_entity({"classname", "fold_portal", "targetname", "out", "origin", "0 0 0", "_tb_group", "2",
                                 "portal.link", "12", "portal.width", "wide"}));
    const Scene& scene = level.scene();
    EXPECT_EQ(scene.space_name(scene.space(scene.find("Shelf.0"))), "Cellar");
    EXPECT_EQ(scene.environment(scene.space(scene.find("out"))).fog.density, 0.5);
    EXPECT_FALSE(scene.visible(scene.find("Notes")));
    EXPECT_EQ(partner_of(level, "in"), "out");
    EXPECT_TRUE(component<Portal>(level, "in").resize);
    EXPECT_THAT(scene.transform(scene.find("in")).rotation * dvec3(0, 0, 1), IsNear(dvec3(1, 0, 0), 1e-9));
    EXPECT_THAT(codes(level.problems()), ElementsAre("wrong-type"));
}

TEST_F(QuakeMap, ABrokenBrushIsAWarningWithItsLineAndTheRestIsRead) {
    const std::string open_box = "{\n" + block.substr(block.find('\n', 2) + 1);
    const Level level = open(open_box + "{\n( 0 0 oops ) {fence\n}\n{\npatchDef2\n{\n( 1 )\n}\n}\n" + block);
    std::vector<int> lines;
    for (const Problem& problem : level.problems()) {
        EXPECT_EQ(problem.code, "bad-brush");
        EXPECT_EQ(problem.severity, Severity::warning);
        lines.push_back(problem.line);
    }
    EXPECT_THAT(lines, UnorderedElementsAre(4, 12, 15));
    EXPECT_EQ(level.scene().with<Brush>().size(), 1);
    EXPECT_EQ(check_file(folder.write("cut.map", "{\n\"classname\" \"worldspawn\"\n" + block)).at(0).code, "bad-map");
    EXPECT_EQ(check_file(folder.write("empty.map", "")).at(0).code, "bad-map");
}

TEST_F(QuakeMap, ConvertedToAnotherFolderItBuildsTheSame) {
    Level level = open(block + map_box({0, 0, 0}, {50, 70, 8}));
    EXPECT_EQ(level.save().error().code, "needs-a-path");
    const auto file = folder.write("out/a.level.json", "");
    ASSERT_TRUE(level.save({.path = file}));
    const Level again = Level::open(file).value();
    EXPECT_THAT(codes(again.check()), IsEmpty());
    EXPECT_EQ(component<Brush>(again, "worldspawn.1"), component<Brush>(level, "worldspawn.1"));
    EXPECT_EQ(image_of(again, "brick").rgba, image_of(level, "brick").rgba);
}

TEST_F(QuakeMap, AnInstanceFollowsTheMapAndItsArchiveOnDisk) {
    open(block);
    Level level = Level::from_text(level_text(R"({"id": "m", "level": "a.map"})"), folder.path()).value();
    open(block + map_box({0, 0, 0}, {8, 8, 8}));
    EXPECT_EQ(level.poll().reloaded.size(), 1);
    folder.write("walls.wad", wad_of("brick", 99) + " ");
    EXPECT_EQ(level.poll().reloaded.size(), 1);
    const Model& model = *component<ModelInstance>(level, "m/worldspawn.1").model;
    EXPECT_EQ(model.parts.at(0).material->texture(TextureSlot::base_color).image->rgba.at(4), 99);
    EXPECT_THAT(level.save_losses(), IsEmpty());
}

TEST_F(QuakeMap, DamagedMapsAndArchivesGiveProblemsAndNeverCrash) {
    const std::string good =
        map_entity({"classname", "worldspawn"},
                   block + map_box({0, 0, 0}, {64, 80, 8}, "brick [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1")) +
        map_entity({"classname", "light", "origin", "1 2 3", "light.range", "4"});
    int opened = 0;
    for (unsigned seed = 0; seed < 300; ++seed) {
        Random random(seed);
        std::string map = good;
        std::string wad = wad_of("brick", 7, seed % 2 == 0);
        for (int change = 0; change < 3; ++change) {
            map[random.below(map.size())] = std::string_view("{}()\"\n -.e9\xFF")[random.below(12)];
            wad[(wad.size() - 32 + random.below(84)) % wad.size()] = static_cast<char>(random.below(256));
        }
        folder.write("walls.wad", wad);
        const Result<Level> level = Level::open(folder.write("a.map", map));
        if (!level) {
            EXPECT_EQ(level.error().code, "bad-map");
            continue;
        }
        ++opened;
        EXPECT_EQ(Level::from_text(level->to_text(), folder.path())->scene().size(), level->scene().size());
    }
    EXPECT_GT(opened, 50);
}

TEST(TrenchBroom, TheDefinitionsHaveAKeyForEachFieldAndTheConfigurationNamesThem) {
    const std::string definitions = trenchbroom_definitions();
    for (const char* part : {"= fold_portal :", "= fold_space :", "portal.link(string)", "portal.shape(choices)",
                             "space.fog.density(string)", "agent.target(target_destination)"})
        EXPECT_THAT(definitions, HasSubstr(part));
    EXPECT_EQ(std::ranges::count(definitions, '"') % 2, 0);
    EXPECT_EQ(std::ranges::count(definitions, '['), std::ranges::count(definitions, ']'));
    EXPECT_EQ(Data::parse(trenchbroom_config()).value()["entities"]["definitions"][std::size_t{0}].text(),
              "Foldspace.fgd");
}

} // namespace
} // namespace fold::test
