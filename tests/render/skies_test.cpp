#include "stage.hpp"

#include <gtest/gtest.h>

#include <functional>

namespace fold::test {
namespace {

constexpr double half_turn = glm::pi<double>();

dvec3 direction_at(double u, double v) {
    const double around = (u - 0.5) * 2 * half_turn;
    const double level = std::sin(v * half_turn);
    return {level * std::sin(around), std::cos(v * half_turn), -level * std::cos(around)};
}

std::shared_ptr<HdrImage> paint(std::uint32_t width, const std::function<vec3(dvec3)>& radiance) {
    auto image = std::make_shared<HdrImage>(HdrImage{width, width / 2});
    for (std::uint32_t y = 0; y < image->height; ++y)
        for (std::uint32_t x = 0; x < width; ++x)
            image->pixels.push_back(radiance(direction_at((x + 0.5) / width, (y + 0.5) / image->height)));
    return image;
}

/// A colour that tells which direction it came from.
vec3 compass(const dvec3& direction) {
    return 0.5 + 0.5 * direction;
}

Sky compass_sky() {
    return {.image = paint(128, compass)};
}

dvec3 ray_of(const Layers& layers, std::size_t pixel) {
    const double focal = focal_length(layers.height);
    const dvec2 point = dvec2(pixel % layers.width, pixel / layers.width) + 0.5;
    return glm::normalize(dvec3(point.x - layers.width / 2.0, layers.height / 2.0 - point.y, -focal));
}

ObjectId ball(Stage& stage, ObjectId parent, const Transform& transform, const Material& material) {
    stage.scene.set_material("ball", material);
    return stage.with(stage.folder(parent, transform),
                      Primitive{.shape = Shape::sphere, .size = dvec3(2), .material = "ball"});
}

Material metal(float roughness) {
    return {.base_color = vec4(1), .metallic = 1, .roughness = roughness};
}

const Material chalk{.base_color = vec4(1), .specular = 0};

/// The greatest error among an object's pixels. `expected` takes the ray and the normal, in the eye's axes.
float worst_error(const Layers& layers, ObjectId object, const std::function<vec3(dvec3, dvec3)>& expected) {
    EXPECT_GT(pixels_showing(layers, object), 200U);
    float worst = 0;
    for (std::size_t pixel = 0; pixel < layers.object.size(); ++pixel) {
        if (layers.object[pixel] != object || (!object && layers.hops[pixel] != layers.hops[centre_of(layers)]))
            continue;
        const float error =
            glm::distance(layers.radiance[pixel], expected(ray_of(layers, pixel), layers.normal[pixel]));
        if (std::isnan(error)) return error;
        worst = std::max(worst, error);
    }
    return worst;
}

TEST(Skies, ThatAreUniformLightAsAmbientLightDoes) {
    const vec3 glow(0.2F, 0.5F, 3);
    const Sky sky{.image = paint(16, [&](dvec3) { return glow / 2.0F; }), .intensity = 2};
    for (const float roughness : {0.0F, 0.3F, 0.7F}) {
        Stage stage;
        ball(stage, {}, at(0, 0, -2.5), {.base_color = vec4(0.7F), .roughness = roughness, .clearcoat = 1});
        const Layers dark = draw(stage.scene, eye_at({}));
        stage.scene.set_root_environment({.background = glow, .ambient = glow});
        const Layers expected = draw(stage.scene, eye_at({}));
        stage.scene.set_root_environment({.background = vec3(9), .ambient = vec3(9), .sky = sky});
        EXPECT_EQ(compare(expected, draw(stage.scene, eye_at({}))).radiance, 0) << roughness;
        EXPECT_GT(compare(expected, dark).radiance, 0.99);
    }
}

TEST(Skies, ShowAndLightAndReflectTheRightWayRoundBehindAnOpening) {
    Stage stage;
    stage.scene.set_root_environment({.sky = Sky{}});
    Sky sky = compass_sky();
    sky.rotation_degrees = 70;
    const ObjectId far = stage.folder(stage.with(stage.folder({}), Space{.sky = sky}), at(40, -7, 3, {50, 110, -25}));
    const ObjectId near = stage.folder({}, at(1, 2, 3, {-30, 20, 65}));
    stage.portal(near, at(0, 0, -1), {.link = "door", .width = 1.6, .height = 1.1});
    stage.portal(far, at(0, 0, -1, {0, 180, 0}), {.link = "door", .width = 1.6, .height = 1.1});
    const ObjectId shown = ball(stage, far, at(0, 0, -3), metal(0));
    const Eye eye{.pose = stage.scene.pose(near)};
    const dmat3 space_from_eye(stage.scene.pose(far).space_from_local);
    const dmat3 sky_from_space = glm::mat3_cast(rotation_from_degrees({0, -70, 0}));
    const dmat3 sky_from_eye = sky_from_space * space_from_eye;

    const auto mirrored = [](const dmat3& turn) {
        return [turn](dvec3 ray, dvec3 normal) { return compass(turn * glm::reflect(ray, normal)); };
    };
    const Layers shiny = draw(stage.scene, eye);
    EXPECT_LT(worst_error(shiny, {}, [&](dvec3 ray, dvec3) { return compass(sky_from_eye * ray); }), 0.01);
    EXPECT_LT(worst_error(shiny, shown, mirrored(sky_from_eye)), 0.02);
    EXPECT_GT(worst_error(shiny, shown, mirrored(space_from_eye * sky_from_space)), 0.3);

    // A cosine lobe keeps two thirds of what is linear in the direction.
    stage.scene.set_material("ball", chalk);
    EXPECT_LT(worst_error(draw(stage.scene, eye), shown,
                          [&](dvec3, dvec3 normal) { return compass(sky_from_eye * normal * (2.0 / 3)); }),
              0.015);
}

/// A black sky with one pixel that gives one lux, and is far too bright for a half float.
struct Pinpoint : Stage {
    dvec3 toward = direction_at(1900.5 / 2048, 400.5 / 1024);

