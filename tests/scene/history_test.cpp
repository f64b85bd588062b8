#include "helpers.hpp"

#include "support/random.hpp"
#include <fmt/core.h>
#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>
#include <gmock/gmock.h>

namespace fold::test {
namespace {

struct Health {
    int points = 0;
};

std::vector<ObjectId> everything(const Scene& scene) {
    std::vector<ObjectId> all;
    for (const ObjectId root : scene.children()) {
        all.push_back(root);
        for (const ObjectId below : descendants(scene, root)) all.push_back(below);
    }
    return all;
}

/// All that can be seen of a scene, to the bit. Frames are told by their owners, since slots are not promised.
std::string picture_of(const Scene& scene) {
    std::string text =
        fmt::format("{} objects, reverb {}\n", scene.size(), scene.root_environment().reverb.value_or(-1));
    for (const std::string& name : scene.material_names())
        text += fmt::format("{}={} ", name, scene.material(name)->roughness);
    const auto topology = scene.topology();
    for (const ObjectId object : everything(scene)) {
        const OpeningIndex opening = topology->find(object);
        text += fmt::format(
            "\n{}:{} {} '{}' under {} {} {} frame {} space '{}' own {} health {} link {} to {}", object.row,
            object.generation, scene.id(object), scene.name(object), scene.parent(object).row, scene.visible(object),
            scene.in_world(object), scene.frame_owner(scene.frame(object)).row, scene.space_name(scene.space(object)),
            scene.own_frame(object).has_value(), scene.get<Health>(object) ? scene.get<Health>(object)->points : -1,
            scene.get<Portal>(object) ? scene.get<Portal>(object)->link : "-",
            opening == no_opening ? 0 : topology->exit_of(opening).portal.row + 1);
        const dmat4 pose = scene.pose(object).space_from_local;
        for (int at = 0; at < 16; ++at) text += fmt::format(" {}", pose[at / 4][at % 4]);
        if (opening != no_opening) {
            EXPECT_EQ((*topology)[opening].space_from_opening, rigid_pose(pose));
        }
    }
    return text;
}

/// One change of any kind. Many fail, as a cycle for one, and must then change nothing.
void edit_at_random(Scene& scene, Random& random) {
    const std::vector<ObjectId> all = everything(scene);
    const auto any = [&] { return all.empty() ? ObjectId{} : all[random.below(all.size())]; };
    const auto any_or_none = [&] { return random.below(4) == 0 ? ObjectId{} : any(); };
    const std::vector<ObjectId> some{any(), any()};
    const std::string word = std::to_string(random.below(5));
    switch (random.below(24)) {
    case 0: return (void)scene.destroy(any());
    case 1: return (void)scene.set_id(any(), word);
    case 2: return (void)scene.set_name(any(), word);
    case 3: return (void)scene.set_parent(any(), any_or_none(), random.below(3));
    case 4: return (void)scene.set_visible(any(), random.below(3) != 0);
    case 5: return (void)scene.set_transform(any(), {random.point(5), random.rotation(), {1, -2, 0.5}});
    case 6: return (void)scene.set(any(), Health{static_cast<int>(random.below(100))});
    case 7: return (void)scene.set(any(), Portal{word});
    case 8: return (void)scene.remove<Space>(any());
    case 9: return (void)scene.set_material(word, {.roughness = static_cast<float>(random.between(0, 1))});
    case 10: return scene.remove_material(word);
    case 11: return (void)scene.set_root_environment({.reverb = random.between(0, 2)});
    case 12: return (void)group(scene, some);
    case 13: return (void)ungroup(scene, any());
    case 14: return (void)duplicate(scene, some);
    case 15: return (void)reparent(scene, some, any_or_none(), random.below(3));
    case 16: return (void)make_space(scene, any());
    case 17: return (void)make_rigid_frame(scene, any());
    case 18: return (void)move_to_space(scene, some, scene.spaces().back());
    case 19: return (void)set_pose(scene, any(), to_matrix(random.pose(9)));
    case 20: return (void)delete_objects(scene, some);
    default: add_with(scene, "", Portal{word}, any_or_none(), random.pose(5));
    }
}

TEST(History, AnySequenceUndoneAndRedoneRestoresEachStateExactly) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        Scene scene;
        History history(scene);
        for (int object = 0; object < 6; ++object) add(scene, "", {}, random.pose(5));
        std::vector<std::string> states{picture_of(scene)};
        for (int step = 0; step < 40; ++step) {
            const std::uint64_t before = history.revision();
            Transaction transaction(scene, "Step");
            for (std::size_t edits = 1 + random.below(4); edits > 0; --edits) edit_at_random(scene, random);
            if (random.below(6) == 0) transaction.cancel();
            transaction.commit();
            if (history.revision() != before) states.push_back(picture_of(scene));
            if (random.below(6) == 0 && history.undo()) states.pop_back();
            ASSERT_EQ(picture_of(scene), states.back());
        }
        ASSERT_GT(states.size(), 10);
        for (std::size_t at = states.size() - 1; at-- > 0;) {
            ASSERT_TRUE(history.undo());
            ASSERT_EQ(picture_of(scene), states[at]);
        }
        EXPECT_FALSE(history.undo());
        for (std::size_t at = 1; at < states.size(); ++at) {
            ASSERT_TRUE(history.redo());
            ASSERT_EQ(picture_of(scene), states[at]);
        }
    }
}

