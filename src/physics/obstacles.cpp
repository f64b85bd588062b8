#include "physics/obstacles.hpp"

#include <algorithm>
#include <tuple>

namespace fold::physics {
namespace {

constexpr int most_escape_rounds = 64;

bool same_obstacle(const Obstacle& a, const Obstacle& b) {
    // One model may be both the wall and the door, or the floor and the ceiling.
    return a.object == b.object && a.part == b.part && a.is_ground == b.is_ground && glm::dot(a.normal, b.normal) > 0;
}

/// How fast an obstacle comes at the character. A body counts as coming, since something may be behind it.
double advance_of(const Obstacle& obstacle) {
    constexpr double slowest = 1e-6;
    const double speed = glm::dot(obstacle.velocity, obstacle.normal);
    return speed > slowest ? speed : obstacle.is_body ? slowest : 0;
}

} // namespace

Escape escape_from(std::span<const Obstacle> obstacles) {
    Escape escape;
    std::vector<double> pushes(obstacles.size());
    for (int round = 0; round < most_escape_rounds; ++round) {
        double change = 0;
        for (std::size_t index = 0; index < obstacles.size(); ++index) {
            const Obstacle& obstacle = obstacles[index];
            const double push = std::max(obstacle.depth - glm::dot(escape.shift, obstacle.normal), -pushes[index]);
            pushes[index] += push;
            escape.shift += obstacle.normal * push;
            change = std::max(change, std::abs(push));
        }
        if (change < 1e-12) break;
    }
    for (const Obstacle& obstacle : obstacles)
        escape.left = std::max(escape.left, obstacle.depth - glm::dot(escape.shift, obstacle.normal));
    return escape;
}

double Squeeze::first_depth_of(const Obstacle& obstacle) const {
    const auto first = std::ranges::find_if(first_, [&](const Obstacle& one) { return same_obstacle(one, obstacle); });
    return first != first_.end() ? first->depth : -infinity;
}

dvec3 Squeeze::resolve(std::vector<Obstacle>& obstacles) {
    if (first_.empty()) first_ = obstacles;
    for (;;) {
        std::erase_if(obstacles, [&](const Obstacle& obstacle) {
            return std::ranges::any_of(passing_, [&](const Obstacle& one) { return same_obstacle(one, obstacle); });
        });
        // The last obstacle is the best kept, so those that keep still come last.
        std::ranges::stable_sort(obstacles, std::greater<>(), advance_of);
        const Escape escape = escape_from(obstacles);
        if (escape.left <= tolerance_) return escape.shift;

        // Only those that press against another are to blame.
        const auto blame = [&](const Obstacle& obstacle) {
            const bool opposed = std::ranges::any_of(
                obstacles, [&](const Obstacle& other) { return glm::dot(other.normal, obstacle.normal) < -0.1; });
            return std::tuple(opposed, advance_of(obstacle) > 0, first_depth_of(obstacle));
        };
        const Obstacle culprit = *std::ranges::max_element(obstacles, {}, blame);
        if (advance_of(culprit) == 0 || (culprit.is_body && glm::dot(culprit.velocity, culprit.normal) <= 0))
            stuck_ = std::max(stuck_, escape.left);
        else
            crusher_ = culprit.object;
        passing_.push_back(culprit);
    }
}

} // namespace fold::physics
