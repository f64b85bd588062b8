#include "render/particles/births.hpp"
#include "stage.hpp"

#include <gtest/gtest.h>

#include <random>

namespace fold::test {
namespace {

const Transform far_half = at(-30, 4, 9, {70, -40, 15});

/// Named, since an emitter's id seeds it.
ObjectId add_emitter(Stage& stage, ObjectId parent, const Transform& transform, const ParticleEmitter& emitter) {
    return stage.with(must(stage.scene.create({.id = "emitter", .parent = parent, .transform = transform})), emitter);
}

/// One red particle, born at time 0, that sets off along +Y.
ParticleEmitter one_particle(double speed, double width = 0.4) {
    return {.size = dvec3(1e-6),
            .rate = 0,
            .bursts = {{.count = 1}},
            .life = dvec2(100),
            .speed = dvec2(speed),
            .spread_degrees = 0,
            .widths = {width},
            .width_variation = 0,
            .colors = {vec4(1, 0, 0, 1)},
            .glow = 1};
}

/// Where the red in a picture is centred, as a ray's X and Y, and how much there is in square units of those.
struct RedSpot {
    dvec2 ray{0};
    double area = 0;
};

RedSpot red_spot(const Layers& layers) {
    RedSpot spot;
    const double focal = focal_length(layers.height);
    for (std::size_t pixel = 0; pixel < layers.radiance.size(); ++pixel) {
        const std::size_t row = pixel / layers.width;
        const dvec2 from_middle = dvec2(pixel % layers.width, row) + 0.5 - dvec2(layers.width, layers.height) / 2.0;
        spot.ray += from_middle * dvec2(1, -1) / focal * static_cast<double>(layers.radiance[pixel].r);
        spot.area += layers.radiance[pixel].r;
    }
    if (spot.area > 0) spot.ray /= spot.area;
    spot.area /= focal * focal;
    return spot;
}

/// It runs from the near room through the doorway, and stays clear of the jambs.
Layers draw_stream(std::optional<Transform> far_pose, ParticleEmitter emitter, const Transform& eye) {
    Twin twin(far_pose);
    // It hides the edge of the far room's ceiling, which only the whole twin has here.
    twin.box(twin.near, at(0, 3.5, 0.05), {9, 1, 0.1});
    twin.light(twin.far, at(0.3, 2.2, -2), {.intensity = 6});
    emitter.life = dvec2(4);
    emitter.speed = dvec2(1);
    emitter.spread_degrees = 8;
    emitter.drag = 0.5;
    emitter.wind = {0.05, 1, 0};
    emitter.turbulence = 0.08;
    add_emitter(twin, twin.near, at(0, 1.2, 1.5, {-90, 0, 0}), emitter);
    return draw_at(twin.scene, 3, twin.eye(eye));
}

TEST(Particles, SparksAgreeWithTheirTwinFromEitherSideAndInTheDoorway) {
    const ParticleEmitter sparks{
        .rate = 60, .widths = {0.15}, .colors = {vec4(1, 0.5, 0, 0.8)}, .glow = 2, .stretch = 0.1};
    for (const Transform& eye :
         {at(1.2, 1.4, 3, {0, 20, 0}), at(-1, 1, -4, {0, 195, 0}), at(0.7, 1.3, 0.02, {0, 90, 0})}) {
        const Layers expected = draw_stream({}, sparks, eye);
        EXPECT_GT(compare(expected, draw_stream({}, {.rate = 0}, eye)).radiance, 0.02);
        EXPECT_LT(compare(expected, draw_stream(far_half, sparks, eye)).radiance, 0.006);
    }
}

TEST(Particles, LitSmokeAgreesWithItsTwin) {
    const ParticleEmitter smoke{
        .rate = 10, .widths = {0.4, 0.9}, .colors = {vec4(1, 1, 1, 0.6)}, .sprite = ParticleEmitter::Picture::puff};
    for (const Transform& eye : {at(1.2, 1.4, 3, {0, 20, 0}), at(-1, 1, -4, {0, 195, 0})}) {
        const Layers expected = draw_stream({}, smoke, eye);
        EXPECT_GT(compare(expected, draw_stream({}, {.rate = 0}, eye)).radiance, 0.03);
        EXPECT_LT(compare(expected, draw_stream(far_half, smoke, eye)).radiance, 0.01);
    }
}

TEST(Particles, TakeLightAndShadow) {
    Stage stage;
    ParticleEmitter emitter = one_particle(0, 1);
    emitter.glow = 0;
    add_emitter(stage, {}, at(0, 0, -3), emitter);
    EXPECT_EQ(red_spot(draw_at(stage.scene, 1, {})).area, 0);
    stage.light({}, at(0, 0, 0, {-90, 0, 0}), {.type = LightType::directional});
    EXPECT_GT(red_spot(draw_at(stage.scene, 1, {})).area, 1e-3);
    stage.box({}, at(0, 9, -3), {3, 0.1, 3});
    EXPECT_EQ(red_spot(draw_at(stage.scene, 1, {})).area, 0);
}

TEST(Particles, FollowTheirForcesExactly) {
    Stage stage;
    ParticleEmitter emitter = one_particle(3);
    emitter.gravity = 0.5;
    emitter.drag = 2;
    emitter.wind = {1, 0, 0};
    emitter.acceleration = {-0.4, 0, 0};
    add_emitter(stage, {}, at(0, 0, -5), emitter);
    const dvec2 terminal(1 - 0.4 / 2, -9.81 * 0.5 / 2);
    const dvec2 expected = terminal + (dvec2(0, 3) - terminal) * (1 - std::exp(-2.0)) / 2.0;
    EXPECT_LT(glm::distance(red_spot(draw_at(stage.scene, 1, {})).ray * 5.0, expected), 0.01);
}

TEST(Particles, FallThroughAFloorForEver) {
    Stage stage;
    stage.portal({}, at(0, -1, -4, {-90, 0, 0}), {.link = "fall"});
    stage.portal({}, at(0, 1, -4, {90, 0, 0}), {.link = "fall"});
    ParticleEmitter emitter = one_particle(0, 0.2);
    emitter.gravity = 1;
    add_emitter(stage, {}, at(0, 0, -4), emitter);
    constexpr double fallen = 40.3;
    const RedSpot spot = red_spot(draw_at(stage.scene, std::sqrt(2 * fallen / 9.81), {}));
    EXPECT_GT(spot.area, 5e-4);
    EXPECT_NEAR(spot.ray.y * 4, -0.3, 0.03);
}

TEST(Particles, TakeOnTheSizeTheGravityAndTheVelocityOfAnExit) {
    Stage stage;
    const ObjectId room = stage.with(stage.folder({}), Space{.background = vec3(0), .gravity = dvec3(0, 0, 0)});
    stage.portal({}, at(0, 0, 0, {-90, 0, 0}), {.link = "hole", .width = 1, .height = 1, .resize = true});
    stage.with(stage.portal(room, at(0, -1, -5, {-90, 0, 0}), {.link = "hole", .width = 2, .height = 2}),
               Motion{.velocity = {1, 0, 0}});
    ParticleEmitter emitter = one_particle(0, 0.2);
    emitter.gravity = 1 / 9.81;
    add_emitter(stage, {}, at(0, 0.125, 0), emitter);
    const Eye eye = eye_at({}, SpaceId{*stage.scene.own_frame(room)});
    for (int frame = 0; frame < 45; ++frame) {
        stage.scene.set_time(frame / 30.0);
        must(renderer().prime(stage.scene, eye));
    }
    // It enters after half a second, at half a metre a second.
    const RedSpot spot = red_spot(draw_at(stage.scene, 1.5, eye));
    EXPECT_LT(glm::distance(spot.ray * 5.0, dvec2(1.5, 0)), 0.02);
    EXPECT_NEAR(spot.area * 25, glm::pi<double>() * 0.2 * 0.2 / 3, 0.005);
}

TEST(Particles, AreInTrueOrderWithGlassFogAndEachOther) {
    constexpr float density = 0.1F;
    Stage stage;
    stage.scene.set_root_environment({.background = vec3(0), .ambient = vec3(0), .fog = Fog{vec3(0), density}});
    stage.glow("pane", {0, 1, 0, 0.5});
    stage.with(stage.folder({}, at(0, 0, -3, {90, 0, 0})), Primitive{Shape::plane, dvec3(9), "pane"});
    for (const auto& [depth, color] : {std::pair(2.0, vec4(1, 0, 0, 0.5)), std::pair(4.0, vec4(0, 0, 1, 0.5))}) {
        ParticleEmitter emitter = one_particle(0, depth);
        emitter.colors = {color};
        stage.with(stage.folder({}, at(0, 0, -depth)), emitter);
    }
    const Layers layers = draw_at(stage.scene, 1, {});
    const vec3 expected = vec3(0.5, 0.25, 0.125) * glm::exp(-density * vec3(2, 3, 4));
    EXPECT_LT(glm::distance(layers.radiance[centre_of(layers)], expected), 0.003);
}

TEST(Particles, AreSortedHoweverManyShareATile) {
    Stage stage;
    ParticleEmitter emitter = one_particle(0, 0.3);
    emitter.shape = ParticleEmitter::Region::box;
    emitter.size = {1e-3, 1e-3, 1};
    emitter.bursts = {{.count = 700}};
    stage.with(stage.folder({}, at(0, 0, -4.01)), emitter);
    emitter.colors = {vec4(0, 1, 0, 0.01)};
    emitter.bursts = {{.count = 100}};
    stage.with(stage.folder({}, at(0, 0, -3)), emitter);
    const Layers layers = draw_at(stage.scene, 1, {}, {.width = 65, .height = 65, .plain = true});
    const auto through = static_cast<float>(std::pow(0.99, 100));
    EXPECT_LT(glm::distance(layers.radiance[centre_of(layers)], vec3(through, 1 - through, 0)), 0.005);
}

TEST(Particles, FadeBeforeASurfaceAndAdditiveOnesHideNothing) {
    const auto middle = [](double gap, bool additive) {
        Stage stage;
        stage.glow("wall", {0, 1, 0, 1});
        stage.box({}, at(0, 0, -3.5 - gap), {9, 9, 1}, "wall");
        ParticleEmitter emitter = one_particle(0, 2);
        emitter.additive = additive;
        add_emitter(stage, {}, at(0, 0, -3), emitter);
        const Layers layers = draw_at(stage.scene, 1, {});
        return layers.radiance[centre_of(layers)];
    };
    EXPECT_LT(glm::distance(middle(2, false), vec3(1, 0, 0)), 0.01);
    EXPECT_LT(glm::distance(middle(0.5, false), vec3(0.5, 0.5, 0)), 0.01);
    EXPECT_LT(glm::distance(middle(-0.1, false), vec3(0, 1, 0)), 0.01);
    EXPECT_LT(glm::distance(middle(2, true), vec3(1, 1, 0)), 0.01);
}

TEST(Particles, ChangeSizeColourAndFrameOverTheirLife) {
    Stage stage;
    ParticleEmitter emitter = one_particle(0);
    emitter.life = dvec2(4);
    emitter.widths = {1, 2};
    emitter.colors = {vec4(1), vec4(1), vec4(0, 0, 0, 1)};
    Image frames{16, 1};
    for (int x = 0; x < 16; ++x)
        frames.rgba.insert(frames.rgba.end(), {255, static_cast<std::uint8_t>(x < 8 ? 0 : 255), 0, 255});
    emitter.pixels = std::make_shared<Image>(frames);
    emitter.columns = 2;
    add_emitter(stage, {}, at(0, 0, -3), emitter);
    const Layers early = draw_at(stage.scene, 1, {});
    EXPECT_LT(glm::distance(early.radiance[centre_of(early)], vec3(1, 0.25, 0)), 0.01);
    EXPECT_NEAR(red_spot(early).area * 9, 1.25 * 1.25, 0.1);
    const Layers late = draw_at(stage.scene, 3, {});
    EXPECT_LT(glm::distance(late.radiance[centre_of(late)], vec3(1, 0.75, 0) / 2.0F), 0.01);
    EXPECT_EQ(red_spot(draw_at(stage.scene, 4.1, {})).area, 0);
}

TEST(Particles, AreTheSameAtATimeHoweverItIsReachedAndWhereverTheyAre) {
    const auto picture = [](int frames, double far_out) {
        Stage stage;
        add_emitter(stage, {}, at(far_out, -1, -4),
                    {.rate = 200, .bursts = {{.every = 0.4}}, .gravity = 0.1, .drag = 0.3, .glow = 1});
        const Eye eye = eye_at(at(far_out, 0, 0));
        for (int frame = 0; frame < frames; ++frame) {
            stage.scene.set_time(frame * 2.9 / frames);
            must(renderer().prime(stage.scene, eye));
        }
        return draw_at(stage.scene, 3, eye);
    };
    const Layers jumped = picture(0, 0);
    EXPECT_GT(red_spot(jumped).area, 0.005);
    EXPECT_EQ(jumped.radiance, picture(0, 0).radiance);
    EXPECT_EQ(compare(jumped, picture(23, 0)).radiance, 0);
    EXPECT_EQ(compare(jumped, picture(0, 1e7 + 0.3)).radiance, 0);
}

TEST(Particles, AreFiredOnDemandAndOutliveTheirEmitter) {
    Stage stage;
    ParticleEmitter emitter = one_particle(1);
    emitter.emitting = false;
    emitter.life = dvec2(2);
    const ObjectId object = add_emitter(stage, {}, at(0, 0, -5), emitter);
    const auto spot_at = [&](double time) {
        stage.scene.set_time(time);
        return red_spot(draw(stage.scene, {}));
    };
    EXPECT_EQ(spot_at(1).area, 0);
    must(fire_burst(stage.scene, object, 1));
    EXPECT_NEAR(spot_at(1.5).ray.y * 5, 0.5, 0.01);
    must(stage.scene.destroy(object));
    EXPECT_NEAR(spot_at(2).ray.y * 5, 1, 0.01);
    EXPECT_EQ(spot_at(3.1).area, 0);
    EXPECT_EQ(fire_burst(stage.scene, stage.folder({}), 1).error().code, "bad-value");
}

TEST(Particles, FollowAnEditWhileTimeStandsStill) {
    Stage stage;
    draw(stage.scene, {});
    const ObjectId object = add_emitter(stage, {}, at(0, 0, -5), {.speed = dvec2(0), .glow = 1});
    EXPECT_GT(red_spot(draw(stage.scene, {})).area, 0);
    must(stage.scene.set_transform(object, at(1, 0, -5)));
    EXPECT_NEAR(red_spot(draw(stage.scene, {})).ray.x * 5, 1, 0.05);
    must(stage.scene.set_visible(object, false));
    EXPECT_EQ(red_spot(draw(stage.scene, {})).area, 0);
}

TEST(Births, DoNotDependOnHowTimeIsDivided) {
    std::mt19937 random(1);
    std::uniform_real_distribution share(0.0, 1.0);
    for (int trial = 0; trial < 100; ++trial) {
        const ParticleEmitter emitter{
            .rate = 50 * share(random), .bursts = {{share(random), 3, trial % 2 * share(random)}}, .life = dvec2(9)};
        const auto born_in = [&](int steps) {
            render::BirthClock clock = render::BirthClock::starting(2);
            std::vector<std::pair<std::uint32_t, std::uint32_t>> born;
            for (int step = 0; step <= steps; ++step)
                for (const render::Brood& brood : clock.advance(emitter, 2 + 5.0 * step / steps))
                    for (int index = 0; index < brood.count; ++index)
                        born.emplace_back(brood.salt, brood.first_number + index);
            std::ranges::sort(born);
            return born;
        };
        EXPECT_GE(born_in(1).size(), static_cast<std::size_t>(emitter.rate * 5) + 3);
        EXPECT_EQ(born_in(1), born_in(2 + trial));
    }
}

} // namespace
} // namespace fold::test
