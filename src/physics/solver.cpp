#include "physics/solver.hpp"

#include "collision/bullet.hpp"

#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <utility>

namespace fold::physics {
namespace {

constexpr int iterations = 10;
/// The solver stops once no row changes a speed by more than this.
constexpr double settled_speed = 2e-5;
/// Slower impacts do not bounce, so that things come to rest.
constexpr double least_bounce_speed = 0.3;
constexpr double impact_speed = 1;
constexpr double allowed_overlap = 3e-4;
constexpr double overlap_undone_in_a_step = 0.3;
constexpr double max_push_speed = 3;

/// The direction of sliding, or where there is none one that turns with the body, so that no space's axes show.
dvec3 first_tangent(const Contact& contact, const dvec3& velocity, const dmat3& side_from_body) {
    const dvec3& normal = contact.patch.normal;
    dvec3 tangent = velocity - normal * glm::dot(normal, velocity);
    if (glm::dot(tangent, tangent) < 1e-6) {
        const bool along_x = std::abs(glm::dot(normal, side_from_body[0])) > 0.8;
        tangent = glm::cross(normal, side_from_body[along_x ? 1 : 0]);
    }
    return glm::normalize(tangent);
}

/// Takes the last step's impulse at nearly the same point, if there was one.
Impulse take_nearest(std::vector<Impulse>& impulses, const Impulse& at, double within) {
    Impulse* nearest = nullptr;
    double least = within * within;
    for (Impulse& impulse : impulses) {
        const double squared = glm::dot(impulse.point - at.point, impulse.point - at.point);
        constexpr double same_normal_cosine = 0.95;
        if (squared < least && glm::dot(impulse.normal, at.normal) > same_normal_cosine) {
            nearest = &impulse;
            least = squared;
        }
    }
    return nearest != nullptr ? std::exchange(*nearest, {}) : Impulse{};
}

} // namespace

class Solver::Rows final : public btSequentialImpulseConstraintSolver {
public:
    void solve(std::span<RigidBody* const> bodies, std::span<const Contact* const> contacts,
               const CollisionWorld& world) {
        add_bodies(bodies, world);
        m_tmpSolverContactConstraintPool.resizeNoInitialize(0);
        m_tmpSolverContactFrictionConstraintPool.resizeNoInitialize(0);
        points_.clear();
        for (const Contact* contact : contacts) add_contact(*contact);
        fill_order(m_orderTmpConstraintPool, m_tmpSolverContactConstraintPool.size());
        fill_order(m_orderFrictionConstraintPool, m_tmpSolverContactFrictionConstraintPool.size());

        btContactSolverInfo info;
        info.m_timeStep = dt;
        info.m_numIterations = iterations;
        info.m_leastSquaresResidualThreshold = settled_speed * settled_speed;
        m_maxOverrideNumSolverIterations = 0;
        solveGroupCacheFriendlyIterations(nullptr, 0, nullptr, 0, nullptr, 0, info, nullptr);

        for (RigidBody* body : bodies) {
            const btSolverBody& solved = m_tmpSolverBodyPool[static_cast<int>(body->index)];
            body->now.velocity += masses_[body->index].fall + from_bullet(solved.m_deltaLinearVelocity);
            body->now.spin += from_bullet(solved.m_deltaAngularVelocity);
            body->step = from_bullet(solved.m_pushVelocity) * dt;
            body->turn = from_bullet(solved.m_turnVelocity) * dt;
            body->impulses.clear();
        }
        for (int index = 0; index < static_cast<int>(points_.size()); ++index) {
            Point& point = points_[static_cast<std::size_t>(index)];
            point.impulse.pressure = m_tmpSolverContactConstraintPool[index].m_appliedImpulse;
            point.impulse.friction =
                point.tangents[0] * m_tmpSolverContactFrictionConstraintPool[2 * index].m_appliedImpulse +
                point.tangents[1] * m_tmpSolverContactFrictionConstraintPool[2 * index + 1].m_appliedImpulse;
            if (point.body != nullptr && point.impulse.pressure > 0) point.body->impulses.push_back(point.impulse);
        }
    }

private:
    struct Mass {
        double inverse = 0;
        dmat3 inverse_inertia{0};
        dvec3 fall{0}; ///< What gravity adds to the velocity in this step.
    };
    struct Point {
        RigidBody* body;
        Impulse impulse;
        std::array<dvec3, 2> tangents; ///< In the body's axes.
    };
    /// One body's end of a contact point.
    struct End {
        int index = 0;
        const dmat3* side_from_own = nullptr; ///< Null where the side is the body itself.
        dvec3 arm{0};
    };

    static void fill_order(btAlignedObjectArray<int>& order, int count) {
        order.resizeNoInitialize(count);
        for (int index = 0; index < count; ++index) order[index] = index;
    }

    /// The last solver body stands for everything that is not a body.
    void add_bodies(std::span<RigidBody* const> bodies, const CollisionWorld& world) {
        masses_.clear();
        for (const RigidBody* body : bodies)
            masses_.push_back({1 / body->def.mass, body->inverse_inertia(),
                               collision::gravity_in(world, body->now.centre.space) * dt});
        masses_.emplace_back();
        m_tmpSolverBodyPool.resizeNoInitialize(static_cast<int>(masses_.size()));
        for (std::size_t index = 0; index < masses_.size(); ++index) {
            btSolverBody& solved = m_tmpSolverBodyPool[static_cast<int>(index)];
            solved.m_deltaLinearVelocity = solved.m_deltaAngularVelocity = {0, 0, 0};
            solved.m_pushVelocity = solved.m_turnVelocity = {0, 0, 0};
            solved.m_linearFactor = solved.m_angularFactor = {1, 1, 1};
            solved.m_invMass = to_bullet(dvec3(masses_[index].inverse));
            solved.m_originalBody = index < bodies.size() ? &movable_ : nullptr;
        }
    }

