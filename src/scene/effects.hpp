#pragma once

#include <foldspace/scene/effect_components.hpp>

namespace fold {

/// What a running world has made of the joint that a `Rope` shows. It is a component that no file holds.
struct RopeRoute {
    bool broken = false;
    std::vector<ObjectId> portals; ///< Those entered on the way from the body to the other end.
    ObjectId other;                ///< What the other end moves with, or none for a place in `home`.
    SpaceId home;
    dvec3 far_anchor{0}; ///< In the coordinates of that.
    double length = 0;

    bool operator==(const RopeRoute&) const = default;
};

inline double longest_life(const ParticleEmitter& emitter) {
    return std::max(emitter.life.x, emitter.life.y);
}

/// The length that a pose gives to a metre, on average.
inline double uniform_scale_of(const Pose& pose) {
    return std::cbrt(std::abs(glm::determinant(dmat3(pose.space_from_local))));
}

/// The opening that an object, or what carries it, is half-way through. Null if there is none.
const Opening* opening_round(const Scene& scene, ObjectId object);

/// An object's pose. Where a body has carried it past an opening that the body has not yet crossed, it is at the exit.
Pose pose_through_openings(const Scene& scene, ObjectId object);

} // namespace fold
