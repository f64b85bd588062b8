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
    dvec3 heart{0}; ///< The middle of its largest part. It never passes through a wall.
    double inner_radius = 0;
    bool solid = true;
    std::uint32_t layers = UINT32_MAX;

    /// How far from the centre turning can move its outline.
    double swing() const { return parts.size() == 1 && parts[0].is_sphere() ? 0 : reach; }
};

/// The shape of the group that a body carries. It has no parts where the object has no shape.
BodyShape make_shape(const CollisionWorld& world, ObjectId object, const dmat3& body_from_object, int hulls);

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
};

/// Where a side is in the trees of bounds.
struct Filing {
    SpaceId space;
    std::uint32_t item = 0;
    collision::BoundsTree::Leaf leaf = nullptr;
};

struct RigidBody;
struct Tie;

struct FiledSide {
    Bounds bounds;
    RigidBody* body = nullptr; ///< Null where the item is free.
    std::uint32_t side = 0;
    SpaceId space;
};

/// A side of another body, or another side of the same one, whose bounds overlap those of a side.
struct Neighbour {
    RigidBody* other = nullptr;
    std::uint32_t other_side = 0;
    std::uint32_t side = 0;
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
    ObjectId touched;   ///< By the body that lists the contact, which may be either of the two.
    double closing = 0; ///< The speed at the deepest point, when the step began.
    double impulse = 0; ///< Along the normal, over the whole step.
    double final_gap = infinity;

    /// Of the body, relative to what it touches.
    dvec3 velocity_at(const dvec3& point) const;
};

/// A run of crossings that the scene has not been shown yet.
struct Transition {
    std::uint32_t crossings = 0; ///< The body's count after it.
    dmat4 end_from_start{1};
};

struct RigidBody : Progress {
    ObjectId object;
    /// Bodies are solved in the order in which they began, which a save keeps though rows may differ.
    std::uint64_t serial = 0;
    bool hidden = false;  ///< It waits as it is, and takes no part.
    bool listed = false;  ///< Among those awake in this step.
    bool crowded = false; ///< It has more neighbours than were listed.

    // What it was made from.
    Body def;
    dvec3 authored_position{0};
    std::uint64_t shape_version = 0;
    BodyShape shape;
    double friction = 0;
    double restitution = 0;

    // Where it is, worked out from `now`.
    std::shared_ptr<const Topology> topology; ///< What the sides point into. Null if they must be found again.
    std::vector<Side> sides;
    std::array<Filing, max_sides> filings;
    dmat3 axes{1};
    double margin = 0; ///< How near a face must be to count. It covers the next step, so that little sinks in.

    Pose shown;
    bool shown_at_rest = false;
    std::uint32_t shown_crossings = 0;
    dmat4 shown_transition{1};
    std::vector<Transition> unshown;

    // Working values of one step.
    std::uint32_t index = 0; ///< Among those awake, and then in its island.
    bool held = false;       ///< It touches something, or has a joint.
    bool unsettled = false;
    bool has_moved = false;
    double overlap = 0; ///< The deepest with what is no body.
    dvec3 gravity{0};
    std::size_t next_impulse = 0;
    std::vector<Neighbour> neighbours;
    std::vector<Contact> contacts; ///< Only while its island is solved.
    std::vector<Tie*> ties;
    std::vector<collision::Passage> passages;
    std::vector<PhysicsEvent> events;

    void wake() {
        asleep = false;
        shown_at_rest = false;
        still_seconds = 0;
    }
    bool moving() const { return !asleep && !lost && !hidden; }
    /// No point of it moves faster.
    double fastest_speed() const { return glm::length(now.velocity) + glm::length(now.spin) * shape.reach * now.scale; }
    Pose pose(const Kinematics& state) const;
    /// What its locked axes leave of a motion.
    dvec3 unlocked(const dvec3& velocity) const;
    dvec3 unlocked_spin(const dvec3& spin) const;
    dmat3 inverse_mass() const;
    dmat3 inverse_inertia() const;
    /// The side in a place's space that is nearest to it, or null.
    const Side* side_at(const Place& place) const;
    /// The velocity of a point of one side, in that side's space.
    dvec3 velocity_at(const Side& side, const dvec3& point) const;
    /// From the centre to a point of one side, in the body's own space.
    dvec3 arm(const Side& side, const dvec3& point) const {
        return (point - side.centre) * side.side_from_own / (side.scale * side.scale);
    }
};

/// The rotation's axis, with its angle as the length, the short way round.
dvec3 angle_of(const dquat& rotation);

} // namespace fold::physics
