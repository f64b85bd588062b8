#include "navigation/door_distances.hpp"

#include "navigation/ground.hpp"

#include <queue>

namespace fold::navigation {
namespace {

/// In a space with more openings, all count as touching, which keeps the measuring linear.
constexpr std::size_t max_measured_openings = 32;
/// Each round of a loop that enlarges the walker shortens the distances again. They settle far sooner than this, unless
/// it enlarges very little.
constexpr std::size_t most_visits_per_opening = 200;
constexpr float unreached = std::numeric_limits<float>::infinity();

using Parts = DoorDistances::Parts;

/// The line across an opening that a walker's centre can pass, flattened.
struct Sill {
    dvec3 middle{0};
    dvec3 part{0}; ///< From the middle of one part to that of the next.

    Sill(const Opening& opening, const dvec3& up, double radius)
        : middle(opening.centre() - up * glm::dot(opening.centre(), up)) {
        const dvec3 across = glm::cross(up, opening.normal());
        if (glm::length(across) < 0.5) return;
        const dvec3 unit = glm::normalize(across);
        const double half =
            glm::dot(glm::abs(dvec2(transform_vector(opening.opening_from_space, unit))), opening.half_size);
        part = unit * (2 * std::max(half - radius, 0.0) / door_parts);
    }

    dvec3 middle_of(int index) const { return middle + part * (index - (door_parts - 1) / 2.0); }
};

/// The distances from the parts of an exit, by way of an entry of the same space.
Parts by_way_of(const Sill& exit, const Sill& entry, const Parts& beyond) {
    Parts result;
    result.fill(unreached);
    for (int from = 0; from < door_parts; ++from) {
        for (int to = 0; to < door_parts; ++to) {
            const dvec3 offset = entry.middle_of(to) - exit.middle_of(from);
            const double distance = glm::length(offset);
            const double reach = std::abs(glm::dot(offset, exit.part)) + std::abs(glm::dot(offset, entry.part));
            const double gap = distance > 0 ? std::max(distance - reach / (2 * distance), 0.0) : 0;
            result[from] = std::min(result[from], beyond[to] + static_cast<float>(gap));
        }
    }
    return result;
}

/// With more openings than `most_measured` in a space, nothing is added for crossing it. Nothing if it does not settle.
std::optional<std::vector<Parts>> settle(const Scene& scene, const Topology& topology, SpaceId goal, double radius,
                                         std::size_t most_measured) {
    const auto openings = topology.openings();
    Parts none;
    none.fill(unreached);
    std::vector<Parts> distances(openings.size(), none);
    std::vector<bool> waiting(openings.size());
    using Ranked = std::pair<float, OpeningIndex>;
    std::priority_queue<Ranked, std::vector<Ranked>, std::greater<>> queue;
    const auto offer = [&](OpeningIndex exit, const Parts& from_exit) {
        const OpeningIndex entry = topology[exit].partner;
        if (!topology[entry].admits(Traveller::body)) return;
        float improved = unreached;
        for (int part = 0; part < door_parts; ++part) {
            // An entry's left is its exit's right.
            const float distance = from_exit[door_parts - 1 - part] / static_cast<float>(topology[entry].scale);
            if (distance < distances[entry][part]) improved = std::min(improved, distances[entry][part] = distance);
        }
        if (improved == unreached) return;
        waiting[entry] = true;
        queue.emplace(improved, entry);
    };

    std::vector<float> least_from(scene.frame_count(), unreached); // Of the spaces that are not measured.
    std::vector<std::optional<Sill>> sills(openings.size());
    least_from.at(goal.slot) = 0;
    for (const OpeningIndex exit : topology.openings_in(goal)) offer(exit, {});
    for (std::size_t visits = 0; !queue.empty();) {
        const auto [least, entry] = queue.top();
        queue.pop();
        const SpaceId here = topology[entry].space;
        if (!waiting[entry] || least >= least_from[here.slot]) continue;
        waiting[entry] = false;
        if (++visits > most_visits_per_opening * openings.size()) return std::nullopt;
        const auto exits = topology.openings_in(here);
        if (exits.size() > most_measured) {
            least_from[here.slot] = least;
            Parts alike;
            alike.fill(least);
            for (const OpeningIndex exit : exits) offer(exit, alike);
            continue;
        }
        if (!sills[entry]) {
            const dvec3 up = up_in(scene, here);
            for (const OpeningIndex exit : exits) sills[exit].emplace(topology[exit], up, radius);
        }
        const Parts beyond = distances[entry];
        for (const OpeningIndex exit : exits)
            offer(exit, exit == entry ? beyond : by_way_of(*sills[exit], *sills[entry], beyond));
    }
    return distances;
}

} // namespace

DoorDistances measure_door_distances(const Scene& scene, const Topology& topology, SpaceId goal, double walker_radius) {
    const auto openings = topology.openings();
    const bool resizes =
        std::any_of(openings.begin(), openings.end(), [](const Opening& one) { return one.scale != 1; });
    auto distances = settle(scene, topology, goal, resizes ? 0 : walker_radius, max_measured_openings);
    // With no space measured, all that is known is whether there is a way.
    if (!distances) distances = settle(scene, topology, goal, 0, 0);
    return {std::move(distances).value(), resizes};
}

} // namespace fold::navigation
