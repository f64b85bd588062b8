#include "physics/contact_rows.hpp"

#include <utility>

namespace fold::physics {
namespace {

/// Slower impacts do not bounce, so that things come to rest.
constexpr double least_bounce_speed = 0.3;
constexpr double max_push_speed = 3;
/// A point is the same as one of the last step within this share of the body's reach, if their normals agree.
constexpr double same_point_share = 0.1;
constexpr double unmoved_point_share = 0.005;
constexpr double same_normal_cosine = 0.95;
/// While others bounce, a point this near to touching holds.
constexpr double holding_distance = 1e-3;

/// Takes the last step's impulse at nearly the same point. Points come in much the same order at every step, so the
/// search starts after the last match.
Impulse take_nearest(RigidBody& body, const Impulse& at) {
    std::vector<Impulse>& impulses = body.impulses;
    const double reach_squared = body.shape.reach * body.shape.reach;
    double least = same_point_share * same_point_share * reach_squared;
    std::size_t nearest = impulses.size();
    std::size_t index = body.next_impulse;
    for (std::size_t tried = 0; tried < impulses.size(); ++tried, ++index) {
        if (index >= impulses.size()) index = 0;
        const dvec3 offset = impulses[index].point - at.point;
        const double squared = glm::dot(offset, offset);
        if (squared >= least || glm::dot(impulses[index].normal, at.normal) <= same_normal_cosine) continue;
        nearest = index;
        least = squared;
        if (squared < unmoved_point_share * unmoved_point_share * reach_squared) break;
    }
    if (nearest == impulses.size()) return {};
    body.next_impulse = nearest + 1;
    return std::exchange(impulses[nearest], {});
}

/// How a push at a point of one side acts on its body.
struct Lever {
    Lever(const RigidBody* body, const Side* side, const dvec3& point)
        : moves(body != nullptr), through(moves && side != body->sides.data() ? side : nullptr) {
        if (moves) arm = through != nullptr ? body->arm(*side, point) : point - side->centre;
    }

    Spatial push(const dvec3& direction) const {
        if (!moves) return Spatial::zero();
        const dvec3 own = through != nullptr ? direction * through->side_from_own : direction;
        return {own, glm::cross(arm, own)};
    }
    dvec3 drift_at(const dvec3& point) const { return through != nullptr ? through->drift.at(point) : dvec3(0); }

