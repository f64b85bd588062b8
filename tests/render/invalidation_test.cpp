#include "stage.hpp"
#include "support/random.hpp"

#include <gtest/gtest.h>

#include <functional>

namespace fold::test {
namespace {

/// A yard under a sun and lamps, with a door to a second space and a pair of doors within the first.
struct Courtyard : Stage {
    ObjectId cellar = space();
    ObjectId raft = with(folder({}), RigidFrame{});
    std::vector<ObjectId> doors;
    std::vector<ObjectId> lamps;
    Eye eye = eye_at(at(0, 6, 7, {-40, 0, 0}));

    Courtyard() {
        for (const ObjectId parent : {ObjectId{}, cellar}) {
            box(parent, at(0, -0.5, 0), {40, 1, 40});
            lamps.push_back(light(parent, at(-3, 3, 1), {.intensity = 8, .range = 6}));
        }
        light({}, at(0, 0, 0, {-55, 20, 0}), {.type = LightType::directional, .intensity = 2});
        const auto door = [&](ObjectId parent, const Transform& pose, const char* link) {
            doors.push_back(portal(parent, pose, {.link = link, .width = 3, .height = 3}));
        };
        door({}, at(-3, 1.5, -2), "cellar");
        door(cellar, at(-2, 1.5, -3, {0, 30, 0}), "cellar");
        door({}, at(2, 1.5, -2), "loop");
        door({}, at(5, 1.5, 1, {0, -90, 0}), "loop");
    }
};

/// Makes random edits of every kind to a yard. Two with one seed make the same.
class Vandal {
public:
    Vandal(Courtyard& yard, unsigned seed) : yard_(yard), scene_(yard.scene), random_(seed) {
        for (int index = 0; index < 12; ++index) spawn();
    }

    void edit(int kind) {
        const ObjectId thing = any(things_);
        switch (kind % 14) {
        case 0: return spawn();
        case 1: std::erase(things_, thing); return must(scene_.destroy(thing));
        case 2: return must(scene_.set_transform(thing, somewhere()));
        case 3: return must(scene_.set_visible(thing, !scene_.visible(thing)));
        case 4:
            return must(scene_.set(thing, Primitive{.shape = Shape::sphere, .size = dvec3(random_.between(0.5, 2))}));
        case 5: return must(scene_.set_parent(thing, any_parent()));
        case 6: return must(scene_.set_transform(yard_.raft, {.position = random_.point(2) * dvec3(1, 0.2, 1)}));
        case 7: return repaint();
        case 8:
            return must(scene_.set(any(yard_.lamps),
                                   Light{.intensity = random_.between(4, 12), .range = random_.between(4, 9)}));
        case 9: return nudge(any(yard_.lamps));
        case 10: return nudge(any(yard_.doors));
        case 11: return straddle(thing);
        case 12: return cross();
        default: {
            const ObjectId door = any(yard_.doors);
            return must(scene_.set_visible(door, random_.between(0, 1) < 0.7));
        }
        }
    }

private:
    ObjectId any(const std::vector<ObjectId>& among) { return among[random_.below(among.size())]; }
    ObjectId any_parent() { return any({{}, {}, yard_.raft, yard_.cellar}); }
    Transform somewhere() { return {.position = dvec3(0, 1.5, 0) + random_.point(1) * dvec3(5, 1, 3)}; }

    void spawn() {
        const ObjectId parent = any_parent();
        things_.push_back(yard_.box(parent, somewhere(), dvec3(0.8), things_.size() % 2 == 0 ? "grey" : "painted"));
    }

    void nudge(ObjectId object) {
        Transform transform = scene_.transform(object);
        transform.position += random_.point(0.4);
        must(scene_.set_transform(object, transform));
    }

    void repaint() {
        constexpr std::array modes{AlphaMode::mask, AlphaMode::opaque, AlphaMode::blend, AlphaMode::opaque};
        scene_.set_material("painted",
                            {.base_color = {1, 1, 1, 0.2F}, .alpha_mode = modes[repaints_++ % modes.size()]});
    }

