#include "network/interpolation.hpp"

#include "topology/route_tree.hpp"

namespace fold::network {
namespace {

/// Between two snapshots nothing goes further than this without being put there.
constexpr double longest_move = 200;
/// Most moves are far shorter, and looking no further is cheap.
constexpr double usual_move = 3;
constexpr std::size_t candidate_routes = 4;

/// A taut line from the earlier moment to the later, with each stretch's space.
struct Way {
    struct Stretch {
        SpaceId space;
        dmat4 end_from_space{1};
        double length = 0;
    };

    std::vector<Stretch> stretches;
    std::vector<dvec3> points; ///< In the later moment's coordinates.
};

/// The openings crossed are not sent, since a lost packet would lose them. Only a few short routes have their number.
std::optional<Way> way_between(const Topology& topology, const Moment& from, const Moment& to) {
    const std::uint32_t crossed = to.crossings - from.crossings;
    const double direct =
        from.space == to.space ? glm::distance(from.centre().position, to.centre().position) : infinity;
    const Way straight{{{to.space, dmat4(1), direct}}, {from.centre().position, to.centre().position}};
    if (crossed == 0) return direct <= longest_move ? std::optional(straight) : std::nullopt;
    for (const double distance : {usual_move, longest_move}) {
        const RouteTree tree(topology, to.centre(), Traveller::body, {.distance = distance, .branches = 256});
        for (const RouteTree::Line& line : tree.lines_to(from.centre(), candidate_routes + crossed, distance)) {
            if (line.branches.size() - 1 != crossed) continue;
            Way way{.points = {line.points.rbegin(), line.points.rend()}};
            for (std::size_t index = line.branches.size(); index-- > 0;) {
                const RouteTree::Branch& branch = tree[line.branches[index]];
                way.stretches.push_back(
                    {branch.space, branch.start_from_space, glm::distance(line.points[index], line.points[index + 1])});
            }
            return way;
        }
        // It went in and came back.
        if (crossed % 2 == 0 && direct <= usual_move) return straight;
    }
    return std::nullopt;
}

} // namespace

std::optional<dmat4> passage_between(const Topology& topology, const Moment& from, const Moment& to) {
    const bool forward = from.crossings <= to.crossings;
    const std::optional<Way> way = forward ? way_between(topology, from, to) : way_between(topology, to, from);
    if (!way) return std::nullopt;
    const dmat4& later_from_earlier = way->stretches.front().end_from_space;
    return forward ? later_from_earlier : inverse_affine(later_from_earlier);
}

Moment interpolate(const Topology& topology, const Moment& from, const Moment& to, double share) {
    if (share >= 1) return to;
    const std::optional<Way> way = share > 0 ? way_between(topology, from, to) : std::nullopt;
    if (!way) return from;
    std::size_t index = 0;
    double left = share * length_of(way->points);
    for (; index + 1 < way->stretches.size() && left > way->stretches[index].length; ++index)
        left -= way->stretches[index].length;
    const Way::Stretch& stretch = way->stretches[index];
    const dvec3 centre =
        glm::mix(way->points[index], way->points[index + 1], stretch.length > 0 ? left / stretch.length : 0);

    const Transform here_from_end = to_transform(inverse_affine(stretch.end_from_space));
    const Transform end_from_start = to_transform(way->stretches.front().end_from_space);
    const double growth = end_from_start.scale.y;
    Moment result{.space = stretch.space, .crossings = from.crossings + static_cast<std::uint32_t>(index)};
    result.own_centre = here_from_end.scale.y * glm::mix(growth * from.own_centre, to.own_centre, share);
    result.transform.scale = here_from_end.scale.y * glm::mix(growth * from.transform.scale, to.transform.scale, share);
    result.transform.rotation = here_from_end.rotation * glm::slerp(end_from_start.rotation * from.transform.rotation,
                                                                    to.transform.rotation, share);
    result.transform.position =
        transform_point(inverse_affine(stretch.end_from_space), centre) - result.transform.rotation * result.own_centre;
    return result;
}

} // namespace fold::network
