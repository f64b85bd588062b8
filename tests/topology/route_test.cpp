#include "support/random.hpp"
#include "topology/route_tree.hpp"
#include "topology/vicinity.hpp"

#include <gtest/gtest.h>

namespace fold {
namespace {

dvec3 point_of(const Aperture& aperture, const dvec2& share) {
    dvec2 inside = glm::clamp(share, -1.0, 1.0);
    if (aperture.shape == OpeningShape::ellipse) inside /= std::max(1.0, glm::length(inside));
    return aperture.centre + inside.x * aperture.half_size.x * aperture.right +
           inside.y * aperture.half_size.y * aperture.up;
}

TEST(BentRoute, NoNudgeOfATautLineShortensIt) {
    test::Random random(1);
    for (int trial = 0; trial < 60; ++trial) {
        std::vector<Aperture> apertures;
        const int count = 1 + trial % 6;
        for (int index = 1; index <= count; ++index) {
            const Transform pose{.position = random.point(1.5) * dvec3(1, 1, 0) - dvec3(0, 0, 5 * index),
                                 .rotation = rotation_from_degrees(random.point(20))};
            apertures.push_back(
                unfold({.space_from_opening = to_matrix(pose),
                        .half_size = {random.between(0.3, 1.5), random.between(0.3, 1.5)},
                        .shape = random.below(2) == 0 ? OpeningShape::ellipse : OpeningShape::rectangle},
                       dmat4(1)));
        }
        const auto line = pull_taut(random.point(1), apertures, random.point(1) - dvec3(0, 0, 5 * count + 5));
        ASSERT_TRUE(line) << trial;
        for (int nudge = 0; nudge < 100; ++nudge) {
            std::vector<dvec3> other = *line;
            for (int index = 0; index < count; ++index) {
                const Aperture& aperture = apertures[index];
                const dvec3 offset = other[index + 1] - aperture.centre;
                const dvec2 share =
                    dvec2(glm::dot(offset, aperture.right), glm::dot(offset, aperture.up)) / aperture.half_size;
                ASSERT_LT(glm::distance(point_of(aperture, share), other[index + 1]), 1e-5) << trial;
                if (random.below(2) == 0) other[index + 1] = point_of(aperture, share + dvec2(random.point(0.05)));
            }
            ASSERT_GT(length_of(other), length_of(*line) - 1e-5) << trial;
        }
    }
}

TEST(BentRoute, AnApertureIsNotThereFromBehind) {
    const std::array apertures{Aperture{.half_size = {1, 1}}};
    EXPECT_TRUE(pull_taut({0, 0, 1}, apertures, {5, 0, -1}));
    EXPECT_FALSE(pull_taut({0, 0, -1}, apertures, {5, 0, 1}));
    EXPECT_FALSE(pull_taut({0, 0, 1}, apertures, {5, 0, 1}));
}

/// A corridor 10 m long whose ends are joined.
Topology loop() {
    return Topology(
        {{.portal = {0}, .space_from_opening = to_matrix({.position = {0, 0, -5}}), .partner = 1},
         {.portal = {1},
          .space_from_opening = to_matrix({.position = {0, 0, 5}, .rotation = rotation_from_degrees({0, 180, 0})}),
          .partner = 0}});
}

TEST(RouteTree, ListsTheWaysRoundALoopShortestFirst) {
    const RouteTree tree(loop(), {{0, 0, 4}}, Traveller::sound, {.distance = 15});
    std::vector<long> lengths;
    for (const RouteTree::Line& line : tree.lines_to({{0, 0, -3}}, 9, 15)) lengths.push_back(std::lround(line.length));
    EXPECT_EQ(lengths, (std::vector<long>{3, 7, 13}));
}

TEST(Vicinity, TakesTheShortCutAndEndsAtItsDistance) {
    const Vicinity vicinity(loop(), {{0, 0, 4}}, 4);
    const auto distance_to = [&](const Place& place) {
        return vicinity.distance_by(vicinity.arrivals_in(place.space), place.position);
    };
    EXPECT_NEAR(distance_to({{0, 0, -3}}), 3, 1e-9);
    EXPECT_EQ(distance_to({{0, 0, -1}}), infinity);
    EXPECT_EQ(distance_to({{0, 0, 4}, SpaceId{1}}), infinity);
}

} // namespace
} // namespace fold