    End end_of(const RigidBody* body, const Side* side, const dvec3& point) const {
        if (body == nullptr) return {static_cast<int>(masses_.size()) - 1};
        if (side == body->sides.data()) return {static_cast<int>(body->index), nullptr, point - side->centre};
        return {static_cast<int>(body->index), &side->side_from_own, body->arm(*side, point)};
    }

    /// Fills one end of a row and applies the starting impulse. Returns the speed that a unit impulse gives.
    double fill_end(const End& end, const dvec3& direction, double impulse, btVector3& linear, btVector3& angular,
                    btVector3& response, double& speed) {
        const Mass& mass = masses_[static_cast<std::size_t>(end.index)];
        const dvec3 own = end.side_from_own != nullptr ? direction * *end.side_from_own : direction;
        const dvec3 moment = glm::cross(end.arm, own);
        const dvec3 turn = mass.inverse_inertia * moment;
        linear = to_bullet(own);
        angular = to_bullet(moment);
        response = to_bullet(turn);
        speed += glm::dot(own, mass.fall);
        m_tmpSolverBodyPool[end.index].internalApplyImpulse(linear * mass.inverse, response, impulse);
        return glm::dot(own, own) * mass.inverse + glm::dot(moment, turn);
    }

    /// A row that brings the speed along `direction`, less what gravity adds, from `speed` to zero.
    btSolverConstraint& add_row(btConstraintArray& pool, const End& first, const End& second, const dvec3& direction,
                                double speed, double impulse) {
        btSolverConstraint& row = pool.expandNonInitializing();
        row.m_solverBodyIdA = first.index;
        row.m_solverBodyIdB = second.index;
        double response = fill_end(first, direction, impulse, row.m_contactNormal1, row.m_relpos1CrossNormal,
                                   row.m_angularComponentA, speed);
        response += fill_end(second, -direction, impulse, row.m_contactNormal2, row.m_relpos2CrossNormal,
                             row.m_angularComponentB, speed);
        row.m_jacDiagABInv = 1 / response;
        row.m_rhs = -speed * row.m_jacDiagABInv;
        row.m_appliedImpulse = impulse;
        row.m_appliedPushImpulse = row.m_rhsPenetration = row.m_cfm = row.m_lowerLimit = 0;
        row.m_upperLimit = BT_LARGE_FLOAT;
        return row;
    }

    void add_contact(const Contact& contact) {
        RigidBody& body = *contact.body;
        const dmat3 axes = glm::mat3_cast(body.now.rotation);
        const dmat3 side_from_body = contact.side->side_from_own * axes / contact.side->scale;
        const double scale = body.now.scale * contact.side->scale;
        const dvec3& normal = contact.patch.normal;
        for (const collision::Patch::Point& point : contact.patch.span()) {
            const End first = end_of(&body, contact.side, point.position);
            const End second = end_of(contact.other, contact.other_side, point.position);
            const dvec3 velocity = contact.velocity_at(point.position);
            const Impulse here{first.arm * axes / body.now.scale, normal * side_from_body};
            const Impulse last = take_nearest(body.impulses, here, 0.1 * body.shape.reach);

            const double speed = glm::dot(velocity, normal);
            const bool bounces = contact.restitution > 0 && -speed > least_bounce_speed && point.distance < -speed * dt;
            const double wanted = bounces ? -speed * contact.restitution : -std::max(point.distance, 0.0) / dt;
            const int index = m_tmpSolverContactConstraintPool.size();
            btSolverConstraint& row =
                add_row(m_tmpSolverContactConstraintPool, first, second, normal, speed - wanted, last.pressure);
            const double overlap = -point.distance - allowed_overlap * std::min(scale, 1.0);
            if (overlap > 0)
                row.m_rhsPenetration =
                    std::min(overlap * overlap_undone_in_a_step / dt, max_push_speed) * row.m_jacDiagABInv;
            body.unsettled = body.unsettled || overlap > contact_margin;

            const dvec3 along = first_tangent(contact, velocity, side_from_body);
            const std::array<dvec3, 2> tangents{along, glm::cross(normal, along)};
            // An impact is no guide to the next step.
            points_.push_back({-speed > impact_speed ? nullptr : &body,
                               here,
                               {tangents[0] * side_from_body, tangents[1] * side_from_body}});
            // Bullet leaves a friction row alone once its contact lets go, so one that may do so starts from nothing.
            const dvec3 friction = speed > least_bounce_speed ? dvec3(0) : side_from_body * last.friction;
            for (const dvec3& tangent : tangents) {
                btSolverConstraint& rub = add_row(m_tmpSolverContactFrictionConstraintPool, first, second, tangent,
                                                  glm::dot(velocity, tangent), glm::dot(friction, tangent));
                rub.m_friction = contact.friction;
                rub.m_frictionIndex = index;
            }
        }
    }

    /// Bullet moves only the solver bodies that name a rigid body, though these rounds never read it.
    btRigidBody movable_{1, nullptr, nullptr};
    std::vector<Mass> masses_;
    std::vector<Point> points_;
};

Solver::Solver() : rows_(std::make_unique<Rows>()) {}
Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

void Solver::solve(std::span<RigidBody* const> bodies, std::span<const Contact* const> contacts,
                   const CollisionWorld& world) {
    rows_->solve(bodies, contacts, world);
}

} // namespace fold::physics