    /// Puts it half-way through a door, and takes the last such thing out again.
    void straddle(ObjectId thing) {
        if (scene_.contains(straddler_)) must(scene_.set_runtime_pose(straddler_, {.pose = scene_.pose(straddler_)}));
        const ObjectId door = any(yard_.doors);
        must(scene_.set_runtime_pose(thing, {.pose = scene_.pose(door), .straddles = door}));
        straddler_ = thing;
    }

    /// Takes the raft to another place in its own space, as if through a door.
    void cross() {
        const dmat4 transition = to_matrix({.position = {crossings_ % 2 == 0 ? 4 : -4, 0, 0}});
        const Pose pose{transition * scene_.pose(yard_.raft).space_from_local};
        must(scene_.set_runtime_pose(yard_.raft,
                                     {.pose = pose, .crossings = ++crossings_, .last_transition = transition}));
    }

    Courtyard& yard_;
    Scene& scene_;
    Random random_;
    std::vector<ObjectId> things_;
    ObjectId straddler_;
    std::size_t repaints_ = 0;
    std::uint32_t crossings_ = 0;
};

TEST(Invalidation, CachedAndUncachedShadowsAndBeamsAgreeAfterRandomEdits) {
    constexpr int edits = 56;
    constexpr RenderSettings cached{.width = 96, .height = 64, .plain = true};
    std::vector<Layers> pictures;
    std::uint64_t drawn[2] = {};
    for (const bool caching : {true, false}) {
        Courtyard yard;
        Vandal vandal(yard, 7);
        RenderSettings settings = cached;
        settings.optimisations.shadow_cache = caching;
        draw(yard.scene, yard.eye, settings);
        for (int edit = 0; edit < edits; ++edit) {
            vandal.edit(edit);
            // Another light depth throws every beam away.
            if (!caching) draw(yard.scene, yard.eye, {.width = 1, .height = 1, .light_depth = 0, .plain = true});
            Layers picture = draw(yard.scene, yard.eye, settings);
            drawn[caching ? 0 : 1] += must(renderer().stats()).shadow_pages_drawn;
            if (caching)
                pictures.push_back(std::move(picture));
            else
                EXPECT_EQ(compare(pictures[edit], picture).radiance, 0) << "edit " << edit;
        }
    }
    EXPECT_LT(drawn[0] * 2, drawn[1]);
}

TEST(Invalidation, BeamsWrittenOverTheOldOnesLightAsNewOnesDo) {
    constexpr int frames = 16;
    constexpr RenderSettings settings{.width = 96, .height = 64, .plain = true};
    std::vector<Layers> pictures;
    for (const bool keeps_beams : {true, false}) {
        Courtyard yard;
        // Enough lamps for several groups, whose bounds must follow the one that wanders off.
        for (int index = 0; index < 70; ++index)
            yard.light({}, at(index * 0.01 - 30, 1, 0), {.range = 1, .shadows = false});
        const ObjectId wanderer = yard.light({}, at(-31, 1, 0), {.intensity = 5, .range = 2, .shadows = false});
        for (int frame = 0; frame < frames; ++frame) {
            must(yard.scene.set_transform(wanderer, at(frame * 2.2 - 31, 1, 3)));
            must(yard.scene.set_transform(yard.lamps[1], at(-3 + frame * 0.05, 3, 1)));
            must(yard.scene.set_transform(yard.doors[0], at(-3 + frame * 0.03, 1.5, -2)));
            if (keeps_beams) {
                pictures.push_back(draw(yard.scene, yard.eye, settings));
                continue;
            }
            draw(yard.scene, yard.eye, {.width = 1, .height = 1, .light_depth = 0, .plain = true});
            EXPECT_EQ(compare(pictures[frame], draw(yard.scene, yard.eye, settings)).radiance, 0) << "frame " << frame;
        }
    }
    EXPECT_GT(compare(pictures.front(), pictures.back()).radiance, 0.02);
}

TEST(Invalidation, AnEditElsewhereCostsNoPageAndNoBeam) {
    Courtyard yard;
    Scene& scene = yard.scene;
    const ObjectId crate = yard.box({}, at(0, 1, 0), dvec3(1));
    must(scene.set_runtime_pose(crate, {.pose = scene.pose(yard.doors[0]), .straddles = yard.doors[0]}));
    // The sun reaches every opening of the yard's own space, so the far doors are in a third that shows nowhere.
    const ObjectId attic = yard.space();
    const ObjectId far_door = yard.portal(attic, {}, {.link = "far"});
    yard.portal(attic, at(9, 0, 0), {.link = "far"});
    const ObjectId far_lamp = yard.light({}, at(300, 1, 0), {.range = 2});
    ObjectId far_box;
    const auto cost = [&](const std::function<void()>& edit) {
        edit();
        draw(scene, yard.eye);
        const FrameStats stats = must(renderer().stats());
        return std::pair(stats.shadow_pages_drawn, stats.lights_updated);
    };
    using Cost = std::pair<std::uint64_t, std::uint64_t>;
    const Cost first = cost([] {});
    EXPECT_GT(first.first, 10U);
    EXPECT_EQ(first.second, 4U);
    EXPECT_EQ(cost([&] { far_box = yard.box({}, at(300, 1, 0), dvec3(1), "far"); }), Cost(0, 0));
    EXPECT_EQ(cost([&] { scene.set_material("far", {.double_sided = true}); }), Cost(0, 0));
    EXPECT_EQ(
        cost([&] { must(scene.set_runtime_pose(far_box, {.pose = scene.pose(far_door), .straddles = far_door})); }),
        Cost(0, 0));
    EXPECT_EQ(cost([&] { must(scene.set_transform(far_door, at(1, 0, 0))); }), Cost(0, 0));
    EXPECT_EQ(cost([&] { must(scene.destroy(far_box)); }), Cost(0, 0));
    EXPECT_EQ(cost([&] { must(scene.destroy(far_door)); }), Cost(0, 0));
    EXPECT_EQ(cost([&] { must(scene.set(far_lamp, Light{.range = 3})); }), Cost(0, 1));
    EXPECT_EQ(cost([&] { must(scene.set(yard.lamps[0], Light{.intensity = 5, .range = 6})); }), Cost(0, 1));

    const Cost nearby = cost([&] { yard.box({}, at(3, 0.5, 3), dvec3(0.2)); });
    EXPECT_GT(nearby.first, 0U);
    EXPECT_LT(nearby.first * 2, first.first);
}

TEST(Invalidation, WhatNeverMovesIsNotDrawnAgainUnderWhatDoesOnEitherSideOfADoor) {
    Courtyard yard;
    yard.box({}, at(0.5, 1, 0), {0.3, 2, 0.3});
    const ObjectId crate = yard.box({}, at(0, 1, 1), dvec3(1));
    const ObjectId beyond = yard.box(yard.cellar, at(-2, 1, -1), dvec3(1));
    yard.box(yard.raft, at(3, 1, 2), dvec3(1));
    const auto frame = [&](int number, const RenderSettings& settings) {
        const double sway = number % 2 * 0.2;
        must(yard.scene.set_transform(crate, at(sway, 1, 1)));
        must(yard.scene.set_transform(beyond, at(sway - 2, 1, -1)));
        must(yard.scene.set_transform(yard.raft, at(sway, 0, 0)));
        return draw(yard.scene, yard.eye, settings);
    };
    for (int number = 0; number < 6; ++number) frame(number, plain);
    const Layers cached = frame(6, plain);
    const FrameStats stats = must(renderer().stats());
    EXPECT_GT(stats.shadow_pages_drawn, 3U);
    EXPECT_EQ(stats.still_pages_drawn, 0U);

    RenderSettings afresh = plain;
    afresh.optimisations.shadow_cache = false;
    EXPECT_EQ(compare(cached, frame(6, afresh)).radiance, 0);
    EXPECT_EQ(must(renderer().stats()).still_pages_drawn, must(renderer().stats()).shadow_pages);
}

} // namespace
} // namespace fold::test
