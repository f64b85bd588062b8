#include "helpers.hpp"

#include <fmt/core.h>
#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <thread>

namespace fold::test {
namespace {

class Instances : public testing::Test {
protected:
    Instances() {
        write("rooms/cabin",
              R"({"id": "door", "position": [1, 0, 0], "portal": "door"}, {"id": "cat", "agent": {"target": "door"}},
                                {"id": "chair", "mesh": {"material": "wood"}})",
              R"("materials": {"wood": {"roughness": 0.25}}, "environment": {"reverb": 2, "gravity": [0, -1, 0]},)");
        write("rooms/shed", R"({"id": "rake"})");
    }

    std::filesystem::path write(const std::string& name, const std::string& objects,
                                const std::string& keys = "") const {
        return folder.write(name + ".level.json", level_text(objects, keys));
    }
    Level open(const std::string& objects, const std::string& keys = "", const LevelOptions& options = {}) const {
        return Level::open(write("main", objects, keys), options).value();
    }

    ScratchFolder folder;
};

TEST_F(Instances, MembersHavePrefixedIdsLinksAndMaterials) {
    const Level level = open(R"(
        {"id": "one", "position": [0, 0, 5], "level": "rooms/cabin.level.json"},
        {"id": "two", "position": [0, 0, 5], "space": {"reverb": 3}, "level": {"path": "rooms\\cabin.level.json", "links": {"door": "out"}}},
        {"id": "a", "portal": "one/door"}, {"id": "b", "portal": "out"})",
                             R"("materials": {"wood": {"roughness": 1}},)");
    const Scene& scene = level.scene();
    EXPECT_THAT(level.problems(), IsEmpty());
    EXPECT_EQ(partner_of(level, "a"), "one/door");
    EXPECT_EQ(partner_of(level, "b"), "two/door");
    EXPECT_EQ(position_of(level, "one/door"), dvec3(1, 0, 5));
    EXPECT_EQ(position_of(level, "two/door"), dvec3(1, 0, 0));
    EXPECT_EQ(scene.frame_owner(scene.frame(scene.find("one/door"))), scene.find("one"));
    EXPECT_EQ(component<Agent>(level, "two/cat").target, "two/door");
    EXPECT_EQ(scene.material(component<Primitive>(level, "one/chair").material)->roughness, 0.25);
    EXPECT_EQ(scene.material_names().size(), 2);
    EXPECT_EQ(scene.environment(*scene.find_space("two")).reverb, 3);
    EXPECT_EQ(scene.environment(*scene.find_space("two")).gravity.y, -1);
    EXPECT_EQ(scene.environment({}).reverb, 0);
}

TEST_F(Instances, NestedLinksAreRenamedAtEachLevel) {
    write(
        "rooms/farm",
        R"({"id": "left", "level": "cabin.level.json"}, {"id": "right", "level": {"path": "cabin.level.json", "links": {"door": "yard"}}})");
    const Level level =
        open(R"({"id": "farm", "level": {"path": "rooms/farm.level.json", "links": {"left/door": "lane"}}},
                                {"id": "a", "portal": "lane"}, {"id": "b", "portal": "farm/yard"})");
    EXPECT_EQ(partner_of(level, "a"), "farm/left/door");
    EXPECT_EQ(partner_of(level, "b"), "farm/right/door");
    EXPECT_EQ(level.scene().instance_of(level.scene().find("farm/left/door")), level.scene().find("farm/left"));
}

