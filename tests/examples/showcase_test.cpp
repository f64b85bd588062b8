#include "assets/images.hpp"

#include <foldspace/render/cameras.hpp>
#include <foldspace/runtime/world.hpp>

#include <gtest/gtest.h>

#include <cstdlib>

namespace fold {
namespace {

class Showcase : public testing::Test {
protected:
    /// Walks toward a point until it is reached or an opening is crossed. Returns the name of the space that it ends
    /// in.
    std::string walk_to(const std::function<dvec3()>& target) {
        const Character& walker = *world.character();
        const std::uint32_t crossings = walker.crossings;
        for (int step = 0; step < 400; ++step) {
            const dvec3 way = glm::inverse(walker.heading) * (target() - walker.centre.position);
            if (walker.crossings != crossings || std::hypot(way.x, way.z) < 0.15)
                return level.scene().space_name(walker.centre.space);
            const double turn = glm::degrees(std::atan2(way.x, -way.z));
            if (!world.advance(0.05, {.move = {0, 1}, .look_degrees = {turn, 0}})) break;
        }
        ADD_FAILURE() << "stuck at " << walker.centre.position.x << ", " << walker.centre.position.z;
        return "stuck";
    }

    std::string walk_to(double x, double z) {
        return walk_to([=] { return dvec3(x, 0, z); });
    }

    /// Goes to stand before a portal, and walks in.
    std::string enter(std::string_view portal) {
        const auto ahead = [&](double metres) {
            return transform_point(level.scene().pose(level.scene().find(portal)).space_from_local, {0, 0, metres});
        };
        walk_to([&] { return ahead(1); });
        return walk_to([&] { return ahead(-1); });
    }

    Level level = Level::open("examples/showcase.level.json").value();
    World world{level, {.player = true}};
};

TEST_F(Showcase, HasNoProblems) {
    for (const Problem& problem : level.check()) ADD_FAILURE() << to_string(problem);
}

/// The share of pixels in which some channel differs by more than a tenth of its range.
double share_that_differs(const Image& one, const Image& other) {
    constexpr int levels = 25;
    if (one.rgba.size() != other.rgba.size()) return 1;
    double differing = 0;
    for (std::size_t pixel = 0; pixel < one.rgba.size(); pixel += 4) {
        const auto gap = [&](std::size_t channel) {
            return std::abs(one.rgba[pixel + channel] - other.rgba[pixel + channel]);
        };
        differing += std::max({gap(0), gap(1), gap(2)}) > levels ? 1 : 0;
    }
    return differing / (one.width * one.height);
}

double mean_gap(const Image& one, const Image& other) {
    double sum = 0;
    for (std::size_t byte = 0; byte < std::min(one.rgba.size(), other.rgba.size()); ++byte)
        sum += std::abs(one.rgba[byte] - other.rgba[byte]);
    return sum / (3.0 * one.width * one.height);
}

TEST_F(Showcase, LooksLikeItsReferencePictures) {
    const bool device_is_named = std::getenv("FOLDSPACE_DEVICE") != nullptr;
    Renderer renderer = Renderer::create({.device = device_is_named ? "" : "llvmpipe", .validate = true}).value();
    // Bounced light is slow here, so one picture stands for it.
    for (const std::string camera : {"garden", "hall-view", "cellar-view"}) {
        const bool bounces = camera == "cellar-view";
        const RenderSettings settings{
            .width = 160, .height = 90, .bounce = bounces ? BounceQuality::low : BounceQuality::off};
        Eye eye = choose_eye(level.scene(), camera, 16.0 / 9).value();
        eye.cut = true;
        ASSERT_TRUE(renderer.draw(level.scene(), eye, settings).and_then([&] { return renderer.refine(3); }));
        const Image picture = renderer.picture().value();
        const std::string path = "tests/examples/pictures/" + camera + ".png";
        if (std::getenv("FOLDSPACE_NEW_PICTURES") != nullptr) {
            ASSERT_TRUE(save_png(path, picture));
        }
        SCOPED_TRACE("If the change is meant, run this with FOLDSPACE_NEW_PICTURES=1, and look at " + path);
        const Image expected = read_image(path).value();
        // Another processor's rounding sends rays other ways.
        EXPECT_LT(share_that_differs(picture, expected), bounces ? 0.05 : 0.005);
        EXPECT_LT(mean_gap(picture, expected), bounces ? 6 : 1.5);
    }
}

TEST_F(Showcase, TheHutLeadsThroughTheHallAndTheSixDoorsToTheLoopAndTheFall) {
    EXPECT_EQ(enter("hut-door-portal"), "hall");
    EXPECT_EQ(enter("hall/rotunda-portal"), "rotunda");
    EXPECT_EQ(enter("rotunda/corridor-portal"), "corridor");
    walk_to(-0.2, -3);
    EXPECT_EQ(walk_to(-0.2, -12), "corridor");
    EXPECT_GT(world.character()->centre.position.z, -1);
    walk_to(0, -3);
    EXPECT_EQ(enter("corridor/rotunda-portal"), "rotunda");
    EXPECT_EQ(enter("rotunda/well-portal"), "well");
    walk_to(0, -0.4);
    const std::uint32_t crossings = world.character()->crossings;
    for (int step = 0; step < 80; ++step) { // Steers for the middle of the shaft, so as not to land on its rim.
        const Character& faller = *world.character();
        const dvec3 way = glm::inverse(faller.heading) * (dvec3(0, 0, -0.4) - faller.centre.position - faller.velocity);
        ASSERT_TRUE(world.advance(0.05, {.move = {way.x, -way.z}}));
    }
    EXPECT_GT(world.character()->crossings, crossings + 3);
}

TEST_F(Showcase, TheMoonGateLeadsThroughOneLevelThreeTimesAndHome) {
    EXPECT_EQ(enter("moon-portal"), "night");
    EXPECT_EQ(enter("night/out"), "dawn");
    EXPECT_EQ(enter("dawn/out"), "mist");
    EXPECT_EQ(enter("mist/out"), "");
}

TEST_F(Showcase, TheCellarCanBeLeftAndTheTunnelHalvesThePlayer) {
    EXPECT_EQ(enter("cellar-door-portal"), "cellar");
    EXPECT_EQ(enter("cellar/door-portal"), "");
    EXPECT_EQ(enter("large-mouth-portal"), "tunnel");
    EXPECT_EQ(enter("tunnel/small"), "");
    EXPECT_NEAR(world.character()->scale, 0.5, 1e-9);
}

TEST_F(Showcase, TheMovingTrainCanBeBoarded) {
    walk_to(0.5, -4);
    walk_to(1.5, -13);
    EXPECT_EQ(enter("train/door-portal"), "saloon");
}

} // namespace
} // namespace fold
