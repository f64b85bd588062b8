#pragma once

#include "physics/rigid_body.hpp"
#include "topology/bent_route.hpp"

namespace fold::physics {

/// A joint's other end at the start of a step, carried back along the route into the body's own space.
struct FarEnd {
    dmat3 own_from_far{1};
    double scale = 1; ///< Of that map.
    dvec3 centre{0};  ///< Of its mass, if it is a body.
    dvec3 anchor{0};
    dquat rotation{1, 0, 0, 0};
    Twist drift; ///< What the openings give it, and its own motion if it is no body.
    std::vector<Aperture> apertures;
    std::vector<Twist> aperture_velocities;
    /// What crosses openings at each end. An anchor may be through the next one already, or not yet.
    dvec3 body_crosser{0};
    dvec3 other_crosser{0};
};

/// A `Joint` in the running world.
struct Tie : TieProgress {
    ObjectId object;
    Joint def;

    // Working values of one step.
    RigidBody* body = nullptr;       ///< Null while the tie is broken or either end is hidden.
    RigidBody* other_body = nullptr; ///< Null where the other end is no body.
    dvec3 anchor{0};                 ///< In the body's axes, from its centre.
    dvec3 axis{0, 1, 0};
    FarEnd far;
    double impulse = 0;
    bool overloaded = false;

    bool spans() const { return def.type == Joint::Type::rope || def.type == Joint::Type::spring; }
    bool lets_ends_touch() const { return def.collide.value_or(spans()); }
};

/// The line that a rope takes between its anchors, in the body's own space.
struct Strand {
    double length = 0;
    dvec3 from_body{0}; ///< The unit directions in which it leaves one anchor and reaches the other.
    dvec3 into_other{0};
    double drift = 0; ///< How fast the rims that it bends at lengthen it.
};

Strand strand_between(const dvec3& from, const FarEnd& far, const dvec3& to, double elapsed = 0);

} // namespace fold::physics