TEST_F(Instances, RetargetingDisablingRenamingAndRemovingReconcileAndUndo) {
    Level level = open(R"({"id": "hut", "level": "rooms/cabin.level.json"}, {"id": "own", "parent": "hut"})");
    Scene& scene = level.scene();
    const ObjectId hut = scene.find("hut");
    const auto step = [&](const std::function<Result<>()>& change) {
        Transaction transaction(scene, "Change");
        ASSERT_TRUE(change());
        level.reconcile();
        transaction.commit();
    };
    step([&] { return scene.set(hut, LevelInstance{"rooms/shed.level.json"}); });
    EXPECT_TRUE(scene.find("hut/rake") && !scene.find("hut/door"));
    EXPECT_THAT(scene.material_names(), IsEmpty());
    step([&] { return rename(scene, hut, "barn"); });
    EXPECT_TRUE(scene.find("barn/rake") && !scene.find("hut/rake"));
    step([&] { return scene.set(hut, LevelInstance{"rooms/shed.level.json", false}); });
    EXPECT_EQ(scene.size(), 2);
    while (History(scene).undo()) level.reconcile();
    EXPECT_EQ(scene.size(), 5);

    ASSERT_TRUE(delete_objects(scene, std::array{hut}));
    History(scene).undo();
    level.reconcile();
    EXPECT_TRUE(scene.find("hut/door"));
    step([&] { return scene.remove<LevelInstance>(hut); });
    EXPECT_EQ(scene.size(), 2);
}

TEST_F(Instances, MembersAreNeverSavedGroupedOrRecorded) {
    Level level = open(R"({"id": "hut", "level": "rooms/cabin.level.json"}, {"id": "own"})");
    Scene& scene = level.scene();
    const ObjectId chair = scene.find("hut/chair");
    EXPECT_EQ(code_of(group(scene, std::array{chair})), "instance-member");
    EXPECT_EQ(code_of(delete_objects(scene, std::array{chair})), "instance-member");
    EXPECT_EQ(code_of(scene.set_parent(chair, {})), "instance-member");
    EXPECT_EQ(code_of(scene.set_parent(scene.find("own"), chair)), "instance-member");
    Transaction transaction(scene, "Nudge");
    ASSERT_TRUE(scene.set_transform(chair, {.position = {1, 1, 1}}));
    transaction.commit();
    EXPECT_FALSE(History(scene).undo());
    EXPECT_THAT(level.to_text(), Not(testing::ContainsRegex("chair|wood")));

    ASSERT_TRUE(duplicate(scene, std::array{scene.find("hut")}));
    level.reconcile();
    EXPECT_EQ(position_of(level, "hut-2/chair"), dvec3(0));
    EXPECT_EQ(position_of(level, "hut/chair"), dvec3(1));
}

TEST_F(Instances, ALevelBuiltInMemoryIsShownWithItsOwnComponents) {
    struct Treasure {
        int coins = 0;
    };
    const auto vault = [](int coins) {
        Scene content;
        add_with(content, "chest", Treasure{coins});
        return content;
    };
    Level level = open(R"({"id": "a", "level": "vault"})");
    EXPECT_THAT(codes(level.problems()), ElementsAre("missing-file"));
    for (const int coins : {3, 7}) {
        level.define("vault", vault(coins));
        EXPECT_THAT(level.problems(), IsEmpty());
        EXPECT_EQ(component<Treasure>(level, "a/chest").coins, coins);
    }
}

TEST_F(Instances, ACycleIsRefusedHoweverItsPathIsSpelt) {
    std::filesystem::create_directory_symlink(folder.path(), folder.path() / "rooms/up");
    std::filesystem::create_symlink("../main.level.json", folder.path() / "rooms/alias.level.json");
    for (const char* back :
         {"../main.level.json", "up/rooms/up/main.level.json", "alias.level.json", "./loop.level.json"}) {
        write("rooms/loop", fmt::format(R"({{"id": "back", "level": "{}"}})", back));
        const Level level =
            open(R"({"id": "in", "level": "rooms/loop.level.json"}, {"id": "shed", "level": "rooms/shed.level.json"})");
        EXPECT_THAT(codes(level.problems()), ElementsAre("level-cycle")) << back;
        EXPECT_EQ(level.scene().size(), 3);
    }
}

