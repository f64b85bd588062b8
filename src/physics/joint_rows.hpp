#pragma once

#include "physics/row.hpp"
#include "physics/tie.hpp"

namespace fold::physics {

/// One joint's rows. They are made afresh at each substep, from where its ends then are.
class JointRows {
public:
    JointRows(Tie& tie, const Ends& ends, int substeps);

    /// Makes the rows for `elapsed` seconds into the step. They keep their impulses.
    void aim(double elapsed);
    void warm_start();
    /// Returns the most by which it changed a speed.
    double solve(const SolverPass& pass);
    /// Breaks the joint if it has borne too much in this step.
    void end_substep();
    void finish();

private:
    /// What a row does with its error.
    enum class Duty : std::uint8_t { hold, stop, drive, pull };

    struct JointRow : Row {
        Duty duty = Duty::hold;
        /// Where its impulse is kept: along this vector of the tie's, or if that is null in `number`.
        dvec3* vector = nullptr;
        dvec3 along{0};
        double* number = nullptr;
        std::array<double, 6> shares{}; ///< How much of each row that holds was taken out of it.
    };

    /// Where the ends are, in the body's space.
    struct Stance {
        dvec3 anchor;
        dvec3 far_anchor;
        dvec3 arm;
        dvec3 far_centre;
        dquat rotation;
        dquat rest_rotation; ///< What the body's would be in the starting pose.
    };

    Stance stance_at(double elapsed) const;
    /// The body is pushed along `direction`, and the other end against `far_direction` at `far_point`.
    Row linear_row(const Stance& stance, const dvec3& direction, const dvec3& far_direction, const dvec3& far_point,
                   double error) const;
    Row angular_row(const dvec3& axis, double error) const;
    void hold(const Row& row, dvec3& kept, const dvec3& along);
    void add(const Row& row, Duty duty, double& kept);
    void hold_point(const Stance& stance);
    void hold_rotation(const Stance& stance);
    void aim_hinge(const Stance& stance);
    void aim_slider(const Stance& stance);
    void aim_strand(const Stance& stance, double elapsed);
    /// `row` measures the position, in units that are `unit` of the joint's own. Its forces are `force_unit` of those.
    void limit_and_drive(const Row& row, double unit, double force_unit);
    void separate_rows();
    void keep_impulses();
    double wanted_by(const JointRow& row, const Both& velocities, const SolverPass& pass) const;

    Tie* tie_;
    Ends ends_;
    double substep_;
    double scale_;
    double motor_speed_ = 0;
    double most_motor_impulse_ = 0;
    std::vector<JointRow> rows_; ///< Those that hold come first.
    std::size_t holding_ = 0;
};

} // namespace fold::physics