    Pinpoint() {
        const auto image = std::make_shared<HdrImage>(HdrImage{2048, 1024, std::vector(2048 * 1024, vec3(0))});
        const double area = std::pow(half_turn / 1024, 2) * std::sqrt(1 - toward.y * toward.y);
        image->pixels[400 * 2048 + 1900] = vec3(static_cast<float>(1 / area));
        scene.set_root_environment({.sky = Sky{.image = image}});
    }
};

TEST(Skies, KeepTheEnergyOfOneBrightPixelAndSpreadItSmoothly) {
    Pinpoint stage;
    const ObjectId shown = ball(stage, {}, at(0, 0, -2.2), chalk);
    const auto lambert = [&](dvec3, dvec3 normal) {
        return vec3(static_cast<float>(std::max(glm::dot(normal, stage.toward), 0.0) / half_turn));
    };
    const Layers matte = draw(stage.scene, eye_at({}));
    EXPECT_LT(worst_error(matte, shown, lambert), 0.04);
    EXPECT_GT(worst_error(matte, shown, [](dvec3, dvec3) { return vec3(0); }), 0.45);

    // A sparkle is a pixel that outshines those that mirror a direction nearer to the light.
    for (const float roughness : {0.25F, 0.4F, 0.55F}) {
        stage.scene.set_material("ball", metal(roughness));
        const Layers seen = draw(stage.scene, eye_at({}));
        std::vector<std::pair<double, float>> by_angle;
        for (std::size_t pixel = 0; pixel < seen.object.size(); ++pixel) {
            const dvec3 mirrored = glm::reflect(ray_of(seen, pixel), dvec3(seen.normal[pixel]));
            const double angle = glm::distance(mirrored, stage.toward);
            if (seen.object[pixel] == shown && angle < 0.9) by_angle.emplace_back(angle, seen.radiance[pixel].g);
        }
        std::sort(by_angle.begin(), by_angle.end());
        ASSERT_GT(by_angle.size(), 200U);
        float dimmest = by_angle.front().second;
        for (const auto& [angle, radiance] : by_angle) {
            ASSERT_LT(radiance, 1.4F * dimmest) << "roughness " << roughness << ", angle " << angle;
            dimmest = std::min(dimmest, radiance);
        }
        EXPECT_GT(by_angle.front().second, 8 * dimmest) << roughness;
    }
}

TEST(Skies, IgnorePixelsThatAreNoRadiance) {
    Stage stage;
    const auto image = paint(64, [](dvec3) { return vec3(1); });
    image->pixels[1000] = {std::nanf(""), -5, std::numeric_limits<float>::infinity()};
    stage.scene.set_root_environment({.sky = Sky{.image = image}});
    const ObjectId shown = ball(stage, {}, at(0, 0, -3), chalk);
    EXPECT_LT(worst_error(draw(stage.scene, eye_at({})), shown, [](dvec3, dvec3) { return vec3(1); }), 0.02);
}

TEST(Skies, AreSharedBetweenSpacesWhateverTheirTurnAndIntensity) {
    const auto memory_with = [](const Sky& first, const Sky& second) {
        Stage stage;
        stage.with(stage.folder({}), Space{.sky = first});
        stage.with(stage.folder({}), Space{.sky = second});
        for (int frame = 0; frame < 3; ++frame) draw(stage.scene, eye_at({}));
        return must(renderer().stats()).video_memory_bytes;
    };
    const Sky sky = compass_sky();
    memory_with(sky, sky);
    const std::uint64_t shared = memory_with(sky, {.image = sky.image, .intensity = 3, .rotation_degrees = 40});
    EXPECT_EQ(shared, memory_with(sky, sky));
    EXPECT_GT(memory_with(sky, compass_sky()), shared + 500'000);
}

/// A sun toward +X.
struct Outdoors : Stage {
    ObjectId sun = light({}, {}, {.type = LightType::directional, .intensity = 3, .shadows = false});

    explicit Outdoors(double elevation) {
        scene.set_root_environment({.sky = Sky{}});
        raise(elevation);
    }
    void raise(double elevation) { must(scene.set_transform(sun, at(0, 0, 0, {-elevation, 90, 0}))); }
    vec3 toward(double elevation, double yaw) {
        const Layers seen =
            draw(scene, {.pose = {to_matrix(at(0, 0, 0, {elevation, yaw, 0}))}, .camera = {.fov_degrees = 5}});
        return seen.radiance[centre_of(seen)];
    }
};

TEST(Atmospheres, AreBlueByDayRedAtSunsetAndDarkAtNight) {
    Outdoors stage(50);
    const vec3 day = stage.toward(50, 90);
    EXPECT_GT(day.b, 2 * day.r);
    EXPECT_TRUE(day.b > 0.15 && day.b < 0.8) << day.b;
    EXPECT_GT(stage.toward(50, -90).g, 20) << "the sun's disc";

    stage.raise(1);
    const vec3 sunset = stage.toward(3, -80);
    EXPECT_GT(sunset.r, 2 * sunset.b);
    EXPECT_GT(sunset.r, 2 * stage.toward(3, 100).r);

    stage.raise(-30);
    EXPECT_LT(stage.toward(50, 90).b, day.b / 10);
    EXPECT_LT(stage.toward(-30, -90).g, 0.01) << "the ground hides the disc";
}

TEST(Atmospheres, AreAsBrightAsTheirSunAndShowADayWithoutOne) {
    Outdoors stage(50);
    const vec3 day = stage.toward(50, 90);
    for (const double lux : {300.0, 0.0}) {
        stage.with(stage.sun, Light{.type = LightType::directional, .intensity = lux, .shadows = false});
        EXPECT_NEAR(stage.toward(50, 90).b, day.b * lux / 3, 0.001 * lux);
    }
    must(stage.scene.destroy(stage.sun));
    EXPECT_NEAR(stage.toward(50, 90).b, day.b, day.b / 2);
}

TEST(Atmospheres, DoNotCountTheSunTwice) {
    for (const bool probed : {false, true}) {
        Outdoors stage(60);
        stage.with(stage.sun, Light{.type = LightType::directional, .intensity = 3});
        if (probed) stage.with(stage.folder({}, at(0, 30, 0)), Probe{.size = dvec3(100)});
        stage.scene.set_material("mirror", metal(0));
        stage.box({}, {}, {4, 0.1, 4}, "mirror");
        // A roof shades the mirror from the beam, so a disc in it could only come from the sky.
        stage.box({}, at(0, 2, 0), {9, 0.1, 9});
        const Layers seen = draw(stage.scene, eye_at(at(-0.5, 0.9, 0, {-60, -90, 0})));
        float brightest = 0;
        for (const vec3& radiance : seen.radiance) brightest = std::max(brightest, radiance.g);
        EXPECT_TRUE(brightest > 0.2 && brightest < 2) << probed << ": " << brightest;
    }
}

TEST(Skies, ShowThroughFogOverheadAndNotAtTheHorizon) {
    Stage stage;
    const Fog fog{.color = vec3(0), .density = 0.005};
    const auto seen_at = [&](double elevation) {
        const Layers seen = draw(stage.scene, eye_at(at(0, 0, 0, {elevation, 0, 0})));
        return seen.radiance[centre_of(seen)].r;
    };
    stage.scene.set_root_environment({.fog = fog, .sky = Sky{.image = paint(16, [](dvec3) { return vec3(1); })}});
    EXPECT_NEAR(seen_at(90), std::exp(-0.5), 0.01);
    EXPECT_LT(seen_at(1), 0.01);
    stage.scene.set_root_environment({.background = vec3(1), .fog = fog});
    EXPECT_EQ(seen_at(90), 0);
}

} // namespace
} // namespace fold::test
