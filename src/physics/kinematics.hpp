#pragma once

#include <foldspace/topology/topology.hpp>

namespace fold::collision {
struct Passage;
}

namespace fold::physics {

/// Where a body is and how it moves.
struct Kinematics {
    Place centre;
    dquat rotation{1, 0, 0, 0};
    double scale = 1;
    dvec3 velocity{0};
    dvec3 spin{0}; ///< Radians a second.
    std::uint32_t crossings = 0;
    ObjectId straddles;

    dmat4 space_from_body() const;
    /// Takes everything but the centre through an opening.
    void cross(const collision::Passage& passage, const Topology& topology);
};

/// The impulse at a contact in the last step, from which the next one's search starts. All is in the body's own axes.
struct Impulse {
    dvec3 point{0};
    dvec3 normal{0};
    double pressure = 0;
    dvec3 friction{0};
};

struct Touching {
    ObjectId other;
    bool trigger = false;

    auto operator<=>(const Touching&) const = default;
};

/// What running has made of a body, which the scene alone cannot say.
struct Progress {
    dmat3 body_from_object{1}; ///< The scale and shear that it started with.
    Kinematics now;
    Kinematics before; ///< At the start of the last step, which moved it by `step` and turned it by `turn`.
    dvec3 step{0};
    dvec3 turn{0};
    double still_seconds = 0;
    bool asleep = false;
    bool lost = false; ///< It passed a limit, and takes no more part.
    std::vector<Impulse> impulses;
    std::vector<Touching> touching; ///< Sorted. A pair of bodies is listed by the one in the lower row.
};

} // namespace fold::physics
