#include "navigation/guide.hpp"

namespace fold::navigation {
namespace {

/// With more aims than this, the bound costs more than it saves.
constexpr std::size_t max_aims = 16 * door_parts;

/// The shortest line from one point to another by way of a segment.
double distance_by(const dvec2& from, const dvec2& left, const dvec2& right, const dvec2& to) {
    if (left == right) return glm::distance(from, left) + glm::distance(left, to);
    const dvec2 along = right - left;
    const double before = std::abs(glm::dot(from - left, left_of(along)));
    const double after = std::abs(glm::dot(to - left, left_of(along)));
    const dvec2 crossing = glm::mix(from, to, before + after > 0 ? before / (before + after) : 0);
    const dvec2 by = left + along * nearest_along(left, right, crossing);
    return glm::distance(from, by) + glm::distance(by, to);
}

} // namespace

Spot locate(Atlas& atlas, const Place& place, double scale) {
    Spot best;
    for (WalkMesh* mesh : atlas.meshes(place.space, scale))
        if (Spot spot = mesh->locate(place.position); !spot.cells.empty() && spot.cost < best.cost)
            best = std::move(spot);
    return best;
}

Guide::Guide(Atlas& atlas, const PathQuery& query)
    : atlas_(atlas), goal_(query.to), door_distances_(atlas.door_distances(query.to.space, query.scale)) {
    if (const Spot spot = locate(atlas, query.to, query.scale); !spot.cells.empty())
        goal_mover_ = spot.cells.front()->mesh->mover();
}

const Guide::Directions& Guide::directions(WalkMesh& mesh) {
    const auto [entry, fresh] = directions_.try_emplace(&mesh);
    Directions& result = entry->second;
    if (!fresh) return result;
    result.aims.reserve(std::min(door_parts * mesh.doorways().size(), max_aims) + 1);
    const double clearance = door_distances_.whole_width ? 0 : mesh.grid().walker.radius;
    for (const Doorway& doorway : mesh.doorways()) {
        const double width = 2 * std::max(doorway.half_width() - clearance, 0.0) / door_parts;
        for (int part = 0; doorway.passable && part < door_parts; ++part) {
            const double remaining = door_distances_.by_opening[doorway.opening][part] / mesh.scale();
            if (remaining == infinity) continue;
            result.aims.push_back(
                {doorway.point(width * (part - (door_parts - 1) / 2.0), 0), remaining - width / 2, &doorway});
            result.least_remaining = std::min(result.least_remaining, remaining);
        }
    }
    if (mesh.space() == goal_.space && mesh.mover() == goal_mover_) {
        const Spot spot = mesh.locate(goal_.position);
        for (Cell* cell : spot.cells) cell->goal_of = atlas_.call();
        if (!spot.cells.empty()) {
            result.goal = plan(spot.position);
            result.aims.push_back({result.goal, 0});
            result.least_remaining = 0;
        }
    }
    if (result.aims.size() > max_aims) result.aims.clear();
    std::sort(result.aims.begin(), result.aims.end(),
              [](const Aim& left, const Aim& right) { return left.remaining < right.remaining; });
    return result;
}

double Guide::bound(const Directions& directions, const Doorway* only, const dvec2& from, const dvec2& left,
                    const dvec2& right) {
    const double to_segment = glm::distance(from, glm::mix(left, right, nearest_along(left, right, from)));
    const double any_way = to_segment + directions.least_remaining;
    double least = directions.aims.empty() ? any_way : infinity;
    for (const Aim& aim : directions.aims)
        if ((only == nullptr || aim.doorway == only) && to_segment + aim.remaining < least &&
            (least == infinity || glm::distance(from, aim.position) + aim.remaining < least))
            least = std::min(least, distance_by(from, left, right, aim.position) + aim.remaining);
    return std::max(least, any_way);
}

} // namespace fold::navigation
