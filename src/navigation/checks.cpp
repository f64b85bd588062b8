#include "navigation/checks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fold {

Result<> check_walker(const Walker& walker, double scale) {
    const auto within = [](double value, double low, double high) { return value >= low && value <= high; };
    const bool fits = within(walker.radius, 0.005, 50) && within(walker.height, 0.02, 100);
    const bool climbs = within(walker.step_height, 0, walker.height / 2) && within(walker.max_slope_degrees, 1, 85);
    if (fits && climbs && within(scale, 1e-3, 1e3)) return {};
    return fail(
        "bad-walker",
        fmt::format(
            "No path can be found for a radius of {} m, a height of {} m, a step of {} m, a slope of {}° and a "
            "scale of {}. Give a radius from 0.005 to 50, a height from 0.02 to 100, a step of at most half the "
            "height, a slope from 1 to 85 and a scale from 0.001 to 1000.",
            walker.radius, walker.height, walker.step_height, walker.max_slope_degrees, scale));
}

std::vector<Finding> check_walkers(const Scene& scene) {
    std::vector<Finding> found;
    const auto judge = [&](ObjectId object, const Walker& walker) {
        if (const Result<> usable = check_walker(walker); !usable)
            found.push_back({usable.error(), Severity::warning, object});
    };
    for (const ObjectId object : scene.with<Agent>()) judge(object, walker_of(*scene.get<Agent>(object)));
    for (const ObjectId object : scene.with<Player>()) {
        const Player& player = *scene.get<Player>(object);
        const double step_height = std::min(player.step_height, player.height / 2);
        judge(object, {player.radius, player.height, step_height, player.max_slope_degrees});
    }
    return found;
}

} // namespace fold
