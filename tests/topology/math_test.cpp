#include "support/random.hpp"

#include <gtest/gtest.h>

namespace fold {
namespace {

double difference(const dmat4& a, const dmat4& b) {
    double sum = 0;
    for (int column = 0; column < 4; ++column) sum += glm::length(a[column] - b[column]);
    return sum;
}

TEST(Math, ATransformSurvivesItsMatrixEvenWithNegativeScale) {
    test::Random random(1);
    for (int trial = 0; trial < 200; ++trial) {
        Transform transform = random.pose(100);
        transform.scale = random.point(3);
        const dmat4 matrix = to_matrix(transform);
        EXPECT_LT(difference(to_matrix(to_transform(matrix)), matrix), 1e-9);
        EXPECT_LT(difference(inverse_affine(matrix) * matrix, dmat4(1)), 1e-8);
    }
}

TEST(Math, DegreesSurviveTheirRotationEvenLookingStraightUp) {
    test::Random random(2);
    for (int trial = 0; trial < 200; ++trial) {
        dvec3 degrees = random.point(180);
        if (trial % 4 == 0) degrees.x = trial % 8 == 0 ? 90 : -90;
        const dquat rotation = rotation_from_degrees(degrees);
        EXPECT_NEAR(std::abs(glm::dot(rotation, rotation_from_degrees(degrees_from_rotation(rotation)))), 1, 1e-12);
    }
}

} // namespace
} // namespace fold
