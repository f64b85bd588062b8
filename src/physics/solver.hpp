#pragma once

#include "physics/rigid_body.hpp"

namespace fold::physics {

/// Bullet's sequential impulse solver, given rows in which each body keeps the axes of its own space. That is how a
/// contact on a stand-in acts on the body through the opening's map.
class Solver {
public:
    Solver();
    Solver(Solver&&) noexcept;
    Solver& operator=(Solver&&) noexcept;
    ~Solver();

    /// Applies gravity and the contacts of one island to its bodies' velocities. Sets each body's `step` and `turn` to
    /// what it takes to undo overlaps, which adds no energy. Each `index` must be the body's place in `bodies`.
    void solve(std::span<RigidBody* const> bodies, std::span<const Contact* const> contacts,
               const CollisionWorld& world);

private:
    class Rows;
    std::unique_ptr<Rows> rows_;
};

} // namespace fold::physics