TEST_F(Instances, FilesThatMultiplyOrNestPastTheLimitsAreRefusedBeforeAnythingIsMade) {
    const auto tower = [&](int floors, int copies) {
        write("0", "{}");
        for (int floor = 1; floor <= floors; ++floor) {
            std::string objects;
            for (int copy = 0; copy < copies; ++copy)
                objects += fmt::format(R"({{"level": "{}.level.json"}},)", floor - 1);
            write(std::to_string(floor), objects);
        }
        return Level::open(folder.path() / fmt::format("{}.level.json", floors)).value();
    };
    EXPECT_EQ(tower(3, 10).scene().size(), 2110);
    const Level bomb = tower(30, 10);
    EXPECT_THAT(codes(bomb.problems()), ElementsAre("too-many-objects"));
    EXPECT_EQ(bomb.scene().row_count(), 10);
    EXPECT_THAT(tower(64, 1).problems(), IsEmpty());
    EXPECT_THAT(codes(tower(65, 1).problems()), ElementsAre("too-deep"));
}

TEST_F(Instances, AProblemInsideIsReportedOnceWithItsOwnFile) {
    const auto file = write("rooms/shed", "\n{\"id\": \"rake\", \"scale\": 0}");
    const auto problems = open(R"({"level": "rooms/shed.level.json"}, {"level": "rooms/shed.level.json"})").problems();
    ASSERT_EQ(problems.size(), 1);
    EXPECT_TRUE(std::filesystem::equivalent(problems[0].file, file));
    EXPECT_EQ(problems[0].line, 2);
}

class Streaming : public Instances {
protected:
    /// A row of six rooms, each a streamed instance, which starts at a door in the root space.
    Level open_row(bool streaming) const {
        write("room",
              R"({"id": "west", "portal": "west"}, {"id": "east", "portal": "east"}, {"id": "attic", "space": {}})");
        std::string objects = R"({"id": "gate", "portal": "0"},)";
        for (int room = 0; room < 6; ++room)
            objects +=
                fmt::format(R"({{"id": "r{0}", "space": {{}}, "level": {{"path": "room.level.json", "stream_within": 2,
                                       "links": {{"west": "{0}", "east": "{1}"}}}}}},)",
                            room, room + 1);
        return open(objects, "", {.streaming = streaming});
    }

    static std::string loaded(const Level& level) {
        std::string rooms;
        for (int room = 0; room < 6; ++room)
            if (level.scene().find(fmt::format("r{}/west", room))) rooms += std::to_string(room);
        return rooms;
    }
};

TEST_F(Streaming, InstancesLoadWithinTheirOpeningsAndUnloadAfter) {
    EXPECT_EQ(loaded(open_row(false)), "012345");
    Level level = open_row(true);
    EXPECT_EQ(loaded(level), "");
    EXPECT_THAT(level.problems(), IsEmpty());
    EXPECT_TRUE(level.stream({}));
    while (level.stream({})) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    EXPECT_EQ(loaded(level), "01");
    EXPECT_EQ(partner_of(level, "gate"), "r0/west");

    level.stream(*level.scene().find_space("r3"), true);
    EXPECT_EQ(loaded(level), "012345");
    level.stream(*level.scene().find_space("r5"), true);
    EXPECT_EQ(loaded(level), "2345");
    level.stream(*level.scene().find_space("r2/attic"), true);
    EXPECT_EQ(loaded(level), "2");
    EXPECT_FALSE(History(level.scene()).undo());
}

TEST_F(Streaming, AnInstanceIsReachedByItsPrefixedLinkAndNeverLateInTheCamerasOwnSpace) {
    Level level = open(R"({"id": "a", "portal": "near/door"},
        {"id": "near", "space": {}, "level": {"path": "rooms/cabin.level.json", "stream_within": 1}},
        {"id": "far", "space": {}, "level": {"path": "rooms/shed.level.json", "stream_within": 1}})",
                       "", {.streaming = true});
    level.stream({}, true);
    EXPECT_EQ(partner_of(level, "a"), "near/door");
    EXPECT_FALSE(level.scene().find("far/rake"));
    EXPECT_FALSE(level.stream(*level.scene().find_space("far")));
    EXPECT_TRUE(level.scene().find("far/rake"));
    EXPECT_THAT(level.scene().material_names(), IsEmpty());
}

} // namespace
} // namespace fold::test
