#include "render/lines/ropes.hpp"

#include "scene/effects.hpp"
#include "topology/bent_route.hpp"

#include <foldspace/scene/simulation_components.hpp>

#include <algorithm>

namespace fold::render {
namespace {

/// A rope is lit at its points, so even a taut one has many.
constexpr double metres_between_points = 0.15;
constexpr double fewest_rope_points = 16;
constexpr double most_rope_points = 128;

Place anchor_at(const Pose& pose, const dvec3& anchor) {
    return {transform_point(pose.space_from_local, anchor), pose.space};
}

/// Where an object is before anything runs.
Pose authored_pose(const Scene& scene, ObjectId object) {
    const ObjectId parent = scene.parent(object);
    const dmat4 parent_from_object = to_matrix(scene.transform(object));
    if (!parent) return {parent_from_object};
    if (scene.get<Space>(parent) != nullptr) return {parent_from_object, SpaceId{scene.own_frame(parent).value_or(0)}};
    const Pose above = scene.pose(parent);
    return {above.space_from_local * parent_from_object, above.space};
}

std::optional<RopeSpan> by_shortest_route(const Scene& scene, RopeSpan span) {
    if (span.from.space == span.to.space) return span;
    std::optional<std::vector<ObjectId>> portals = shortest_route(*scene.topology(), span.from, span.to);
    if (!portals) return std::nullopt;
    span.portals = std::move(*portals);
    return span;
}

/// Lays a rope out in the coordinates of its start, and then cuts it at its openings.
class RopeHanger {
public:
    RopeHanger(const Scene& scene, const CollisionWorld& world, const RopeSpan& span)
        : world_(world), topology_(world.topology()), span_(span) {
        const dvec3 gravity = scene.environment(span.from.space).gravity;
        down_ = glm::length(gravity) > 0 ? glm::normalize(gravity) : dvec3(0, -1, 0);
    }

    Course run() {
        if (!unfold_route()) return {};
        const dvec3 end = transform_point(inverse_affine(stages_.back().here_from_start), span_.to.position);
        // An anchor may not be through the last opening yet, though its body is.
        std::size_t count = apertures_.size();
        if (count > 0 && is_just_before(apertures_.back(), end)) --count;
        const double taut = length_of(wrap_taut(span_.from.position, std::span(apertures_).first(count), end));
        course_.push_back({.place = span_.from, .scale = span_.scale});
        last_ = span_.from.position;
        hang(end, count, std::max(span_.length, taut * (1 + span_.slack)));
        course_.back().joins_next = false;
        return std::move(course_);
    }

private:
    /// The part of the route that lies in one space.
    struct Leg {
        dmat4 here_from_start{1};
        SpaceId space;
        OpeningIndex entry = no_opening;
    };

    bool unfold_route() {
        stages_.push_back({.space = span_.from.space});
        for (const ObjectId portal : span_.portals) {
            const OpeningIndex entry = topology_.find(portal);
            if (entry == no_opening || topology_[entry].space != stages_.back().space) return false;
            stages_.back().entry = entry;
            const dmat4 here_from_start = stages_.back().here_from_start;
            Aperture aperture = unfold(topology_[entry], inverse_affine(here_from_start));
            // It bends round a rim, and not inside it.
            aperture.half_size = glm::max(aperture.half_size - span_.width * span_.scale / 2, aperture.half_size / 2.0);
            apertures_.push_back(aperture);
            stages_.push_back({topology_[entry].exit_from_entry * here_from_start, topology_.exit_of(entry).space});
        }
        return stages_.back().space == span_.to.space;
    }

    bool is_just_before(const Aperture& aperture, const dvec3& point) const {
        const dvec3 back = apertures_.size() > 1 ? apertures_[apertures_.size() - 2].centre : span_.from.position;
        const double height = aperture.height_of(point);
        return height > 0 && height < aperture.height_of(back) &&
               glm::distance(aperture.nearest(point), point) <= height + flush_distance;
    }

    /// The share of a drop from a point of the chord that no floor stops.
    double free_share(const dvec3& point, const dvec3& drop, std::size_t end) const {
        const double radius = span_.width * span_.scale / 2;
        if (glm::length(drop) < radius) return 1;
        std::size_t stage = stage_;
        while (stage < end && apertures_[stage].height_of(point) < 0) ++stage;
        const Leg& leg = stages_[stage];
        const Ray ray{{transform_point(leg.here_from_start, point), leg.space},
                      transform_vector(leg.here_from_start, drop)};
        const double clearance = radius / glm::length(drop);
        const std::optional<Hit> floor = world_.cast_ray(ray, 1 + clearance, {.bodies = false});
        return floor ? std::max(floor->t - clearance, 0.0) : 1;
    }

    /// A parabola of about that length from the last point.
    std::vector<dvec3> sagging_to(const dvec3& to, std::size_t end, double length) const {
        const double chord = glm::distance(last_, to);
        const double spare = std::max(length - chord, 0.0);
        const double sag = std::sqrt(3 * chord * spare / 8 + spare * spare / 4);
        const auto count =
            static_cast<int>(std::clamp(length / metres_between_points, fewest_rope_points, most_rope_points));
        std::vector<dvec3> points{last_};
        for (int index = 1; index <= count; ++index) {
            const double share = static_cast<double>(index) / count;
            const dvec3 point = glm::mix(last_, to, share);
            const dvec3 drop = down_ * (4 * sag * share * (1 - share));
            points.push_back(point + drop * free_share(point, drop, end));
        }
        return points;
    }

