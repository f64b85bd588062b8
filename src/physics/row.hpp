#pragma once

#include "collision/narrow_phase.hpp"

#include <algorithm>
#include <array>
#include <numbers>

/// The one kind of constraint that contacts and joints are made of.
namespace fold::physics {

/// A linear vector and an angular one, in the axes of one body's space.
class Spatial {
public:
    Spatial() = default;
    Spatial(const dvec3& linear, const dvec3& angular)
        : first_{linear.x, linear.y}, second_{linear.z, angular.x}, third_{angular.y, angular.z} {}

    static Spatial zero() { return {dvec3(0), dvec3(0)}; }

    dvec3 linear() const { return {first_[0], first_[1], second_[0]}; }
    dvec3 angular() const { return {second_[1], third_[0], third_[1]}; }

    void add(const Spatial& other, double times) {
        first_ += other.first_ * times;
        second_ += other.second_ * times;
        third_ += other.third_ * times;
    }
    double dot(const Spatial& other) const {
        const Two sum = first_ * other.first_ + second_ * other.second_ + third_ * other.third_;
        return sum[0] + sum[1];
    }

private:
    /// Every 64-bit processor works on two doubles at once.
    using Two = double __attribute__((vector_size(2 * sizeof(double))));

    Two first_;
    Two second_;
    Two third_;
};

/// One of these for each end of a row.
using Both = std::array<Spatial, 2>;

inline double dot_both(const Both& a, const Both& b) {
    return a[0].dot(b[0]) + a[1].dot(b[1]);
}

inline void add_both(Both& to, const Both& other, double times) {
    to[0].add(other[0], times);
    to[1].add(other[1], times);
}

/// A body while its island is solved.
struct Mover {
    Spatial velocity = Spatial::zero();
    Spatial moved = Spatial::zero(); ///< Since the step began.
    Spatial acceleration = Spatial::zero();
    dmat3 inverse_mass{0}; ///< A matrix, since axes may be locked.
    dmat3 inverse_inertia{0};
    bool gives_way = true;

    Spatial response_to(const Spatial& impulse) const {
        if (!gives_way) return Spatial::zero();
        return {inverse_mass * impulse.linear(), inverse_inertia * impulse.angular()};
    }
};

/// How a row gives way, as a damped spring does. Its frequency is that at which the row's own mass would swing, so one
/// softness suits any mass. An infinite frequency is rigid and undoes its error in one substep; at zero it does
/// nothing.
struct Softness {
    double bias_rate = 0; ///< The speed with which it undoes each metre of error.
    double mass_scale = 1;
    double impulse_scale = 0;

    static Softness of(double hertz, double damping_ratio, double substep) {
        const double omega = 2 * std::numbers::pi * hertz;
        const double resistance = 2 * damping_ratio + substep * omega;
        const double firmness = substep * omega * resistance;
        return {omega / resistance, firmness / (1 + firmness), 1 / (1 + firmness)};
    }
};

/// One direction in which two ends are held. Each end's vectors are in its own space's axes, which is all that it takes
/// to hold through an opening.
struct Row {
    Both direction;     ///< What a unit of impulse is to each end, and what each end's velocity adds to the speed.
    Both response;      ///< The velocity that this gives each end.
    double mass = 0;    ///< The impulse that changes the speed by 1. Zero where neither end can move that way.
    double yield = 0;   ///< The speed that a unit of impulse gives.
    double drift = 0;   ///< The speed that moving surfaces and openings add.
    double error = 0;   ///< Metres or radians.
    double impulse = 0; ///< In the current substep.

    double speed(const Both& velocities) const { return dot_both(direction, velocities) + drift; }

    void weigh() {
        constexpr double least_response = 1e-18;
        yield = dot_both(direction, response);
        mass = yield > least_response ? 1 / yield : 0;
    }

    /// Sets the impulse, and returns by how much that changed the speed.
    double apply(double total, Both& velocities) {
        const double change = total - impulse;
        impulse = total;
        add_both(velocities, response, change);
        return std::abs(change) * yield;
    }

    /// The impulse that brings the speed to `-bias`.
    double wanted(const Both& velocities, double bias, const Softness& softness = {}) const {
        return impulse - mass * softness.mass_scale * (speed(velocities) + bias) - softness.impulse_scale * impulse;
    }
};

/// What every row of an island shares for one pass over them.
struct SolverPass {
    double substep = 0;
    double elapsed = 0;                                       ///< Since the step began.
    std::array<Softness, collision::Patch::capacity> contact; ///< By the number of points in a patch, from 1.
    Softness joint;
    /// False while relaxing, which takes back the speed that undoing errors gave, so that it adds no energy.
    bool corrects = true;
    bool rubs = true; ///< Whether friction is solved.

    /// The impulse for a row that keeps a gap from closing. One that is still open may close exactly.
    double wanted_by_gap(const Row& row, const Both& velocities, double gap, const Softness& softness,
                         double most_speed) const {
        if (gap > 0) return std::max(row.wanted(velocities, gap / substep), 0.0);
        if (!corrects) return std::max(row.wanted(velocities, 0), 0.0);
        return std::max(row.wanted(velocities, std::max(softness.bias_rate * gap, -most_speed), softness), 0.0);
    }
};

/// The movers at the two ends of some rows.
struct Ends {
    Mover* first = nullptr;
    Mover* second = nullptr; ///< It may be the same as the first.

    Both velocities() const { return {first->velocity, second->velocity}; }
    Both moved() const { return {first->moved, second->moved}; }
    void set_velocities(const Both& velocities) const {
        second->velocity = velocities[1];
        first->velocity = velocities[0];
    }

    Row row(Both direction, double drift) const {
        // A body that meets itself is one end, which takes both pushes.
        if (first == second) {
            direction[0].add(direction[1], 1);
            direction[1] = Spatial::zero();
        }
        Row made{direction, {first->response_to(direction[0]), second->response_to(direction[1])}, 0, 0, drift};
        made.weigh();
        return made;
    }
};

} // namespace fold::physics
