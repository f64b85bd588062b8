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

/// A force that acts on a body for a while, in the body's space.
struct Push {
    dvec3 arm{0}; ///< From its centre, in its own axes.
    dvec3 force{0};
    dvec3 torque{0};
    double seconds = 0; ///< How long is left.
    /// Of someone who stands there. The force is then their weight, and they give way with the body.
    double mass = 0;
    double landing_speed = 0;

    double share_of(double step) const { return seconds < step ? seconds / step : 1; }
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
    std::vector<Touching> touching;     ///< Sorted. A pair of bodies is listed by the older.
    dvec3 origin{0};                    ///< The object's, from the centre of mass, in the body's axes.
    dquat space_from_locks{1, 0, 0, 0}; ///< How openings have turned the axes that it locks.
    std::vector<Push> pushes;
    std::vector<ObjectId> crushers; ///< What is passing through it, since it had nowhere to go.
};

/// What running has made of a joint.
struct TieProgress {
    bool tied = false; ///< It has taken its starting pose.
    bool broken = false;
    ObjectId other; ///< What its other end moves with. None for a place in a space.
    bool has_other = false;
    SpaceId home;                ///< That space.
    std::vector<ObjectId> route; ///< The portals entered on the way from the body to the other end.
    /// In the coordinates of the other end, where the anchor is held, and the body's rotation at the start.
    dvec3 far_anchor{0};
    dquat rest_rotation{1, 0, 0, 0};
    double start_length = 0;
    double position = 0; ///< As `JointState` has it.
    double force = 0;
    std::uint32_t other_crossings = 0; ///< Of an other end that is no body.
    /// Whether it held in the last step, and where what does not give way then was. A change wakes the body.
    bool holding = false;
    dvec3 last_reference{0};
    dquat last_turn{1, 0, 0, 0};

    // What its rows bore in the last substep, from which the next starts. Vectors are in the body's space.
    dvec3 holding_force{0};
    dvec3 holding_torque{0};
    double driving_force = 0;
    double lower_force = 0;
    double upper_force = 0;

    void forget_forces() {
        holding_force = holding_torque = dvec3(0);
        driving_force = lower_force = upper_force = 0;
    }
};

/// A player or an agent, which enters triggers and touches things but is no body.
struct Visitor {
    ObjectId object;
    bool is_agent = false;
    Place centre;
    std::uint32_t crossings = 0;
    std::vector<Touching> touching; ///< Sorted.
    ObjectId crushed_by;
};

} // namespace fold::physics
