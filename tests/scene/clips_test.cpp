#include "support/doorway.hpp"
#include "support/limb.hpp"
#include "support/must.hpp"
#include "support/random.hpp"

#include <foldspace/scene/animation.hpp>

namespace fold::test {
namespace {

class Clips : public testing::Test {
protected:
    Clips() {
        must(scene.set(arm, ModelInstance{.model = limb()}));
        must(scene.set(arm, Animator{.blends = {{.name = "both", .clips = {{"bend", 0}, {"wave", 2}}}}}));
    }

    void wait(double seconds) { scene.set_time(scene.time() + seconds); }
    dvec3 at(const char* node) const { return bone_pose(scene, arm, node).value().place().position; }
    double offset() const { return clip_state(scene, arm).value().offset; }

    Scene scene;
    ObjectId arm = scene.create({.id = "arm"}).value();
};

TEST_F(Clips, StartWhenTheyArePlayedAndFinishOnce) {
    wait(10);
    must(play_clip(scene, arm, "slide", {.speed = 0.5, .loop = false}));
    int ends = 0;
    for (int step = 1; step <= 50; ++step) {
        const double before = scene.time();
        scene.set_time(10 + step / 8.0);
        EXPECT_NEAR(at("hand").x, std::min(step / 16.0, 2.0), 1e-6);
        const std::size_t count = clips_finished(scene, arm, before).size();
        EXPECT_EQ(count, step == 32 ? 1 : 0) << step;
        ends += static_cast<int>(count);
    }
    EXPECT_EQ(ends, 1);
    must(play_clip(scene, arm, "slide", {.speed = -1, .loop = false}));
    wait(0.5);
    EXPECT_NEAR(at("hand").x, 1.5, 1e-6);
}

TEST_F(Clips, GoOnFromWhereTheyWereAfterAPauseASeekOrAnEdit) {
    must(play_clip(scene, arm, "slide"));
    wait(10.5);
    must(pause_clip(scene, arm, true));
    wait(3.3);
    EXPECT_NEAR(at("hand").x, 0.5, 1e-6);
    must(pause_clip(scene, arm, false));
    must(set_clip_speed(scene, arm, 2));
    wait(0.25);
    EXPECT_NEAR(at("hand").x, 1, 1e-6);
    must(seek_clip(scene, arm, 0.2, 0));
    must(keep_playing(scene, arm, [&] {
        ModelInstance instance = *scene.get<ModelInstance>(arm);
        instance.speed = 1;
        instance.loop = false;
        return scene.set(arm, instance);
    }));
    wait(1);
    EXPECT_NEAR(at("hand").x, 1.2, 1e-6);
    wait(5);
    EXPECT_TRUE(clip_state(scene, arm)->finished);
}

TEST_F(Clips, NeverJumpWhateverIsAskedOfThem) {
    Random random(1);
    const std::array<std::string, 4> clips{"", "bend", "wave", "both"};
    const std::array<std::string, 3> parts{"", "elbow", "shoulder"};
    double travelled = 0;
    for (int round = 0; round < 400; ++round) {
        const dvec3 before = at("hand");
        const std::string& part = parts.at(random.below(3));
        const double fade = random.between(0.1, 0.3);
        switch (random.below(6)) {
        case 0: must(pause_clip(scene, arm, random.below(2) == 0, part)); break;
        case 1: must(set_clip_speed(scene, arm, random.between(-2, 2), part)); break;
        case 2: must(seek_clip(scene, arm, random.between(0, 1), fade, part)); break;
        case 3: must(set_blend(scene, arm, "both", random.between(-1, 3))); break;
        default:
            must(play_clip(scene, arm, clips.at(random.below(4)),
                           {fade, random.between(-2, 2), random.below(2) == 0, part, part.empty() ? 1 : 0.7}));
        }
        ASSERT_THAT(at("hand"), IsNear(before, 1e-6)) << round;
        for (std::size_t steps = 20 + random.below(60); steps > 0; --steps) {
            const dvec3 last = at("hand");
            wait(0.001);
            travelled += glm::distance(last, at("hand"));
            ASSERT_THAT(at("hand"), IsNear(last, 0.025)) << round;
        }
    }
    EXPECT_GT(travelled, 10);
}

TEST_F(Clips, OfABlendKeepInStepAtTheirMixedRate) {
    must(play_clip(scene, arm, "both"));
    wait(0.1);
    must(set_blend(scene, arm, "both", 4));
    wait(0.3);
    // One cycle a second, then an eighth of a second on the way to two, then two.
    EXPECT_NEAR(offset(), 0.1 + 1.5 / 8 + 2 * (0.3 - 0.125), 1e-9);
    const dvec3 blended = at("hand");
    const double seconds = offset() * 0.5;
    must(play_clip(scene, arm, "wave"));
    wait(seconds);
    EXPECT_THAT(at("hand"), IsNear(blended, 1e-6));
}

TEST_F(Clips, OnAPartLeaveTheRestAlone) {
    must(play_clip(scene, arm, "slide"));
    must(play_clip(scene, arm, "wave", {.part = "elbow", .weight = 0.5}));
    wait(0.5);
    EXPECT_THAT(at("elbow"), IsNear(dvec3(0.5, 0, 0), 1e-6));
    const double angle = glm::radians(10.0);
    EXPECT_THAT(at("hand"), IsNear(dvec3(0.5 - std::sin(angle), 0, -std::cos(angle)), 1e-6));
    must(play_clip(scene, arm, "", {.part = "elbow"}));
    EXPECT_THAT(at("hand"), IsNear(dvec3(0.5, 0, -1), 1e-6));
    EXPECT_TRUE(scene.get<Animator>(arm)->layers.empty());
}

TEST_F(Clips, CarryWhatIsAttachedToABone) {
    const ObjectId lamp = scene.create({.parent = arm, .transform = {{0, 0, -0.5}}}).value();
    must(scene.set(lamp, Bone{"hand"}));
    must(play_clip(scene, arm, "bend"));
    const std::uint64_t version = scene.pose_version(lamp);
    wait(0.5);
    EXPECT_NE(scene.pose_version(lamp), version);
    EXPECT_THAT(scene.pose(lamp).place().position, IsNear(dvec3(0, 1.5 * std::sin(glm::radians(60.0)), -0.75), 1e-6));
    ChangeFeed feed = scene.subscribe();
    feed.take();
    must(play_clip(scene, arm, ""));
    EXPECT_THAT(feed.take().rows, testing::Contains(testing::Field(&RowChange::row, lamp.row)));
}

TEST_F(Clips, RefuseWhatTheModelLacksAndChangeNothing) {
    const Animator before = *scene.get<Animator>(arm);
    EXPECT_EQ(play_clip(scene, arm, "fly").error().code, "unknown-animation");
    EXPECT_EQ(play_clip(scene, arm, "bend", {.part = "wing"}).error().code, "unknown-node");
    EXPECT_EQ(play_clip(scene, arm, "bend", {.fade = -1}).error().code, "bad-value");
    EXPECT_EQ(play_clip(scene, arm, "bend", {.speed = std::nan("")}).error().code, "bad-value");
    EXPECT_EQ(seek_clip(scene, arm, infinity).error().code, "bad-value");
    EXPECT_EQ(set_blend(scene, arm, "bend", 1).error().code, "unknown-animation");
    EXPECT_EQ(play_clip(scene, scene.create({}).value(), "bend").error().code, "no-model");
    EXPECT_EQ(*scene.get<Animator>(arm), before);
}

} // namespace
} // namespace fold::test
