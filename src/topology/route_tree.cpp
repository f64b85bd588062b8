#include "topology/route_tree.hpp"

#include <algorithm>
#include <queue>

namespace fold {
namespace {

/// A branch that may be added. Candidates are ranked by a line that goes to the nearest point of each aperture in turn.
struct Candidate {
    double length = 0;
    dvec3 reached{0};
    std::uint32_t parent = 0;
    OpeningIndex opening = no_opening;
    double at_least = 0;

    bool operator<(const Candidate& other) const { return length > other.length; }
};

/// No point of one aperture is nearer than this to a point of the other.
double gap_between(const Aperture& first, const Aperture& second) {
    const double distance = glm::distance(first.centre, second.centre);
    if (distance == 0) return 0;
    const dvec3 direction = (second.centre - first.centre) / distance;
    return std::max(0.0, distance - first.reach_along(direction) - second.reach_along(direction));
}

/// Whether a line can go in at the front of `first` and then at the front of `second`.
bool follows(const Aperture& first, const Aperture& second) {
    return first.height_of(second.centre) < second.reach_along(first.normal) &&
           second.height_of(first.centre) > -first.reach_along(second.normal);
}

} // namespace

RouteTree::RouteTree(const Topology& topology, const Place& place, Traveller traveller, const Limits& limits)
    : start_(place.position) {
    std::priority_queue<Candidate> candidates;
    std::unordered_map<OpeningIndex, std::uint8_t> uses;
    const auto add = [&](const Branch& branch, double length, const dvec3& reached) {
        const auto index = static_cast<std::uint32_t>(branches_.size());
        branches_.push_back(branch);
        std::vector<std::uint32_t>& in_space = by_space_[branch.space];
        if (in_space.empty()) spaces_.push_back(branch.space);
        in_space.push_back(index);
        for (const OpeningIndex next : topology.openings_in(branch.space)) {
            if (!topology.exit_of(next).admits(traveller)) continue;
            const Aperture aperture = unfold(topology[next], branch.start_from_space);
            double at_least = glm::distance(start_, aperture.nearest(start_));
            if (index == root) {
                if (aperture.height_of(start_) < -1e-9) continue;
            } else {
                if (!topology.may_enter(topology[branch.opening].partner, next, traveller)) continue;
                if (!follows(branch.aperture, aperture)) continue;
                at_least = std::max(at_least, branch.at_least + gap_between(branch.aperture, aperture));
            }
            const dvec3 nearest = aperture.nearest(reached);
            if (at_least <= limits.distance)
                candidates.push({length + glm::distance(reached, nearest), nearest, index, next, at_least});
        }
    };

    add({.space = place.space}, 0, start_);
    while (!candidates.empty() && branches_.size() < limits.branches) {
        const Candidate next = candidates.top();
        candidates.pop();
        std::uint8_t& used = uses[next.opening];
        if (used == limits.routes_per_opening) continue;
        ++used;
        const dmat4 start_from_parent = branches_[next.parent].start_from_space;
        const Opening& beyond = topology.exit_of(next.opening);
        add({.parent = next.parent,
             .opening = next.opening,
             .space = beyond.space,
             .start_from_space = start_from_parent * beyond.exit_from_entry,
             .aperture = unfold(topology[next.opening], start_from_parent),
             .at_least = next.at_least},
            next.length, next.reached);
    }
}

std::optional<RouteTree::Line> RouteTree::line_by(std::uint32_t branch, const dvec3& unfolded) const {
    Line line;
    for (; branch != root; branch = branches_[branch].parent) line.branches.push_back(branch);
    line.branches.push_back(root);
    std::reverse(line.branches.begin(), line.branches.end());
    std::vector<Aperture> apertures;
    apertures.reserve(line.branches.size());
    for (std::size_t index = 1; index < line.branches.size(); ++index)
        apertures.push_back(branches_[line.branches[index]].aperture);
    auto points = pull_taut(start_, apertures, unfolded);
    if (!points) return std::nullopt;
    line.points = std::move(*points);
    line.length = length_of(line.points);
    return line;
}

double RouteTree::least_distance_by(std::uint32_t branch, const dvec3& unfolded) const {
    const Aperture& aperture = branches_[branch].aperture;
    const double straight = glm::distance(start_, unfolded);
    if (branch == root) return straight;
    if (aperture.height_of(unfolded) > 1e-9) return infinity;
    return std::max(straight, branches_[branch].at_least + glm::distance(unfolded, aperture.nearest(unfolded)));
}

double RouteTree::least_distance_to(const Place& place) const {
    double least = infinity;
    if (const auto in_space = by_space_.find(place.space); in_space != by_space_.end())
        for (const std::uint32_t index : in_space->second)
            least = std::min(
                least, least_distance_by(index, transform_point(branches_[index].start_from_space, place.position)));
    return least;
}

std::vector<RouteTree::Line> RouteTree::lines_to(const Place& place, std::size_t count, double distance) const {
    std::vector<Line> lines;
    const auto in_space = by_space_.find(place.space);
    if (in_space == by_space_.end() || count == 0) return lines;
    for (const std::uint32_t index : in_space->second) {
        const dvec3 end = transform_point(branches_[index].start_from_space, place.position);
        if (const double least = least_distance_by(index, end); least > distance || least == infinity) continue;
        auto line = line_by(index, end);
        if (!line || !(line->length <= distance)) continue;
        const auto longer =
            std::find_if(lines.begin(), lines.end(), [&](const Line& other) { return other.length > line->length; });
        lines.insert(longer, std::move(*line));
        if (lines.size() > count) lines.pop_back();
        if (lines.size() == count) distance = lines.back().length;
    }
    return lines;
}

} // namespace fold