TEST(History, AFeedListsEveryRowThatARandomEditAffects) {
    Random random(7);
    Scene scene;
    ChangeFeed feed = scene.subscribe();
    std::map<std::uint32_t, std::string> mirror;
    const auto row_text = [&](std::uint32_t row) {
        const ObjectId object = scene.at_row(row);
        return !object ? ""
                       : fmt::format("{} {} {} {} {} {} {}", scene.id(object), scene.parent(object).row,
                                     scene.frame(object), scene.space(object).slot, scene.in_world(object),
                                     scene.transform(object).position.x, scene.get<Portal>(object) != nullptr);
    };
    for (int step = 0; step < 600; ++step) {
        Transaction transaction(scene, "Step");
        edit_at_random(scene, random);
        transaction.commit();
        if (step % 5 == 0) History(scene).undo();
        for (const RowChange& change : feed.take().rows) mirror[change.row] = row_text(change.row);
        for (std::uint32_t row = 0; row < scene.row_count(); ++row) ASSERT_EQ(mirror[row], row_text(row)) << step;
    }
}

TEST(History, ARevisionTellsWhetherTheSceneIsAsItWasSaved) {
    Scene scene;
    History history(scene);
    const ObjectId object = add(scene, "a");
    ASSERT_TRUE(make_rigid_frame(scene, object));
    const std::uint64_t saved = history.revision();
    ASSERT_TRUE(rename(scene, object, "b"));
    EXPECT_NE(history.revision(), saved);
    EXPECT_EQ(history.undo_label(), "Rename");
    history.undo();
    EXPECT_EQ(history.revision(), saved);
    history.undo();
    ASSERT_TRUE(rename(scene, object, "c"));
    EXPECT_NE(history.revision(), saved);
    EXPECT_EQ(history.redo_label(), std::nullopt);
}

TEST(History, RowsComeFreeAsOldStepsAreDropped) {
    Scene scene;
    for (std::size_t step = 0; step < max_undo_steps + 500; ++step)
        ASSERT_TRUE(delete_objects(scene, std::array{add(scene, "")}));
    EXPECT_LE(scene.row_count(), max_undo_steps + 1);
}

TEST(History, RuntimePosesAndTimeAreNotUndone) {
    Scene scene;
    const ObjectId ball = add(scene, "ball");
    Transaction transaction(scene, "Play");
    scene.set_time(3);
    ASSERT_TRUE(scene.set_runtime_pose(ball, {}));
    transaction.commit();
    EXPECT_FALSE(History(scene).undo());
}

} // namespace
} // namespace fold::test