    /// Where a curve, from one of its points on, first goes behind an aperture's plane. It moves `index` on to there.
    static std::optional<dvec3> crossing_of(const Aperture& aperture, const std::vector<dvec3>& curve,
                                            std::size_t& index) {
        for (; index + 1 < curve.size(); ++index) {
            const double before = std::max(aperture.height_of(curve[index]), 0.0);
            const double after = aperture.height_of(curve[index + 1]);
            if (after < 0) return glm::mix(curve[index], curve[index + 1], before / (before - after));
        }
        return std::nullopt;
    }

    static bool holds(const Aperture& aperture, const dvec3& point) {
        const dvec3 offset = point - aperture.centre;
        const Opening outline{.half_size = aperture.half_size, .shape = aperture.shape};
        return outline.outline_holds({glm::dot(offset, aperture.right), glm::dot(offset, aperture.up)});
    }

    /// Where a rope that misses an aperture lies on its rim.
    dvec3 rest_on(std::size_t stage, const std::optional<dvec3>& crossing, const dvec3& to, std::size_t end) const {
        const Aperture& aperture = apertures_[stage];
        const dvec3 taut =
            wrap_taut(last_, std::span(apertures_).subspan(stage_, end - stage_), to)[stage - stage_ + 1];
        if (!crossing || !holds(aperture, glm::mix(taut, aperture.centre, -flush_distance))) return taut;
        const dvec3 offset = aperture.nearest(*crossing) - aperture.centre;
        const dvec2 across =
            dvec2(glm::dot(offset, aperture.right), glm::dot(offset, aperture.up)) / aperture.half_size;
        const bool round = aperture.shape == OpeningShape::ellipse;
        return aperture.centre + offset / (round ? std::max(glm::length(across), 1.0) : 1.0);
    }

    /// Goes on to a point, through the apertures before `end`.
    void hang(const dvec3& to, std::size_t end, double length) {
        const std::vector<dvec3> curve = sagging_to(to, end, length);
        std::vector<std::pair<std::size_t, dvec3>> crossings;
        std::size_t index = 0;
        for (std::size_t stage = stage_; stage < end; ++stage) {
            const std::optional<dvec3> crossing = crossing_of(apertures_[stage], curve, index);
            if (crossing && holds(apertures_[stage], *crossing)) {
                crossings.emplace_back(index, *crossing);
                continue;
            }
            const dvec3 rest = rest_on(stage, crossing, to, end);
            const double first = glm::distance(last_, rest);
            const double share = first / std::max(first + glm::distance(rest, to), flush_distance);
            hang(rest, stage, length * share);
            course_.pop_back();
            cross_at(rest);
            return hang(to, end, length * (1 - share));
        }
        std::size_t next = 1;
        for (const auto& [before, point] : crossings) {
            for (; next <= before; ++next) course_.push_back(step_to(curve[next]));
            cross_at(point);
        }
        for (; next < curve.size(); ++next) course_.push_back(step_to(curve[next]));
    }

    Waypoint step_to(const dvec3& point) {
        along_ += glm::distance(std::exchange(last_, point), point);
        const Leg& leg = stages_[stage_];
        return {.place = {transform_point(leg.here_from_start, point), leg.space},
                .along = along_,
                .scale = course_.back().scale};
    }

    void cross_at(const dvec3& point) {
        cross_opening(topology_, stages_[stage_].entry, step_to(point), course_);
        ++stage_;
    }

    const CollisionWorld& world_;
    const Topology& topology_;
    const RopeSpan& span_;
    dvec3 down_{0};
    std::vector<Leg> stages_;
    std::vector<Aperture> apertures_;
    Course course_;
    // Where the course has got to.
    std::size_t stage_ = 0;
    dvec3 last_{0};
    double along_ = 0;
};

} // namespace

std::optional<RopeSpan> span_of(const Scene& scene, ObjectId object, const Rope& rope) {
    const Pose pose = scene.pose(object);
    RopeSpan span{.from = pose.place(), .width = rope.width};
    if (!rope.to.empty()) {
        const ObjectId other = scene.find(rope.to);
        if (!other || !scene.in_world(other)) return std::nullopt;
        span.to = scene.pose(other).place();
        span.slack = rope.slack;
        return by_shortest_route(scene, span);
    }
    const auto* joint = scene.get<Joint>(object);
    if (joint == nullptr || (joint->type != Joint::Type::rope && joint->type != Joint::Type::spring))
        return std::nullopt;
    const bool sags = joint->type == Joint::Type::rope;
    span.from = anchor_at(pose, joint->anchor);
    span.scale = uniform_scale_of(pose) / uniform_scale_of(authored_pose(scene, object));
    if (const auto* route = scene.get<RopeRoute>(object)) {
        const bool has_end = route->other ? scene.contains(route->other) && scene.in_world(route->other) : true;
        if (route->broken || !has_end) return std::nullopt;
        span.to = anchor_at(route->other ? scene.pose(route->other) : Pose{dmat4(1), route->home}, route->far_anchor);
        span.portals = route->portals;
        span.length = sags ? route->length * span.scale : 0;
        return span;
    }
    const ObjectId other = scene.find(joint->to);
    if (!joint->to.empty() && (!other || !scene.in_world(other))) return std::nullopt;
    span.to = anchor_at(other ? scene.pose(other) : authored_pose(scene, object), joint->to_anchor);
    span.length = sags ? joint->length.value_or(0) * span.scale : 0;
    return by_shortest_route(scene, span);
}

Course hang_rope(const Scene& scene, const CollisionWorld& world, const RopeSpan& span) {
    return RopeHanger(scene, world, span).run();
}

} // namespace fold::render
