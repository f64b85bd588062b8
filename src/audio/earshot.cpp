#include "audio/earshot.hpp"

#include <algorithm>
#include <cmath>

namespace fold {
namespace {

/// A source is no louder inside this many metres.
constexpr double full_gain_distance = 1;
constexpr double fade_share_of_range = 0.2;
constexpr double wall_gain = 0.35;
constexpr double wall_high_gain = 0.15;
/// A bend of one radian adds this to what the gain is divided by. High notes bend less readily.
constexpr double bend_loss = 0.4;
constexpr double bend_high_loss = 0.8;
/// A rim usually lies along a wall or a floor, which must not count as being in the way.
constexpr double rim_clearance = 0.02;

dvec3 clear_of_rim(const Aperture& aperture, const dvec3& point) {
    const double share = std::min(0.5, rim_clearance / std::min(aperture.half_size.x, aperture.half_size.y));
    return glm::mix(point, aperture.centre, share);
}

/// The unit direction of each stretch that has one. A listener in an opening's plane starts with one that has none.
std::vector<dvec3> headings(std::span<const dvec3> points) {
    std::vector<dvec3> result;
    for (std::size_t index = 1; index < points.size(); ++index) {
        const dvec3 step = points[index] - points[index - 1];
        if (glm::length(step) > 1e-6) result.push_back(glm::normalize(step));
    }
    return result;
}

} // namespace

Earshot::Earshot(const CollisionWorld& world, const Pose& listener, double range)
    : world_(world), listener_from_space_(glm::transpose(dmat3(rigid_pose(listener.space_from_local)))),
      scale_(glm::length(dvec3(listener.space_from_local[1]))),
      tree_(world.topology(), listener.place(), Traveller::sound, {.distance = range * scale_}) {}

std::vector<RouteTree::Line> Earshot::lines_from(const Place& source, const SoundQuery& query) const {
    if (!(scale_ > 0) || !(query.range > 0)) return {};
    return tree_.lines_to(source, query.routes, query.range * scale_);
}

SoundStretch Earshot::stretch(const RouteTree::Line& line, std::size_t index, ObjectId source) const {
    const Topology& topology = world_.topology();
    const RouteTree::Branch& branch = tree_[line.branches[index]];
    const dmat4 space_from_start = inverse_affine(branch.start_from_space);
    dvec3 near = line.points[index];
    dvec3 far = line.points[index + 1];
    SoundStretch result{.from = {transform_point(space_from_start, far), branch.space},
                        .to = transform_point(space_from_start, near),
                        .length = glm::distance(near, far) / scale_};
    if (result.length < 2 * rim_clearance) return result;

    OpeningIndex exit = no_opening;
    if (index > 0) near = clear_of_rim(branch.aperture, near);
    if (index + 1 < line.branches.size()) {
        const RouteTree::Branch& before = tree_[line.branches[index + 1]];
        far = clear_of_rim(before.aperture, far);
        exit = before.opening;
    }
    near = transform_point(space_from_start, near);
    far = transform_point(space_from_start, far);
    result.blocked =
        topology.first_crossing({{far, branch.space}, near - far}, 0, 1 - 1e-6, Traveller::sound, exit).has_value() ||
        world_.blocked({near, branch.space}, far, {.traveller = Traveller::sound, .bodies = false, .ignore = source});
    return result;
}

SoundRoute Earshot::describe(const RouteTree::Line& line, const SoundQuery& query) const {
    SoundRoute route{.distance = line.length / scale_};
    for (std::size_t index = line.branches.size(); index-- > 0;) {
        route.stretches.push_back(stretch(line, index, query.source));
        if (index > 0) route.portals.push_back(world_.topology().exit_of(tree_[line.branches[index]].opening).portal);
        if (!route.stretches.back().blocked) continue;
        route.gain *= wall_gain;
        route.high_gain *= wall_high_gain;
    }

    const std::vector<dvec3> directions = headings(line.points);
    if (!directions.empty()) route.direction = listener_from_space_ * directions.front();
    double bend = 0;
    for (std::size_t index = 1; index < directions.size(); ++index)
        bend += std::acos(std::clamp(glm::dot(directions[index - 1], directions[index]), -1.0, 1.0));

    const double fade = glm::smoothstep(0.0, fade_share_of_range, 1 - route.distance / query.range);
    route.gain *= fade * full_gain_distance / std::max(route.distance, full_gain_distance) / (1 + bend_loss * bend);
    route.high_gain /= 1 + bend_high_loss * bend;
    return route;
}

std::vector<SoundRoute> sound_routes(const CollisionWorld& world, const Place& source, const Pose& listener,
                                     const SoundQuery& query) {
    const Earshot earshot(world, listener, query.range);
    std::vector<SoundRoute> routes;
    for (const RouteTree::Line& line : earshot.lines_from(source, query))
        routes.push_back(earshot.describe(line, query));
    return routes;
}

} // namespace fold
