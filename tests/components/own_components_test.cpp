#include "turret.hpp"

#include "cli/commands.hpp"
#include "level/helpers.hpp"

#include <foldspace/level/fields.hpp>
#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>

namespace fold::test {
namespace {

using game::Turret;

constexpr const char* written_turret =
    R"("Turret": {"target": "flag", "paint": "rust", "barrel": "barrel.gltf", "orders": "orders.txt", )"
    R"("temper": "jumpy", "ammunition": {"rounds": 3, "casing": "brass"}})";

/// A fort in a folder of its own, with a turret that names two files, two materials and an object.
class OwnComponent : public Commands {
protected:
    OwnComponent() {
        write_gltf(folder, "fort/barrel.gltf", R"({"mesh": 0})");
        folder.write("fort/orders.txt", "Hold.");
        folder.write("fort/fort.level.json",
                     level_text(std::string(R"({"id": "flag"}, {"id": "gun", )") + written_turret + "}",
                                R"("materials": {"rust": {"roughness": 1}, "brass": {"metallic": 1}},)"));
    }

    Level fort() const { return Level::open(fort_file).value(); }

    const std::filesystem::path fort_file = folder.path() / "fort/fort.level.json";
};

TEST_F(OwnComponent, IsReadWithItsFileLoaded) {
    ASSERT_TRUE(game::turret_registered);
    const Level level = fort();
    EXPECT_THAT(codes(level.check()), IsEmpty());
    const auto& turret = component<Turret>(level, "gun");
    EXPECT_EQ(turret.target, "flag");
    EXPECT_EQ(turret.temper, Turret::Temper::jumpy);
    EXPECT_EQ(turret.reach, dvec3(4, 2, 4));
    EXPECT_EQ(turret.ammunition.value().rounds, 3);
    ASSERT_NE(turret.barrel, nullptr);
    EXPECT_EQ(turret.barrel->parts.size(), 1U);
}

TEST_F(OwnComponent, IsSavedWithPathsThatLeadFromTheNewFolder) {
    Level level = fort();
    EXPECT_THAT(level.save_losses(), IsEmpty());
    EXPECT_THAT(level.to_text(), HasSubstr(written_turret));
    ASSERT_TRUE(level.save({.path = folder.path() / "moved.level.json"}));
    const Level moved = Level::open(folder.path() / "moved.level.json").value();
    EXPECT_EQ(component<Turret>(moved, "gun").orders, "fort/orders.txt");
    EXPECT_THAT(codes(moved.check()), IsEmpty());
}

TEST_F(OwnComponent, HasItsValuesFilesAndNamesChecked) {
    const auto problems_of = [](const std::string& turret) {
        return codes(level_of(R"({"id": "gun", "Turret": )" + turret + "}").check());
    };
    EXPECT_THAT(problems_of("{}"), IsEmpty());
    EXPECT_THAT(problems_of(R"({"target": "nobody"})"), ElementsAre("unknown-target"));
    EXPECT_THAT(problems_of(R"({"ammunition": {"casing": "gold"}})"), ElementsAre("unknown-material"));
    EXPECT_THAT(problems_of(R"({"barrel": "absent.glb", "orders": "absent.txt"})"),
                ElementsAre("missing-file", "missing-file"));
    EXPECT_THAT(problems_of(R"({"temper": "sly", "ammunition": {"rounds": 501}})"),
                ElementsAre("bad-value", "bad-value"));
    EXPECT_THAT(problems_of(R"({"tagret": "gun"})"), ElementsAre("unknown-key"));

    Scene scene;
    EXPECT_EQ(code_of(scene.set(scene.create({}).value(), Turret{.reach = {1, infinity, 1}})), "bad-value");
}

TEST_F(OwnComponent, InAnInstanceNamesThatInstancesOwnThings) {
    const Level level =
        Level::from_text(level_text(R"({"id": "west", "level": "fort/fort.level.json"}, {"id": "flag"})",
                                    R"("materials": {"brass": {}},)"),
                         folder.path())
            .value();
    const auto& turret = component<Turret>(level, "west/gun");
    EXPECT_EQ(turret.target, "west/flag");
    EXPECT_EQ(level.scene().material(turret.ammunition.value().casing)->metallic, 1);
    EXPECT_NE(turret.barrel, nullptr);
    EXPECT_THAT(level.save_losses(), IsEmpty());
}

TEST_F(OwnComponent, FollowsRenamingDuplicatingAndUndo) {
    Level level = fort();
    Scene& scene = level.scene();
    ASSERT_TRUE(duplicate(scene, std::array{scene.find("flag"), scene.find("gun")}));
    EXPECT_EQ(component<Turret>(level, "gun-2").target, "flag-2");
    ASSERT_TRUE(rename(scene, scene.find("flag"), "banner"));
    EXPECT_EQ(component<Turret>(level, "gun").target, "banner");
    ASSERT_TRUE(History(scene).undo());
    EXPECT_EQ(component<Turret>(level, "gun").target, "flag");
}

TEST_F(OwnComponent, IsPastedWithItsMaterialsAndFiles) {
    const Level from = fort();
    Level to = Level::from_text(level_text("", R"("materials": {"rust": {"roughness": 0}},)"), folder.path()).value();
    ASSERT_TRUE(to.paste(from.copy(from.scene().children())));
    const auto& turret = component<Turret>(to, "gun");
    EXPECT_EQ(to.scene().material(turret.paint)->roughness, 1);
    EXPECT_EQ(turret.barrel_path, "fort/barrel.gltf");
    EXPECT_THAT(codes(to.check()), IsEmpty());
}

TEST_F(OwnComponent, TakesInAFileThatChanges) {
    Level level = fort();
    write_gltf(folder, "fort/barrel.gltf", R"({"mesh": 0}, {"mesh": 0})", "0, 1");
    EXPECT_THAT(level.poll().reloaded, Not(IsEmpty()));
    EXPECT_EQ(component<Turret>(level, "gun").barrel->parts.size(), 2U);
}

TEST_F(OwnComponent, IsInTheSchemaAndCanBeEditedAsAnInspectorDoes) {
    const Json schema = Json::parse(level_schema())["definitions"]["object"]["properties"].at("Turret");
    EXPECT_EQ(schema["properties"]["temper"]["enum"], Json({"calm", "jumpy"}));
    const auto kind = std::ranges::find(component_kinds(), "Turret", &ComponentInfo::key);
    ASSERT_NE(kind, component_kinds().end());
    EXPECT_EQ(kind->fields.at(2).type, FieldType::file);
    EXPECT_EQ(kind->fields.back().fields.at(0).default_json, "12");

    Level level = fort();
    ASSERT_TRUE(set_component_json(level.scene(), level.scene().find("gun"), "Turret",
                                   R"({"barrel": "", "ammunition": null})"));
    EXPECT_EQ(component<Turret>(level, "gun").barrel, nullptr);
    EXPECT_FALSE(component<Turret>(level, "gun").ammunition);
}

TEST_F(OwnComponent, IsShownByInspectOnceItsLibraryIsNamed) {
    const auto shown = [](const Json& inspected) { return inspected["objects"]["gun"]["components"]; };
    EXPECT_FALSE(shown(answer({"inspect", fort_file})).contains("Turret"));
    EXPECT_EQ(shown(answer({"--components", TURRET_LIBRARY, "inspect", fort_file}))["Turret"]["target"], "flag");

    const Ran overwriting =
        run({"--components", TURRET_LIBRARY, "simulate", fort_file, "--seconds", "0", "--save", "fort/orders.txt"});
    EXPECT_EQ(overwriting.status, 1);
    EXPECT_THAT(run({"--components", "absent.so", "check", fort_file}).err, HasSubstr("absent.so"));
}

struct Impostor {
    static void declare(auto& it) { it.component("light", "Takes a built-in key."); }
};

struct Wordless {
    Turret::Temper temper{};

    static void declare(auto& it) {
        it.component("Wordless", "Gives its enum no words.");
        it.field("temper", it->temper, "How soon.");
    }
};

struct Astray {
    static inline double elsewhere = 0;

    static void declare(auto& it) {
        it.component("Astray", "Declares what is not its member.");
        it.field("elsewhere", elsewhere, "Metres.");
    }
};

TEST(Registering, RefusesWhatCouldNotBeSavedAndMayBeRepeated) {
    const std::size_t kinds = component_kinds().size();
    EXPECT_EQ(code_of(register_component<Impostor>()), "duplicate-component");
    EXPECT_EQ(code_of(register_component<Wordless>()), "bad-declaration");
    EXPECT_EQ(code_of(register_component<Astray>()), "bad-declaration");
    EXPECT_TRUE(register_component<Turret>());
    EXPECT_EQ(component_kinds().size(), kinds);
}

} // namespace
} // namespace fold::test
