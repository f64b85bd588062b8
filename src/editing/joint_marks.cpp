#include "core/geometry.hpp"

#include <foldspace/editing/joint_marks.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <algorithm>

namespace fold::editing {
namespace {

/// Of the size: an anchor's cross, an arrow's head, and the ticks at a slider's ends.
constexpr double detail_share = 0.12;
constexpr double degrees_a_chord = 5;

dvec3 square_to(const dvec3& axis) {
    return glm::normalize(glm::cross(axis, dmat3(1)[std::abs(axis.x) < 0.7 ? 0 : 1]));
}

class JointMarker {
public:
    JointMarker(const Scene& scene, ObjectId object, double size)
        : scene_(scene), pose_(scene.pose(object)), size_(size), detail_(size * detail_share) {}

    void add_joint(const Joint& joint) {
        const Place anchor = place_in(pose_, joint.anchor);
        add_anchor(anchor);
        const dvec3 along = transform_vector(pose_.space_from_local, joint.axis);
        const dvec3 axis = glm::length(along) > 0 ? glm::normalize(along) : dvec3(0, 1, 0);
        if (joint.type == Joint::Type::hinge || joint.type == Joint::Type::slider)
            add_arrow(anchor.position - axis * size_, axis * (2 * size_));
        if (joint.type == Joint::Type::hinge) add_swing(joint, anchor.position, axis);
        if (joint.type == Joint::Type::slider && joint.limits) add_travel(*joint.limits, anchor.position, axis);

        const ObjectId other = scene_.find(joint.to);
        const bool spans = joint.type == Joint::Type::rope || joint.type == Joint::Type::spring;
        if (!other && (!spans || !joint.to.empty())) return;
        const Place end = place_in(other ? scene_.pose(other) : pose_, spans ? joint.to_anchor : dvec3(0));
        if (spans) add_anchor(end);
        add_tie(anchor, end);
    }

    void add_field(const GravityField& field) {
        const dvec3 down = transform_vector(rigid_pose(pose_.space_from_local), field.gravity);
        if (glm::length(down) > 0) add_arrow(pose_.place().position, glm::normalize(down) * (2 * size_));
    }

    std::vector<JointMark> take() { return std::move(marks_); }

private:
    using Kind = JointMark::Kind;

    static Place place_in(const Pose& pose, const dvec3& point) {
        return {transform_point(pose.space_from_local, point), pose.space};
    }

    void add(Kind kind, std::vector<dvec3> points) { marks_.push_back({kind, pose_.space, std::move(points)}); }

    void add_anchor(const Place& place) {
        for (int axis = 0; axis < 3; ++axis) {
            const dvec3 arm = dmat3(detail_)[axis];
            marks_.push_back({Kind::anchor, place.space, {place.position - arm, place.position + arm}});
        }
    }

    void add_arrow(const dvec3& tail, const dvec3& shaft) {
        const dvec3 tip = tail + shaft;
        const dvec3 axis = glm::normalize(shaft);
        add(Kind::axis, {tail, tip});
        for (const dvec3& aside : {square_to(axis), glm::cross(axis, square_to(axis))})
            add(Kind::axis, {tip + (aside / 2.0 - axis) * detail_, tip, tip - (aside / 2.0 + axis) * detail_});
    }

    /// A fan that the body sweeps, or with no limits a ring.
    void add_swing(const Joint& joint, const dvec3& anchor, const dvec3& axis) {
        dvec3 arm = pose_.place().position - anchor;
        arm -= axis * glm::dot(arm, axis);
        arm = glm::length(arm) > detail_ ? glm::normalize(arm) * std::max(glm::length(arm), size_)
                                         : square_to(axis) * size_;
        const dvec2 limits = joint.limits.value_or(dvec2(0, 360));
        const double least = std::min(limits.x, limits.y);
        const double span = std::min(std::abs(limits.y - limits.x), 360.0);
        const int chords = 1 + static_cast<int>(span / degrees_a_chord);
        std::vector<dvec3> fan;
        if (joint.limits) fan.push_back(anchor);
        for (int chord = 0; chord <= chords; ++chord)
            fan.push_back(anchor + turn_by(axis * glm::radians(least + span * chord / chords)) * arm);
        if (joint.limits) fan.push_back(anchor);
        add(Kind::limits, std::move(fan));
    }

    void add_travel(const dvec2& limits, const dvec3& anchor, const dvec3& axis) {
        add(Kind::limits, {anchor + axis * limits.x, anchor + axis * limits.y});
        const dvec3 aside = square_to(axis) * detail_;
        const dvec3 across = glm::cross(axis, aside);
        for (const dvec3& end : {anchor + axis * limits.x, anchor + axis * limits.y})
            add(Kind::limits, {end + aside, end + across, end - aside, end - across, end + aside});
    }

    /// Ends in neighbouring spaces are joined by way of the middle of the nearest opening.
    void add_tie(const Place& from, const Place& to) {
        if (from.space == to.space) return add(Kind::tie, {from.position, to.position});
        const std::shared_ptr<const Topology> topology = scene_.topology();
        OpeningIndex best = no_opening;
        double shortest = infinity;
        for (const OpeningIndex index : topology->openings_in(from.space)) {
            const Opening& exit = topology->exit_of(index);
            const double length =
                glm::distance(from.position, (*topology)[index].centre()) + glm::distance(exit.centre(), to.position);
            if (exit.space != to.space || !exit.passes_bodies || length >= shortest) continue;
            best = index;
            shortest = length;
        }
        if (best == no_opening) return;
        add(Kind::tie, {from.position, (*topology)[best].centre()});
        marks_.push_back({Kind::tie, to.space, {topology->exit_of(best).centre(), to.position}});
    }

    const Scene& scene_;
    Pose pose_;
    double size_;
    double detail_;
    std::vector<JointMark> marks_;
};

} // namespace

std::vector<JointMark> joint_marks(const Scene& scene, ObjectId object, double size) {
    const Joint* joint = scene.get<Joint>(object);
    const GravityField* field = scene.get<GravityField>(object);
    if (joint == nullptr && field == nullptr) return {};
    JointMarker marker(scene, object, size);
    if (joint != nullptr) marker.add_joint(*joint);
    if (field != nullptr) marker.add_field(*field);
    return marker.take();
}

} // namespace fold::editing
