#include "physics/rigid_body.hpp"

#include <algorithm>
#include <numbers>

namespace fold::physics {
namespace {

/// A plane that is a body is a slab this thick, on each side of its middle.
constexpr double least_half_thickness = 0.005;
constexpr double needle_inertia_share = 0.001;

/// A part's volume, and the mean of `p * transpose(p)` about its centre.
std::pair<double, dmat3> moments(const Convex& part) {
    constexpr double pi = std::numbers::pi;
    const dmat3 axes = part.is_sphere() ? dmat3(part.radius) : part.axes;
    std::pair<double, dmat3> unit{4 * pi / 3, dmat3(1.0 / 5)};
    if (part.kind == Convex::Kind::box) unit = {8, dmat3(1.0 / 3)};
    if (part.kind == Convex::Kind::hull) unit = {part.hull->volume, part.hull->covariance};
    if (part.kind == Convex::Kind::cylinder) unit = {2 * pi, dmat3(0.25, 0, 0, 0, 1.0 / 3, 0, 0, 0, 0.25)};
    return {unit.first * std::abs(glm::determinant(axes)), axes * unit.second * glm::transpose(axes)};
}

void add_parts(const collision::Form& form, const dmat4& body_from_member, int hulls, BodyShape& shape) {
    if (form.shape) {
        Convex& part =
            shape.parts.emplace_back(Convex::primitive(*form.shape, body_from_member * form.object_from_shape()));
        if (form.shape == Shape::plane) part.axes[1] = glm::normalize(part.axes[1]) * least_half_thickness;
    }
    if (!form.model) return;
    for (const collision::Hull& hull : form.model->hulls(hulls))
        shape.parts.push_back(Convex::of_hull(hull, body_from_member));
    shape.models.push_back(form.model);
}

/// Keeps what is free of a vector, and takes away what is locked.
dmat3 freedom(const AxisSet& locked, const dquat& space_from_locks) {
    const dmat3 axes = glm::mat3_cast(space_from_locks);
    const dmat3 kept(axes[0] * (locked.x ? 0.0 : 1.0), axes[1] * (locked.y ? 0.0 : 1.0),
                     axes[2] * (locked.z ? 0.0 : 1.0));
    return kept * glm::transpose(axes);
}

void weigh(BodyShape& shape) {
    double volume = 0;
    dvec3 centre(0);
    for (const Convex& part : shape.parts) {
        const double share = moments(part).first;
        volume += share;
        centre += (part.centre - centre) * (share / volume);
    }
    shape.origin = -centre;
    shape.inner_radius = infinity;
    dmat3 covariance(0);
    double largest = 0;
    for (Convex& part : shape.parts) {
        part.centre -= centre;
        const auto [share, own] = moments(part);
        covariance += (own + glm::outerProduct(part.centre, part.centre)) * (share / volume);
        if (share > largest) shape.heart = part.centre;
        largest = std::max(largest, share);
        const Bounds bounds = part.bounds();
        shape.reach = std::max(shape.reach, glm::length(glm::max(glm::abs(bounds.low), glm::abs(bounds.high))));
        shape.inner_radius = std::min(shape.inner_radius, part.inner_radius());
    }
    // A needle gets a little inertia about its length, or the least touch would spin it wildly.
    const double trace = covariance[0][0] + covariance[1][1] + covariance[2][2];
    shape.inverse_inertia = glm::inverse(dmat3(trace * (1 + needle_inertia_share)) - covariance);
}

} // namespace

BodyShape make_shape(const CollisionWorld& world, ObjectId object, const dmat3& body_from_object, int hulls) {
    const std::optional<collision::Traits> traits = collision::traits_of(world, object);
    if (!traits) return {};
    const std::vector<collision::CarriedForm> forms = collision::forms_carried_by(world, object);
    BodyShape shape{.layers = traits->layers};
    shape.solid = std::any_of(forms.begin(), forms.end(), [](const auto& carried) { return carried.solid; });
    for (const collision::CarriedForm& carried : forms)
        if (carried.solid == shape.solid)
            add_parts(*carried.form, dmat4(body_from_object) * carried.carrier_from_object, hulls, shape);
    if (!shape.parts.empty()) weigh(shape);
    if (!is_finite(dmat4(shape.inverse_inertia))) return {};
    return shape;
}

dmat4 Kinematics::space_from_body() const {
    dmat4 matrix(glm::mat3_cast(rotation) * scale);
    matrix[3] = dvec4(centre.position, 1);
    return matrix;
}

void Kinematics::cross(const collision::Passage& passage, const Topology& topology) {
    rotation = glm::normalize(passage.rotation() * rotation);
    velocity = passage.map_velocity(velocity);
    spin = passage.map_spin(spin);
    scale *= passage.entry->scale;
    straddles = topology[passage.entry->partner].portal;
    ++crossings;
}

Pose RigidBody::pose(const Kinematics& state) const {
    const dmat3 scaled_axes = glm::mat3_cast(state.rotation) * state.scale;
    dmat4 matrix(scaled_axes * body_from_object);
    matrix[3] = dvec4(state.centre.position + scaled_axes * origin, 1);
    return {matrix, state.centre.space};
}

dvec3 RigidBody::unlocked(const dvec3& velocity) const {
    return def.lock_position == AxisSet{} ? velocity : freedom(def.lock_position, space_from_locks) * velocity;
}

dvec3 RigidBody::unlocked_spin(const dvec3& spin) const {
    return def.lock_rotation == AxisSet{} ? spin : freedom(def.lock_rotation, space_from_locks) * spin;
}

dmat3 RigidBody::inverse_mass() const {
    return (def.lock_position == AxisSet{} ? dmat3(1) : freedom(def.lock_position, space_from_locks)) * (1 / def.mass);
}

dmat3 RigidBody::inverse_inertia() const {
    dmat3 inverse = axes * shape.inverse_inertia * glm::transpose(axes);
    if (def.lock_rotation != AxisSet{}) {
        // It is the inertia about the free axes that is inverted, and the locked ones are only kept from being zero.
        const dmat3 free = freedom(def.lock_rotation, space_from_locks);
        const dmat3 filler = (dmat3(1) - free) * (shape.reach * shape.reach);
        inverse = free * glm::inverse(free * glm::inverse(inverse) * free + filler) * free;
    }
    return inverse * (1 / (def.mass * now.scale * now.scale));
}

const Side* RigidBody::side_at(const Place& place) const {
    const Side* nearest = nullptr;
    const auto distance_to = [&](const Side& side) { return glm::distance(side.centre, place.position); };
    for (const Side& side : sides)
        if (side.space == place.space && (nearest == nullptr || distance_to(side) < distance_to(*nearest)))
            nearest = &side;
    return nearest;
}

dvec3 RigidBody::velocity_at(const Side& side, const dvec3& point) const {
    if (&side == sides.data()) return now.velocity + glm::cross(now.spin, point - side.centre);
    return side.side_from_own * (now.velocity + glm::cross(now.spin, arm(side, point))) + side.drift.at(point);
}

dvec3 Contact::velocity_at(const dvec3& point) const {
    return body->velocity_at(*side, point) - (other ? other->velocity_at(*other_side, point) : surface.at(point));
}

dvec3 angle_of(const dquat& rotation) {
    const dvec3 axis = dvec3(rotation.x, rotation.y, rotation.z) * (rotation.w < 0 ? -1.0 : 1.0);
    const double sine = glm::length(axis);
    return sine > 0 ? axis * (2 * std::atan2(sine, std::abs(rotation.w)) / sine) : dvec3(0);
}

} // namespace fold::physics
