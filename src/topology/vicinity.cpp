#include "topology/vicinity.hpp"

#include "topology/bent_route.hpp"

#include <queue>
#include <unordered_set>

namespace fold {

Vicinity::Vicinity(const Topology& topology, const Place& place, double distance) : distance_(distance) {
    struct Step {
        Arrival arrival;
        OpeningIndex entry;

        bool operator<(const Step& other) const { return arrival.distance > other.arrival.distance; }
    };
    std::priority_queue<Step> steps;
    std::unordered_set<OpeningIndex> entered;
    const auto arrive = [&](SpaceId space, const Arrival& arrival, OpeningIndex exit) {
        std::vector<Arrival>& here = arrivals_[space];
        if (here.empty()) spaces_.push_back(space);
        here.push_back(arrival);
        for (const OpeningIndex index : topology.openings_in(space)) {
            const Opening& entry = topology[index];
            if (entry.mirror || index == exit || entered.contains(index)) continue;
            const dvec3 nearest = unfold(entry, dmat4(1)).nearest(arrival.position);
            const double total = arrival.distance + glm::distance(arrival.position, nearest) / arrival.scale;
            if (total <= distance)
                steps.push(
                    {{transform_point(entry.exit_from_entry, nearest), total, arrival.scale * entry.scale}, index});
        }
    };

    arrive(place.space, {.position = place.position}, no_opening);
    while (!steps.empty()) {
        const Step step = steps.top();
        steps.pop();
        if (entered.insert(step.entry).second)
            arrive(topology.exit_of(step.entry).space, step.arrival, topology[step.entry].partner);
    }
}

std::span<const Vicinity::Arrival> Vicinity::arrivals_in(SpaceId space) const {
    const auto here = arrivals_.find(space);
    if (here == arrivals_.end()) return {};
    return here->second;
}

} // namespace fold
