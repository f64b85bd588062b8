#include "physics/solver.hpp"

#include <cmath>

namespace fold::physics {
namespace {

/// Rows are as stiff as substeps allow: they swing once in this many.
constexpr double substeps_a_swing = 4;
constexpr double contact_damping_ratio = 10;
constexpr double joint_damping_ratio = 2;
/// Passes stop once no row changes a speed by more than this.
constexpr double settled_speed = 1e-4;
constexpr int least_bounce_rounds = 4;
/// What lies flat in a tall stack, and moves over the ground no faster than this, is slowed at this rate.
constexpr double fastest_sway = 0.2;
constexpr double sway_decay_rate = 6;

Mover mover_of(const RigidBody& body) {
    Mover mover{.inverse_mass = body.inverse_mass(), .inverse_inertia = body.inverse_inertia()};
    mover.velocity = {body.unlocked(body.now.velocity), body.unlocked_spin(body.now.spin)};
    mover.acceleration = {body.unlocked(body.gravity), dvec3(0)};
    for (const Push& push : body.pushes) {
        if (push.mass > 0) continue;
        const dvec3 torque = push.torque + glm::cross(body.axes * push.arm * body.now.scale, push.force);
        mover.acceleration.add(mover.response_to({push.force, torque}), push.share_of(dt));
    }
    return mover;
}

} // namespace

void Solver::solve(const Island& island) {
    const Effort effort = effort_for(island);
    const double substep = dt / effort.substeps;
    const double hertz = 1 / (substeps_a_swing * substep);
    SolverPass pass{.substep = substep, .joint = Softness::of(hertz, joint_damping_ratio, substep)};
    // The points of a patch bear its load side by side. Were each as stiff as a lone one, a stack would rattle.
    for (std::size_t count = 1; count <= pass.contact.size(); ++count) {
        const double sharing = std::sqrt(std::max(static_cast<double>(count) / 2, 1.0));
        pass.contact[count - 1] = Softness::of(hertz / sharing, contact_damping_ratio, substep);
        // Soft rows would let an impact sink in, and then spring back.
        if (effort.struck) pass.contact[count - 1] = {.bias_rate = pass.contact[count - 1].bias_rate};
    }
    add_movers(island);
    if (effort.tall) calm_sway(island);
    add_rows(island, effort.substeps);
    for (int count = 0; count < effort.substeps; ++count) {
        accelerate(island, substep);
        warm_start(pass);
        pass.corrects = true;
        // In a loose heap, the friction that the warm start has just applied will do until the rows relax.
        pass.rubs = effort.rounds > 2 || effort.substeps > 2;
        converge(pass, effort.rounds);
        move(pass);
        pass.corrects = false;
        pass.rubs = true;
        converge(pass, effort.rounds);
        end_substep();
    }
    finish(island, effort);
}

void Solver::add_movers(const Island& island) {
    movers_.clear();
    std::size_t count = island.bodies.size();
    for (const RigidBody* body : island.bodies) count += body->pushes.size();
    // Rows point at movers, so the riders must not make the list grow.
    movers_.reserve(count);
    for (const RigidBody* body : island.bodies) movers_.push_back(mover_of(*body));
}

/// A tall stack on soft rows is a spring, which would sway for minutes where real crates creak to a stop.
void Solver::calm_sway(const Island& island) {
    const Contact* footing = nullptr;
    std::vector<bool> lies_flat(island.bodies.size());
    for (const RigidBody* body : island.bodies) {
        for (const Contact& contact : body->contacts) {
            if (contact.patch.count < 3 || contact.patch.deepest().distance > contact_margin * body->now.scale)
                continue;
            lies_flat[contact.body->index] = true;
            if (contact.other != nullptr) lies_flat[contact.other->index] = true;
            if (contact.other == nullptr && footing == nullptr) footing = &contact;
        }
    }
    for (const RigidBody* body : island.bodies) {
        const bool over_footing = footing != nullptr && footing->side->space == body->now.centre.space;
        const dvec3 sway =
            body->now.velocity - (over_footing ? footing->surface.at(body->now.centre.position) : dvec3(0));
        if (lies_flat[body->index] && glm::length(sway) < fastest_sway * body->now.scale)
            movers_[body->index].acceleration.add({body->unlocked(sway), dvec3(0)}, -sway_decay_rate);
    }
}

Ends Solver::ends_of(const RigidBody* first, const RigidBody* second) {
    return {&movers_[first->index], second != nullptr ? &movers_[second->index] : &unmoving_};
}

void Solver::add_riders(const RigidBody& body, int substeps) {
    for (const Push& push : body.pushes) {
        if (!(push.mass > 0) || push.force == dvec3(0)) continue;
        const dvec3 down = glm::normalize(push.force);
        const dvec3 arm = body.axes * push.arm * body.now.scale;
        const double speed = glm::dot(body.now.velocity + glm::cross(body.now.spin, arm), down) + push.landing_speed;
        const double share = push.share_of(dt);
        movers_.push_back({.velocity = {down * speed, dvec3(0)},
                           .acceleration = {push.force / push.mass, dvec3(0)},
                           .inverse_mass = dmat3(1 / (push.mass * share))});
        const double weight_in_a_substep = glm::length(push.force) * share * dt / substeps;
        contacts_.add_rider({&movers_[body.index], &movers_.back()}, arm, down, weight_in_a_substep);
    }
}

void Solver::add_rows(const Island& island, int substeps) {
    contacts_.clear();
    joints_.clear();
    for (Tie* tie : island.ties) joints_.emplace_back(*tie, ends_of(tie->body, tie->other_body), substeps);
    for (const RigidBody* body : island.bodies) add_riders(*body, substeps);
    // The last rows to be solved are the best kept, and nothing may be pressed into what keeps still.
    const auto rank_of = [](const Contact& contact) {
        return contact.other != nullptr ? 1 : contact.surface.still() ? 2 : 0;
    };
    for (const int rank : {0, 1, 2})
        for (RigidBody* body : island.bodies)
            for (Contact& contact : body->contacts)
                if (rank_of(contact) == rank) contacts_.add(contact, ends_of(contact.body, contact.other), substeps);
}

void Solver::accelerate(const Island& island, double seconds) {
    for (Mover& mover : movers_) mover.velocity.add(mover.acceleration, seconds);
    for (const RigidBody* body : island.bodies) {
        if (!(body->def.damping > 0 || body->def.spin_damping > 0)) continue;
        Spatial& velocity = movers_[body->index].velocity;
        velocity = {velocity.linear() * std::exp(-std::max(body->def.damping, 0.0) * seconds),
                    velocity.angular() * std::exp(-std::max(body->def.spin_damping, 0.0) * seconds)};
    }
}

void Solver::warm_start(const SolverPass& pass) {
    for (JointRows& joint : joints_) joint.warm_start();
    contacts_.warm_start(pass);
}

void Solver::converge(const SolverPass& pass, int rounds) {
    double change = infinity;
    for (int round = 0; round < rounds && change > settled_speed; ++round) {
        change = 0;
        for (JointRows& joint : joints_) change = std::max(change, joint.solve(pass));
        change = std::max(change, contacts_.solve(pass));
    }
}

void Solver::move(SolverPass& pass) {
    for (Mover& mover : movers_) mover.moved.add(mover.velocity, pass.substep);
    pass.elapsed += pass.substep;
    for (JointRows& joint : joints_) joint.aim(pass.elapsed);
}

void Solver::end_substep() {
    for (JointRows& joint : joints_) joint.end_substep();
    contacts_.end_substep();
}

void Solver::finish(const Island& island, const Effort& effort) {
    for (RigidBody* body : island.bodies) {
        body->impulses.clear();
        body->next_impulse = 0;
    }
    for (JointRows& joint : joints_) joint.finish();
    contacts_.finish(effort.substeps);
    contacts_.bounce(std::max(effort.rounds, least_bounce_rounds));
    for (RigidBody* body : island.bodies) {
        const Mover& mover = movers_[body->index];
        body->now.velocity = mover.velocity.linear();
        body->now.spin = mover.velocity.angular();
        body->step = mover.moved.linear();
        body->turn = mover.moved.angular();
    }
}

} // namespace fold::physics
