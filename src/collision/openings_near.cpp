// Finding the few openings that matter to a shape, in a space that may have thousands.
#include "collision/state.hpp"

#include <algorithm>

namespace fold::collision {
namespace {

/// A space with no more than this needs no tree.
constexpr std::size_t few_openings = 8;

Bounds outline_bounds(const Opening& opening) {
    const dvec3 half = glm::abs(dvec3(opening.space_from_opening[0])) * opening.half_size.x +
                       glm::abs(dvec3(opening.space_from_opening[1])) * opening.half_size.y + flush_distance;
    return {opening.centre() - half, opening.centre() + half};
}

} // namespace

void index_openings(CollisionWorld::State& state) {
    const Topology& topology = *state.topology;
    state.opening_bounds.clear();
    state.opening_trees.clear();
    const auto is_window = [](const Opening& opening) { return !opening.passes_bodies || opening.mirror; };
    state.has_windows = std::ranges::any_of(topology.openings(), is_window);
    std::map<std::uint32_t, std::vector<BoundsTree::Entry>> by_space;
    for (OpeningIndex index = 0; index < topology.openings().size(); ++index) {
        const Opening& opening = topology[index];
        state.opening_bounds.push_back(outline_bounds(opening));
        if (topology.openings_in(opening.space).size() > few_openings)
            by_space[opening.space.slot].push_back({state.opening_bounds.back(), index});
    }
    for (auto& [slot, entries] : by_space) state.opening_trees[slot].add(entries);
}

void measure_openings(CollisionWorld& world) {
    double fastest = 0;
    for (const Opening& opening : world.topology().openings()) {
        const Twist velocity = velocity_of(world, opening.portal);
        if (velocity.still()) continue;
        const double at_rim = glm::length(velocity.angular) * glm::length(opening.half_size);
        fastest = std::max(fastest, glm::length(velocity.at(opening.centre())) + at_rim);
    }
    world.state().fastest_opening = fastest;
}

double fastest_opening(const CollisionWorld& world) {
    return world.state().fastest_opening;
}

std::vector<OpeningIndex> openings_near(const CollisionWorld& world, SpaceId space, SweptBox box, double seconds) {
    const CollisionWorld::State& state = world.state();
    // Twice over, since the speed is that at the end of the time.
    box.half_size += 2 * state.fastest_opening * seconds;
    std::vector<OpeningIndex> found;
    const std::span<const OpeningIndex> all = world.topology().openings_in(space);
    if (all.size() > few_openings) {
        state.opening_trees.at(space.slot).collect(box, found);
        std::sort(found.begin(), found.end());
        return found;
    }
    for (const OpeningIndex index : all)
        if (box.touches(state.opening_bounds[index])) found.push_back(index);
    return found;
}

const Opening* last_entry_of(const Topology& topology, const RuntimePose& pose) {
    const Opening* straddled = nullptr;
    for (const OpeningIndex exit : topology.openings_in(pose.pose.space)) {
        const Opening& entry = topology.exit_of(exit);
        if (entry.exit_from_entry == pose.last_transition) return &entry;
        if (topology[exit].portal == pose.straddles) straddled = &entry;
    }
    // The opening has moved since.
    return straddled;
}

} // namespace fold::collision
