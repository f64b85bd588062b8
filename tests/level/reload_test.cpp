#include "helpers.hpp"

#include <foldspace/level/fields.hpp>
#include <foldspace/scene/history.hpp>

namespace fold::test {
namespace {

/// Replaces a file as editors do, so that it differs from the old one however coarse the clock is.
std::filesystem::path resave(const ScratchFolder& folder, const std::string& name, const std::string& bytes) {
    must(write_file(folder.path() / name, bytes));
    return folder.path() / name;
}

TEST(HotReload, AShownLevelFollowsItsFileAndABrokenSaveKeepsTheLastGoodContent) {
    const ScratchFolder folder;
    folder.write("inner.level.json", level_text(R"({"id": "old"})"));
    folder.write("middle.level.json", level_text(R"({"id": "in", "level": "inner.level.json"})"));
    Level level = Level::open(folder.write("a.level.json", level_text(R"({"id": "a", "level": "middle.level.json"},
                                                                        {"id": "b", "level": "inner.level.json"})")))
                      .value();
    const Scene& scene = level.scene();
    ChangeFeed feed = scene.subscribe();
    feed.take();
    EXPECT_THAT(level.poll().reloaded, IsEmpty());
    EXPECT_TRUE(feed.take().empty());

    const std::map<std::string, std::string> broken{{"bad-json", "{\"foldspace\": 1, \"obj"},
                                                    {"wrong-type", level_text(R"({"id": "new", "position": 3})")},
                                                    {"level-cycle", level_text(R"({"level": "middle.level.json"})")}};
    for (const auto& [code, text] : broken) {
        resave(folder, "inner.level.json", text);
        EXPECT_THAT(codes(level.poll().failed), ElementsAre(code));
        EXPECT_THAT(level.poll().failed, IsEmpty());
        EXPECT_THAT(codes(level.problems()), ElementsAre(code));
        EXPECT_TRUE(scene.find("a/in/old") && scene.find("b/old"));
    }
    resave(folder, "inner.level.json", level_text(R"({"id": "new"})"));
    EXPECT_EQ(level.poll().reloaded.size(), 1);
    EXPECT_THAT(level.problems(), IsEmpty());
    EXPECT_TRUE(scene.find("a/in/new") && scene.find("b/new") && !scene.find("b/old"));
}

TEST(HotReload, AMissingLevelAndAMendedCycleAreTakenIn) {
    const ScratchFolder folder;
    folder.write("loop.level.json", level_text(R"({"level": "a.level.json"})"));
    Level level = Level::open(folder.write("a.level.json", level_text(R"({"id": "a", "level": "late.level.json"},
                                                                        {"id": "b", "level": "loop.level.json"})")))
                      .value();
    EXPECT_THAT(codes(level.problems()), UnorderedElementsAre("missing-file", "level-cycle"));
    for (const char* name : {"late.level.json", "loop.level.json"}) resave(folder, name, level_text(R"({"id": "x"})"));
    level.poll();
    EXPECT_THAT(level.problems(), IsEmpty());
    EXPECT_TRUE(level.scene().find("a/x") && level.scene().find("b/x"));
}

TEST(HotReload, ModelsTexturesAndGraphsFollowTheirFilesInsideInstancesToo) {
    const ScratchFolder folder;
    const std::string graph =
        R"({"nodes": [{"id": "t", "type": "texture", "path": "in-graph.tga"}], "outputs": {"base_color": "t"}})";
    const std::string materials = R"("materials": {"m": {"base_color_texture": "grey.tga", "graph": "g.json"}},)";
    write_gltf(folder, "model.gltf", R"({"mesh": 0})");
    folder.write("g.json", graph);
    for (const char* name : {"grey.tga", "in-graph.tga"}) folder.write(name, grey_pixel(10));
    folder.write("inner.level.json", level_text(R"({"id": "model", "model": "model.gltf"})", materials));
    Level level = Level::open(folder.write("a.level.json", level_text(R"({"id": "model", "model": "model.gltf"},
                                                                        {"id": "in", "level": "inner.level.json"})",
                                                                      materials)))
                      .value();
    ASSERT_THAT(codes(level.problems()), IsEmpty());
    const auto expect_shown = [&](int grey, int in_graph, std::size_t parts) {
        ASSERT_EQ(level.scene().material_names().size(), 2);
        for (const std::string& name : level.scene().material_names()) {
            EXPECT_EQ(level.scene().material(name)->texture(TextureSlot::base_color).image->rgba[0], grey);
            EXPECT_EQ(level.scene().material(name)->graph->textures.at(0).texture.image->rgba[0], in_graph);
        }
        for (const char* id : {"model", "in/model"})
            EXPECT_EQ(component<ModelInstance>(level, id).model->parts.size(), parts);
    };
    resave(folder, "grey.tga", grey_pixel(20));
    resave(folder, "in-graph.tga", grey_pixel(30));
    write_gltf(folder, "model.gltf", R"({"mesh": 0}, {"mesh": 0})", "0, 1");
    EXPECT_THAT(level.poll().failed, IsEmpty());
    expect_shown(20, 30, 2);

    for (const char* name : {"grey.tga", "model.gltf", "g.json"}) resave(folder, name, "half a file");
    EXPECT_GE(level.poll().failed.size(), 3);
    EXPECT_GE(level.problems().size(), 3);
    expect_shown(20, 30, 2);

    resave(folder, "grey.tga", grey_pixel(40));
    resave(folder, "g.json", graph);
    write_gltf(folder, "model.gltf", R"({"mesh": 0})");
    level.poll();
    EXPECT_THAT(level.problems(), IsEmpty());
    expect_shown(40, 30, 1);
    EXPECT_FALSE(History(level.scene()).undo());
}

TEST(HotReload, TheLevelsOwnFileIsReadAgainOnlyWhenAsked) {
    const ScratchFolder folder;
    folder.write("inner.level.json", level_text(R"({"id": "x"})"));
    Level level = Level::open(folder.write("a.level.json",
                                           level_text(R"({"id": "gone"}, {"id": "top", "parent": "gone", "camera": {}},
        {"id": "under", "parent": "top", "level": "inner.level.json"})",
                                                      R"("materials": {"old": {}},)")))
                      .value();
    Scene* scene = &level.scene();
    const ObjectId under = scene->find("under");
    const ObjectId member = scene->find("under/x");
    ASSERT_TRUE(level.save());
    EXPECT_FALSE(level.poll().own_file_changed);

    resave(folder, "a.level.json", "{");
    EXPECT_TRUE(level.poll().own_file_changed);
    EXPECT_FALSE(level.poll().own_file_changed);
    EXPECT_EQ(code_of(level.reload()), "bad-json");
    EXPECT_EQ(scene->size(), 4);

    const auto file = resave(folder, "a.level.json",
                             level_text(R"({"id": "under", "position": [1, 2, 3], "level": "inner.level.json"},
        {"id": "top", "parent": "under", "light": {}}, {"id": "new", "parent": "under"})",
                                        R"("materials": {"new": {}},)"));
    ASSERT_TRUE(level.reload());
    EXPECT_EQ(&level.scene(), scene);
    EXPECT_EQ(scene->find("under"), under);
    EXPECT_EQ(scene->find("under/x"), member);
    EXPECT_EQ(level.to_text(), Level::open(file)->to_text());
}

TEST(Reconcile, AChangedPathLoadsItsFileAndUndoBringsBackTheOld) {
    const ScratchFolder folder;
    write_gltf(folder, "one.gltf", R"({"mesh": 0})");
    write_gltf(folder, "two.gltf", R"({"mesh": 0}, {"mesh": 0})", "0, 1");
    Level level = Level::from_text(level_text(R"({"id": "a", "model": "one.gltf"})"), folder.path()).value();
    const auto parts_after = [&](const std::string& path) {
        Transaction transaction(level.scene(), "Pick");
        must(set_component_json(level.scene(), level.scene().find("a"), "model", "{\"path\": \"" + path + "\"}"));
        transaction.commit();
        level.reconcile();
        const auto& model = component<ModelInstance>(level, "a").model;
        return model ? model->parts.size() : 0;
    };
    EXPECT_EQ(parts_after("two.gltf"), 2);
    EXPECT_EQ(parts_after("none.gltf"), 0);
    EXPECT_THAT(codes(level.problems()), ElementsAre("missing-file"));
    EXPECT_EQ(parts_after(""), 0);
    while (History(level.scene()).undo()) level.reconcile();
    EXPECT_EQ(component<ModelInstance>(level, "a").model->parts.size(), 1);
    EXPECT_THAT(level.problems(), IsEmpty());
}

} // namespace
} // namespace fold::test
