#pragma once

#include "collision/straddle.hpp"
#include "physics/kinematics.hpp"

#include <foldspace/physics/physics.hpp>
#include <foldspace/scene/simulation_components.hpp>

namespace fold::physics {

inline constexpr double dt = Physics::step_seconds;

using collision::Convex;
using collision::Twist;

/// Faces this near count as touching, for a body of scale 1.
inline constexpr double contact_margin = 0.01;
/// The body itself, and a stand-in for each of up to three openings.
inline constexpr std::uint32_t max_sides = 4;

/// A body's shape and inertia at scale 1, about its centre of mass.
struct BodyShape {
    std::vector<Convex> parts;
    std::vector<std::shared_ptr<const collision::ModelForm>> models; ///< They own the parts' hulls.
    dvec3 origin{0};                                                 ///< The object's.
    dmat3 inverse_inertia{1};                                        ///< For a mass of 1.
    double reach = 0;
    double inner_radius = 0;
    bool solid = true;
    std::uint32_t layers = UINT32_MAX;
};

/// The shape of the group that a body carries. It has no parts where the object has no shape.
BodyShape make_shape(const CollisionWorld& world, ObjectId object, const dmat3& body_from_object);

/// A body as one space has it: itself, or its stand-in beyond an opening.
struct Side {
    SpaceId space;
    dvec3 centre{0};
    dmat3 side_from_own{1};
    double scale = 1; ///< Of that map.
    Twist drift;      ///< What the openings' own motion adds to the mapped velocity.
    std::vector<Convex> shapes;
    std::vector<const Opening*> cuts;
    Bounds bounds;
    collision::BoundsTree::Leaf leaf = nullptr;
};

/// A run of crossings that the scene has not been shown yet.
struct Transition {
    std::uint32_t crossings = 0; ///< The body's count after it.
    dmat4 end_from_start{1};
};

struct RigidBody : Progress {
    ObjectId object;

    // What it was made from.
    Body def;
    Transform authored;
    ObjectId parent;
    std::uint64_t shape_version = 0;
    BodyShape shape;
    double friction = 0;
    double restitution = 0;

    std::shared_ptr<const Topology> topology; ///< What the sides point into.
    std::vector<Side> sides;
    double margin = 0; ///< How near a face must be to count. It covers the next step, so that little sinks in.

    bool shown_at_rest = false;
    std::uint32_t shown_crossings = 0;
    dmat4 shown_transition{1};
    std::vector<Transition> unshown;

    // Working values of one step.
    std::uint32_t index = 0; ///< Among those awake.
    std::uint32_t pair_count = 0;
    bool paired = false;
    bool has_contact = false;
    bool unsettled = false;

    void wake() {
        asleep = false;
        shown_at_rest = false;
        still_seconds = 0;
    }
    /// No point of it moves faster.
    double fastest_speed() const { return glm::length(now.velocity) + glm::length(now.spin) * shape.reach * now.scale; }
    Pose pose(const Kinematics& state) const;
    dmat3 inverse_inertia() const;
    /// The velocity of a point of one side, in that side's space.
    dvec3 velocity_at(const Side& side, const dvec3& point) const;
    /// From the centre to a point of one side, in the body's own space.
    dvec3 arm(const Side& side, const dvec3& point) const {
        return (point - side.centre) * side.side_from_own / (side.scale * side.scale);
    }
};

/// Sides of two bodies whose bounds overlap, and where they touch.
struct Encounter {
    RigidBody* body = nullptr;
    const Side* side = nullptr;
    RigidBody* other = nullptr;
    const Side* other_side = nullptr;
    std::vector<collision::Touch> touches;
};

/// Where a side of a body touches something. The normal points toward it.
struct Contact {
    RigidBody* body = nullptr;
    const Side* side = nullptr;
    RigidBody* other = nullptr; ///< Null for what is fixed or kinematic.
    const Side* other_side = nullptr;
    Twist surface; ///< The velocity of what is not a body.
    collision::Patch patch;
    double friction = 0;
    double restitution = 0;

    /// Of the body, relative to what it touches.
    dvec3 velocity_at(const dvec3& point) const {
        return body->velocity_at(*side, point) - (other ? other->velocity_at(*other_side, point) : surface.at(point));
    }
};

} // namespace fold::physics