    bool moves;
    const Side* through;
    dvec3 arm{0};
};

} // namespace

void ContactRows::clear() {
    points_.clear();
    groups_.clear();
}

void ContactRows::add(Contact& contact, const Ends& ends, int substeps) {
    RigidBody& body = *contact.body;
    const Side& side = *contact.side;
    const bool own_side = &side == body.sides.data();
    const dmat3 side_from_body = own_side ? body.axes : side.side_from_own * body.axes / side.scale;
    const dvec3& normal = contact.patch.normal;
    const dvec3 along = glm::normalize(glm::cross(normal, dmat3(1)[std::abs(normal.x) < 0.7 ? 0 : 1]));
    const std::array<dvec3, 2> tangents{along, glm::cross(normal, along)};
    Group& group = groups_.emplace_back(Group{&contact,
                                              ends,
                                              points_.size(),
                                              contact.patch.count,
                                              contact.friction,
                                              body.now.scale * side.scale,
                                              {tangents[0] * side_from_body, tangents[1] * side_from_body}});

    // What rides a turntable must turn with it during the step, or it would creep outward.
    const Twist& surface = contact.surface;
    const dvec3 turning = glm::cross(surface.angular, body.velocity_at(side, side.centre) - surface.linear);
    group.drift_rate = {-glm::dot(turning, tangents[0]), -glm::dot(turning, tangents[1])};

    const Both velocities = ends.velocities();
    const dvec3 normal_in_body = normal * side_from_body;
    for (const collision::Patch::Point& touched : contact.patch.span()) {
        const dvec3& position = touched.position;
        const Lever first(&body, &side, position);
        const Lever second(contact.other, contact.other_side, position);
        const dvec3 drift =
            first.drift_at(position) - (second.moves ? second.drift_at(position) : surface.at(position));
        const auto row_along = [&](const dvec3& direction) {
            return ends.row({first.push(direction), second.push(-direction)}, glm::dot(direction, drift));
        };
        Point& point = points_.emplace_back(row_along, normal, tangents);
        point.normal.error = touched.distance;
        point.approach = -point.normal.speed(velocities);
        point.kept = {first.arm * body.axes / body.now.scale, normal_in_body};

        const Impulse last = take_nearest(body, point.kept);
        point.normal.impulse = last.pressure / substeps;
        for (int index = 0; index < 2; ++index) {
            point.tangents[index].impulse = glm::dot(last.friction, group.tangents[index]) / substeps;
            point.tangents[index].drift -= group.drift_rate[index] * (dt / substeps / 2);
        }

        const auto& [u, v] = point.tangents;
        const double uu = u.yield;
        const double vv = v.yield;
        const double uv = dot_both(u.direction, v.response);
        const double greatest = (uu + vv) / 2 + std::sqrt((uu - vv) * (uu - vv) / 4 + uv * uv);
        point.sliding_mass = u.mass > 0 || v.mass > 0 ? 1 / greatest : 0;
        const double determinant = uu * vv - uv * uv;
        const bool invertible = determinant > 1e-9 * greatest * greatest;
        point.friction_mass =
            invertible ? dvec3(vv, uu, -uv) / determinant : dvec3(point.sliding_mass, point.sliding_mass, 0);
    }
}

void ContactRows::add_rider(const Ends& ends, const dvec3& arm, const dvec3& down, double impulse) {
    groups_.push_back({.ends = ends, .first = points_.size(), .count = 1});
    const Row unused = ends.row({Spatial::zero(), Spatial::zero()}, 0);
    Row bearing = ends.row({Spatial(down, glm::cross(arm, down)), Spatial(-down, dvec3(0))}, 0);
    bearing.impulse = impulse;
    points_.emplace_back([&](const dvec3& /*way*/) { return unused; }, down, std::array{down, down}).normal = bearing;
}

double ContactRows::gap_of(const Point& point, const Both& moved, double elapsed) {
    return point.normal.error + dot_both(point.normal.direction, moved) + point.normal.drift * elapsed;
}

void ContactRows::warm_start(const SolverPass& pass) {
    for (const Group& group : groups_) {
        Both velocities = group.ends.velocities();
        for (Point& point : points_of(group)) {
            add_both(velocities, point.normal.response, point.normal.impulse);
            for (int index = 0; index < 2; ++index) {
                Row& tangent = point.tangents[index];
                tangent.drift += group.drift_rate[index] * pass.substep;
                add_both(velocities, tangent.response, tangent.impulse);
            }
        }
        group.ends.set_velocities(velocities);
    }
}

/// Friction is a disc, so no choice of axes shows. What sticks is solved exactly, and what slides is held straight
/// against its motion.
inline double ContactRows::rub(Point& point, double limit, Both& velocities) {
    auto& [u, v] = point.tangents;
    const dvec2 old(u.impulse, v.impulse);
    const dvec2 speed(u.speed(velocities), v.speed(velocities));
    const dvec3& mass = point.friction_mass;
    dvec2 total = old - dvec2(mass.x * speed.x + mass.z * speed.y, mass.z * speed.x + mass.y * speed.y);
    if (glm::dot(total, total) > limit * limit) {
        total = old - speed * point.sliding_mass;
        const double squared = glm::dot(total, total);
        if (squared > limit * limit) total *= limit / std::sqrt(squared);
    }
    return u.apply(total.x, velocities) + v.apply(total.y, velocities);
}

double ContactRows::solve(const SolverPass& pass) {
    double change = 0;
    for (const Group& group : groups_) {
        Both velocities = group.ends.velocities();
        const Both moved = group.ends.moved();
        const Softness& softness = pass.contact[group.count - 1];
        // Going one way and then back favours no corner.
        const auto point_at = [&](std::size_t index) -> Point& {
            return points_[group.first + (pass.corrects ? index : group.count - 1 - index)];
        };
        for (std::size_t index = 0; index < group.count; ++index) {
            Point& point = point_at(index);
            const double gap = gap_of(point, moved, pass.elapsed);
            const double total =
                pass.wanted_by_gap(point.normal, velocities, gap, softness, max_push_speed * group.scale);
            if (total != point.normal.impulse) change = std::max(change, point.normal.apply(total, velocities));
        }
        for (std::size_t index = 0; pass.rubs && index < group.count; ++index) {
            Point& point = point_at(index);
            const double limit = group.friction * point.normal.impulse;
            if (limit > 0 || point.tangents[0].impulse != 0 || point.tangents[1].impulse != 0)
                change = std::max(change, rub(point, limit, velocities));
        }
        group.ends.set_velocities(velocities);
    }
    return change;
}

void ContactRows::end_substep() {
    for (Point& point : points_) point.total += point.normal.impulse;
}

void ContactRows::finish(int substeps) {
    for (const Group& group : groups_) {
        if (group.contact == nullptr) continue;
        Contact& contact = *group.contact;
        const Both moved = group.ends.moved();
        for (Point& point : points_of(group)) {
            contact.impulse += point.total;
            contact.final_gap = std::min(contact.final_gap, gap_of(point, moved, dt));
            if (point.normal.impulse <= 0) continue;
            point.kept.pressure = point.normal.impulse * substeps;
            point.kept.friction =
                (group.tangents[0] * point.tangents[0].impulse + group.tangents[1] * point.tangents[1].impulse) *
                static_cast<double>(substeps);
            contact.body->impulses.push_back(point.kept);
        }
    }
}

void ContactRows::bounce(int rounds) {
    const auto rebound_of = [](const Group& group, const Point& point) {
        const bool struck = group.contact != nullptr && group.contact->restitution > 0 && group.contact->impulse > 0 &&
                            point.approach > least_bounce_speed * group.scale;
        // All of a face that strikes bounces, though the first of its points to be solved may have stopped it alone.
        const bool touched = struck && (point.total > 0 || gap_of(point, group.ends.moved(), dt) < holding_distance);
        return touched ? point.approach * group.contact->restitution : 0;
    };
    const auto bounces = [&](const Group& group) {
        return std::ranges::any_of(points_of(group), [&](const Point& point) { return rebound_of(group, point) > 0; });
    };
    if (std::ranges::none_of(groups_, bounces)) return;

    // From here on a row's error is the speed that it must not fall below.
    for (const Group& group : groups_) {
        for (Point& point : points_of(group)) {
            const double rebound = rebound_of(group, point);
            const double gap = gap_of(point, group.ends.moved(), dt);
            point.normal.error = rebound > 0 || gap < holding_distance ? rebound : -infinity;
            point.normal.impulse = 0;
        }
    }
    constexpr double settled_speed = 1e-6;
    double change = infinity;
    for (int round = 0; round < rounds && change > settled_speed; ++round) {
        change = 0;
        for (const Group& group : groups_) {
            Both velocities = group.ends.velocities();
            for (Point& point : points_of(group)) {
                Row& row = point.normal;
                if (row.error >= 0)
                    change = std::max(change, row.apply(std::max(row.wanted(velocities, -row.error), 0.0), velocities));
            }
            group.ends.set_velocities(velocities);
        }
    }
    for (const Group& group : groups_)
        for (const Point& point : points_of(group))
            if (group.contact != nullptr) group.contact->impulse += point.normal.impulse;
}

} // namespace fold::physics
