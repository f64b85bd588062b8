#pragma once

#include "physics/contact_rows.hpp"
#include "physics/joint_rows.hpp"

namespace fold::physics {

/// Bodies that touch or are tied to each other. Each body's `index` is its place in `bodies`.
struct Island {
    std::span<RigidBody* const> bodies;
    std::span<Tie* const> ties;
};

/// How hard an island is to solve.
struct Effort {
    int substeps = 0;
    int rounds = 0; ///< The most passes over the rows in each half of a substep. They stop once nothing changes.
    bool tall = false;
    bool struck = false; ///< Something in it meets something else fast.
};

/// It follows from the island's make-up alone, so what is at rest is solved alike at every step.
Effort effort_for(const Island& island);

/// Steps islands in substeps with soft constraints, after Erin Catto's solver for Box2D 3. It keeps only memory between
/// calls, and each thread needs its own.
class Solver {
public:
    /// Sets each body's velocity and spin, and the `step` and `turn` that it is to move by.
    void solve(const Island& island);

private:
    void add_movers(const Island& island);
    void calm_sway(const Island& island);
    void add_rows(const Island& island, int substeps);
    void add_riders(const RigidBody& body, int substeps);
    Ends ends_of(const RigidBody* first, const RigidBody* second);
    void accelerate(const Island& island, double seconds);
    void warm_start(const SolverPass& pass);
    void converge(const SolverPass& pass, int rounds);
    void move(SolverPass& pass);
    void end_substep();
    void finish(const Island& island, const Effort& effort);

    std::vector<Mover> movers_; ///< The bodies, and then whoever stands on them.
    Mover unmoving_{.gives_way = false};
    ContactRows contacts_;
    std::vector<JointRows> joints_;
};

} // namespace fold::physics
