#include "helpers.hpp"

#include "support/random.hpp"
#include <foldspace/level/fields.hpp>
#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>
#include <sys/resource.h>

#include <csignal>
#include <sstream>

namespace fold::test {
namespace {

std::vector<std::string> lines_of(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

Level random_level(Random& random) {
    Level level;
    Scene& scene = level.scene();
    std::vector<ObjectId> all{{}};
    for (int object = 0; object < 60; ++object) {
        const dquat rotation =
            object % 2 == 0 ? random.rotation() : rotation_from_degrees(glm::round(random.point(8)) * 45.0);
        all.push_back(add_with(scene, "", Light{.color = glm::abs(random.point(1)), .intensity = random.between(0, 9)},
                               all[random.below(all.size())], {random.point(1e7), rotation, random.point(3)}));
        (void)scene.set_parent(all.back(), all[random.below(all.size())], random.below(3));
    }
    return level;
}

TEST(Saving, ASecondSaveIsTheSameAndMovingOneObjectChangesOneLine) {
    for (unsigned seed = 0; seed < 30; ++seed) {
        Random random(seed);
        const Level built = random_level(random);
        const std::string first = built.to_text();
        Level level = Level::from_text(first).value();
        ASSERT_EQ(level.to_text(), first);
        for (const ObjectId object : built.scene().with<Light>()) {
            const std::string& id = built.scene().id(object);
            EXPECT_EQ(component<Light>(level, id), *built.scene().get<Light>(object));
            const Transform& read = level.scene().transform(level.scene().find(id));
            EXPECT_LT(difference(to_matrix(read), to_matrix(built.scene().transform(object))), 1e-12);
        }

        ASSERT_TRUE(level.scene().set_transform(level.scene().at_row(20), random.pose(5)));
        const std::vector<std::string> before = lines_of(first);
        const std::vector<std::string> after = lines_of(level.to_text());
        ASSERT_EQ(after.size(), before.size());
        int changed = 0;
        for (std::size_t line = 0; line < before.size(); ++line) changed += before[line] != after[line] ? 1 : 0;
        EXPECT_EQ(changed, 1);
    }
}

TEST(Saving, AFileKeepsItsOrderItsAnglesAndItsUnknownKeys) {
    const std::string text = R"({
  "$schema": "level.schema.json",
  "foldspace": 1,
  "author": {"name": "Åsa"},
  "environment": {"fog": {"density": 0.1, "height": 3}, "wind": [1, 0]},
  "materials": {
    "a.b": {"normal_texture": {"path": "n.png", "anisotropy": 8}, "glow": null}
  },
  "objects": [
    {"id": "child", "parent": "z", "rotation": [-8.75, 30, 0.5], "light": {"type": "point", "flicker": 0.5}, "tags": ["x"]},
    {"id": "z", "position": [0.1, 1e-07, 10000000.01], "rotation": [0, 180, 0], "data": {"big": 9007199254740993, "text": "\"\n"}}
  ]
}
)";
    EXPECT_EQ(Level::from_text(text)->to_text(), text);
}

TEST(Saving, ItWarnsBeforeItDropsCommentsOrWhatItCouldNotRead) {
    const ScratchFolder folder;
    for (const std::string& text : {level_text("/* the hall */"), level_text(R"({"position": "here"})")}) {
        const auto file = folder.write("a.level.json", text);
        Level level = Level::open(file).value();
        EXPECT_EQ(code_of(level.save()), "save-loses-content");
        EXPECT_EQ(content_of(file), text);
        EXPECT_TRUE(level.save({.accept_losses = true}));
        EXPECT_TRUE(level.save());
        EXPECT_THAT(level.problems(), IsEmpty());
    }
    EXPECT_THAT(level_of(R"({"id": "http://not/*a comment"})").save_losses(), IsEmpty());
    EXPECT_EQ(code_of(Level().save()), "needs-a-path");
}

TEST(Saving, InAnotherFolderEveryPathStillLeadsToItsFile) {
    const ScratchFolder folder;
    write_gltf(folder, "old/model.gltf", R"({"mesh": 0})");
    folder.write("old/grey.tga", grey_pixel(1));
    folder.write("old/inner.level.json", level_text(R"({"id": "x"})"));
    Level level =
        Level::open(
            folder.write(
                "old/a.level.json",
                level_text(
                    R"({"id": "a", "model": "model.gltf", "level": "inner.level.json", "sound": "grey.tga", "space": {"sky": "grey.tga"}})",
                    R"("materials": {"m": {"normal_texture": "grey.tga",
            "graph": {"nodes": [{"id": "t", "type": "texture", "path": "grey.tga"}], "outputs": {"base_color": "t"}}}},)")))
            .value();
    EXPECT_EQ(code_of(level.save({folder.path() / "old/inner.level.json"})), "level-cycle");
    const auto file = folder.write("new/deeper/b.level.json", "");
    ASSERT_TRUE(level.save({file}));
    const std::string saved = content_of(file);
    EXPECT_THAT(saved, HasSubstr("\"../../old/model.gltf\""));
    EXPECT_THAT(check_file(file), IsEmpty());
    ASSERT_TRUE(level.reload());
    EXPECT_THAT(level.problems(), IsEmpty());
    EXPECT_TRUE(level.scene().find("a/x"));
    ASSERT_TRUE(level.save());
    EXPECT_EQ(content_of(file), saved);
}

TEST(SavingDeathTest, AFullDiskOrAKillInTheMiddleLeavesTheOldFileWholeAndNoOther) {
    const ScratchFolder folder;
    const auto file = folder.write("a.level.json", level_text(""));
    Random random(1);
    Level level = random_level(random);
    // Past the limit on a file's size, a write fails if the signal is ignored, and otherwise the process dies.
    const auto save_with = [&](void (*handler)(int)) {
        const rlimit small{1000, 1000};
        const rlimit none{0, 0};
        setrlimit(RLIMIT_CORE, &none);
        setrlimit(RLIMIT_FSIZE, &small);
        std::signal(SIGXFSZ, handler);
        std::_Exit(code_of(level.save({file})) == "cannot-write" ? 3 : 0);
    };
    EXPECT_EXIT(save_with(SIG_IGN), testing::ExitedWithCode(3), "");
    EXPECT_EXIT(save_with(SIG_DFL), testing::KilledBySignal(SIGXFSZ), "");
    EXPECT_EQ(content_of(file), level_text(""));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Saving, WhateverTheTextWouldDropIsListed) {
    struct Unregistered {};
    const ScratchFolder folder;
    folder.write("room.level.json", level_text(R"({"id": "lamp", "light": {}, "data": 1, "colour": 2},
        {"id": "box", "parent": "lamp", "mesh": {"material": "m"}, "agent": {"target": "lamp"}, "portal": "door"})",
                                               R"("materials": {"m": {}},)"));
    const auto losses_after = [&](const std::function<void(Level&, Scene&)>& change) {
        Level level =
            Level::from_text(level_text(R"({"id": "own"}, {"id": "a", "level": "room.level.json"})"), folder.path())
                .value();
        change(level, level.scene());
        level.reconcile();
        return level.save_losses();
    };
    const auto expect_loss = [&](const char* words, const std::function<Result<>(Scene&)>& change) {
        EXPECT_THAT(losses_after([&](Level&, Scene& scene) { ASSERT_TRUE(change(scene)); }),
                    ElementsAre(HasSubstr(words)));
    };
    expect_loss("Unregistered", [](Scene& scene) { return scene.set(scene.find("own"), Unregistered{}); });
    expect_loss("\"intensity\"", [](Scene& scene) { return scene.set(scene.find("own"), Light{.intensity = -1}); });
    expect_loss("environment", [](Scene& scene) {
        return scene.set_root_environment({.sky = Sky{.image = std::make_shared<HdrImage>()}});
    });
    expect_loss("a/lamp", [](Scene& scene) {
        return scene.set_transform(scene.find("a/lamp"), {.position = {0, 1, 0}});
    });
    expect_loss("a/lamp", [](Scene& scene) { return scene.set(scene.find("a/lamp"), Light{.intensity = 2}); });
    expect_loss("a/lamp", [](Scene& scene) { return scene.remove<UserData>(scene.find("a/lamp")); });
    expect_loss("a/box", [](Scene& scene) { return scene.set(scene.find("a/box"), Unregistered{}); });
    expect_loss("a/box", [](Scene& scene) { return scene.destroy(scene.find("a/box")); });
    expect_loss("added",
                [](Scene& scene) { return scene.create({.parent = scene.find("a/box")}).map([](ObjectId) {}); });
    expect_loss("material", [](Scene& scene) {
        return scene.set_material(scene.get<Primitive>(scene.find("a/box"))->material, {.metallic = 1});
    });
    EXPECT_THAT(losses_after([](Level& level, Scene&) { level.define("room.level.json", Scene()); }),
                ElementsAre(HasSubstr("has no file")));

    // What a running world does, and what is done to an instance's owner, loses nothing.
    EXPECT_THAT(losses_after([](Level&, Scene& scene) {
                    ASSERT_TRUE(scene.set_runtime_pose(scene.find("a/box"), {}));
                    ASSERT_TRUE(rename(scene, scene.find("a"), "b"));
                }),
                IsEmpty());
}

TEST(Saving, DataThatAProgramSetsIsInTheFile) {
    Level level = level_of(R"({"id": "chest", "data": {"coins": 2, "note": "kept"}})");
    const ObjectId chest = level.scene().find("chest");
    Data data = data_of(level.scene(), chest);
    data.set("coins", data["coins"].integer().value_or(0) + 1);
    ASSERT_TRUE(set_data(level.scene(), chest, data));
    level.set_data(Data::list({"first", 2}));

    const Level saved = Level::from_text(level.to_text()).value();
    EXPECT_EQ(data_of(saved.scene(), saved.scene().find("chest")).to_json(), R"({"coins": 3, "note": "kept"})");
    EXPECT_EQ(saved.data()[0].text(), "first");
}

TEST(Clipboard, PastedObjectsStandWhereTheyStoodWithTheirMaterialsAndFreshLinks) {
    const ScratchFolder folder;
    folder.write("a/grey.tga", grey_pixel(1));
    Level from = Level::from_text(level_text(R"({"id": "shelf", "position": [0, 2, 0], "rotation": [0, 90, 0]},
        {"id": "box", "parent": "shelf", "position": [1, 0, 0], "mesh": {"material": "m"}},
        {"id": "in", "parent": "box", "portal": "l"}, {"id": "out", "parent": "box", "portal": "l"})",
                                             R"("materials": {"m": {"base_color_texture": "./grey.tga"}},)"),
                                  folder.path() / "a")
                     .value();
    const std::string copied = from.copy(std::array{from.scene().find("box")});
    ASSERT_TRUE(from.paste(copied));
    EXPECT_EQ(partner_of(from, "in-2"), "out-2");
    EXPECT_THAT(from.own_materials(), ElementsAre("m"));

    Level to = Level::from_text(level_text(R"({"id": "table", "position": [5, 0, 0]})", R"("materials": {"m": {}},)"),
                                folder.path())
                   .value();
    const std::string before = to.to_text();
    ASSERT_TRUE(to.paste(copied, to.scene().find("table")));
    EXPECT_LT(glm::distance(position_of(to, "box"), {0, 2, -1}), 1e-12);
    EXPECT_EQ(to.scene().material(component<Primitive>(to, "box").material)->texture(TextureSlot::base_color).path,
              "a/grey.tga");
    EXPECT_THAT(to.problems(), IsEmpty());
    EXPECT_EQ(code_of(to.paste("some words")), "bad-json");
    History(to.scene()).undo();
    EXPECT_EQ(to.to_text(), before);
}

} // namespace
} // namespace fold::test
