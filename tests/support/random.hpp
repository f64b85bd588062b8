#pragma once

#include <foldspace/core/math.hpp>

#include <random>

namespace fold::test {

/// Seeded geometry for property tests.
class Random {
public:
    explicit Random(unsigned seed) : engine_(seed) {}

    double between(double low, double high) { return std::uniform_real_distribution(low, high)(engine_); }
    std::size_t below(std::size_t count) { return std::uniform_int_distribution<std::size_t>(0, count - 1)(engine_); }
    dvec3 point(double reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }
    dquat rotation() { return glm::normalize(dquat{between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)}); }
    Transform pose(double reach) { return {.position = point(reach), .rotation = rotation()}; }

private:
    std::mt19937 engine_;
};

} // namespace fold::test
