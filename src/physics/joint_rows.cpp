#include "physics/joint_rows.hpp"

#include <cmath>

namespace fold::physics {
namespace {

/// Metres or radians a second. A joint that has been torn apart comes together no faster.
constexpr double most_mending_speed = 10;
/// A spring is stepped explicitly, which loses no energy, while (its angular frequency × the substep)² is below this.
constexpr double gentle_spring = 0.25;

std::array<dvec3, 2> across_axis(const dvec3& axis) {
    const dvec3 first = glm::normalize(glm::cross(axis, dmat3(1)[std::abs(axis.x) < 0.7 ? 0 : 1]));
    return {first, glm::cross(axis, first)};
}

Row reversed(Row row) {
    for (Both* both : {&row.direction, &row.response}) add_both(*both, Both(*both), -2);
    row.drift = -row.drift;
    row.error = -row.error;
    return row;
}

Row offset_by(Row row, double position) {
    row.error -= position;
    return row;
}

} // namespace

JointRows::JointRows(Tie& tie, const Ends& ends, int substeps)
    : tie_(&tie), ends_(ends), substep_(dt / substeps), scale_(tie.body->now.scale) {
    tie.impulse = 0;
    aim(0);
}

JointRows::Stance JointRows::stance_at(double elapsed) const {
    const Kinematics& start = tie_->body->now;
    const FarEnd& far = tie_->far;
    const Spatial& moved = ends_.first->moved;
    const dquat rotation = turn_by(moved.angular()) * start.rotation;
    const dvec3 arm = rotation * tie_->anchor * scale_;

    const Spatial& far_moved = ends_.second->moved;
    const dquat far_turn = turn_by(far.own_from_far * far_moved.angular() / far.scale);
    const dquat drift_turn = turn_by(far.drift.angular * elapsed);
    const dvec3 undrifted = far.centre + far.own_from_far * far_moved.linear();
    const dvec3 far_centre =
        far.drift.origin + far.drift.linear * elapsed + drift_turn * (undrifted - far.drift.origin);
    return {.anchor = start.centre.position + moved.linear() + arm,
            .far_anchor = far_centre + drift_turn * far_turn * (far.anchor - far.centre),
            .arm = arm,
            .far_centre = far_centre,
            .rotation = rotation,
            .rest_rotation = drift_turn * far_turn * far.rotation * tie_->rest_rotation};
}

Row JointRows::linear_row(const Stance& stance, const dvec3& direction, const dvec3& far_direction,
                          const dvec3& far_point, double error) const {
    const FarEnd& far = tie_->far;
    const dvec3 far_moment = glm::cross(far_point - stance.far_centre, far_direction);
    Row row = ends_.row({Spatial(direction, glm::cross(stance.arm, direction)),
                         Spatial(-far_direction * far.own_from_far, -far_moment * far.own_from_far / far.scale)},
                        -glm::dot(far_direction, far.drift.at(far_point)));
    row.error = error;
    return row;
}

Row JointRows::angular_row(const dvec3& axis, double error) const {
    const FarEnd& far = tie_->far;
    Row row = ends_.row({Spatial(dvec3(0), axis), Spatial(dvec3(0), -axis * far.own_from_far / far.scale)},
                        -glm::dot(axis, far.drift.angular));
    row.error = error;
    return row;
}

void JointRows::hold(const Row& row, dvec3& kept, const dvec3& along) {
    rows_.push_back({row, Duty::hold, &kept, along});
    rows_.back().impulse = glm::dot(kept, along) * substep_;
    ++holding_;
}

void JointRows::add(const Row& row, Duty duty, double& kept) {
    rows_.push_back({row, duty, nullptr, dvec3(0), &kept});
    rows_.back().impulse = kept * substep_;
}

void JointRows::hold_point(const Stance& stance) {
    for (int index = 0; index < 3; ++index) {
        const dvec3 axis = dmat3(1)[index];
        const double error = stance.anchor[index] - stance.far_anchor[index];
        hold(linear_row(stance, axis, axis, stance.far_anchor, error), tie_->holding_force, axis);
    }
}

void JointRows::hold_rotation(const Stance& stance) {
    const dvec3 error = angle_of(stance.rotation * glm::conjugate(stance.rest_rotation));
    for (int index = 0; index < 3; ++index)
        hold(angular_row(dmat3(1)[index], error[index]), tie_->holding_torque, dmat3(1)[index]);
}

void JointRows::aim_hinge(const Stance& stance) {
    constexpr double full_turn = 2 * std::numbers::pi;
    hold_point(stance);
    const dvec3 axis = stance.rest_rotation * tie_->axis;
    const dvec3 tilt = glm::cross(axis, stance.rotation * tie_->axis);
    for (const dvec3& across : across_axis(axis))
        hold(angular_row(across, glm::dot(tilt, across)), tie_->holding_torque, across);
    const dquat turn = stance.rotation * glm::conjugate(stance.rest_rotation);
    const double within_a_turn = 2 * std::atan2(glm::dot(dvec3(turn.x, turn.y, turn.z), axis), turn.w);
    const double last = glm::radians(tie_->position);
    const double angle = last + std::remainder(within_a_turn - last, full_turn);
    tie_->position = glm::degrees(angle);
    limit_and_drive(angular_row(axis, angle), glm::radians(1.0), scale_ * scale_);
}

void JointRows::aim_slider(const Stance& stance) {
    hold_rotation(stance);
    const dvec3 axis = stance.rest_rotation * tie_->axis;
    const dvec3 offset = stance.anchor - stance.far_anchor;
    const auto row_along = [&](const dvec3& direction) {
        return linear_row(stance, direction, direction, stance.anchor, glm::dot(offset, direction));
    };
    for (const dvec3& across : across_axis(axis)) hold(row_along(across), tie_->holding_force, across);
    tie_->position = glm::dot(offset, axis) / scale_;
    limit_and_drive(row_along(axis), scale_, scale_);
}

void JointRows::aim_strand(const Stance& stance, double elapsed) {
    const Strand strand = strand_between(stance.anchor, tie_->far, stance.far_anchor, elapsed);
    tie_->position = strand.length / scale_;
    Row stretch = linear_row(stance, -strand.from_body, -strand.into_other, stance.far_anchor, strand.length);
    stretch.drift += strand.drift;
    const Row beyond_length = offset_by(stretch, tie_->def.length.value_or(tie_->start_length) * scale_);
    if (tie_->def.type == Joint::Type::rope) return add(reversed(beyond_length), Duty::stop, tie_->driving_force);
    add(beyond_length, Duty::pull, tie_->driving_force);
    limit_and_drive(offset_by(stretch, tie_->start_length * scale_), scale_, scale_);
}

void JointRows::limit_and_drive(const Row& row, double unit, double force_unit) {
    const Joint& def = tie_->def;
    if (def.motor && !tie_->spans()) {
        motor_speed_ = def.motor->speed * unit;
        most_motor_impulse_ = std::max(def.motor->force, 0.0) * force_unit * substep_;
        add(row, Duty::drive, tie_->driving_force);
    }
    if (!def.limits) return;
    const auto [least, most] = std::minmax(def.limits->x, def.limits->y);
    add(offset_by(row, least * unit), Duty::stop, tie_->lower_force);
    add(reversed(offset_by(row, most * unit)), Duty::stop, tie_->upper_force);
}

/// Takes out of each row what the holding rows before it already do. Solving them one by one then solves them all
/// together, and a motor feels the whole swing of a door rather than its spin about its middle.
void JointRows::separate_rows() {
    for (std::size_t index = 1; index < rows_.size(); ++index) {
        JointRow& row = rows_[index];
        const double own_mass = row.mass;
        for (std::size_t earlier = 0; earlier < std::min(index, holding_); ++earlier) {
            JointRow& held = rows_[earlier];
            const double share = dot_both(row.direction, held.response) * held.mass;
            add_both(row.direction, held.direction, -share);
            add_both(row.response, held.response, -share);
            row.drift -= share * held.drift;
            if (row.duty == Duty::hold) row.error -= share * held.error;
            row.shares[earlier] = share;
            held.impulse += share * row.impulse;
        }
        row.weigh();
        // Locked axes can leave a row nothing of its own to do.
        constexpr double most_mass_gain = 1e10;
        if (row.mass > most_mass_gain * own_mass) row.mass = 0;
    }
}

void JointRows::keep_impulses() {
    if (rows_.empty()) return;
    tie_->forget_forces();
    for (std::size_t index = rows_.size(); index-- > 0;) {
        const JointRow& row = rows_[index];
        const double impulse = row.mass > 0 ? row.impulse : 0;
        for (std::size_t earlier = 0; earlier < std::min(index, holding_); ++earlier)
            rows_[earlier].impulse -= row.shares[earlier] * impulse;
        if (row.vector != nullptr)
            *row.vector += row.along * (impulse / substep_);
        else
            *row.number = impulse / substep_;
    }
}

void JointRows::aim(double elapsed) {
    keep_impulses();
    rows_.clear();
    holding_ = 0;
    if (tie_->overloaded) return;
    const Stance stance = stance_at(elapsed);
    switch (tie_->def.type) {
    case Joint::Type::fixed:
        hold_rotation(stance);
        hold_point(stance);
        break;
    case Joint::Type::ball: hold_point(stance); break;
    case Joint::Type::hinge: aim_hinge(stance); break;
    case Joint::Type::slider: aim_slider(stance); break;
    case Joint::Type::rope:
    case Joint::Type::spring: aim_strand(stance, elapsed); break;
    }
    separate_rows();
}

void JointRows::warm_start() {
    Both velocities = ends_.velocities();
    for (const JointRow& row : rows_) add_both(velocities, row.response, row.impulse);
    ends_.set_velocities(velocities);
}

double JointRows::wanted_by(const JointRow& row, const Both& velocities, const SolverPass& pass) const {
    const double most_speed = most_mending_speed * scale_;
    switch (row.duty) {
    case Duty::hold:
        if (!pass.corrects) return row.wanted(velocities, 0);
        return row.wanted(velocities, std::clamp(pass.joint.bias_rate * row.error, -most_speed, most_speed),
                          pass.joint);
    case Duty::stop: return pass.wanted_by_gap(row, velocities, row.error, pass.joint, most_speed);
    case Duty::drive:
        return std::clamp(row.wanted(velocities, -motor_speed_), -most_motor_impulse_, most_motor_impulse_);
    case Duty::pull: break;
    }
    if (!pass.corrects) return row.impulse;
    const double stiffness = std::max(tie_->def.stiffness, 0.0);
    const bool gentle = stiffness * substep_ * substep_ < gentle_spring * row.mass;
    const double drag = substep_ * (std::max(tie_->def.damping, 0.0) + (gentle ? 0 : substep_ * stiffness));
    const double unmet = row.impulse + substep_ * stiffness * row.error + drag * row.speed(velocities);
    return row.impulse - unmet / (1 + drag / row.mass);
}

double JointRows::solve(const SolverPass& pass) {
    Both velocities = ends_.velocities();
    double change = 0;
    for (JointRow& row : rows_)
        if (row.mass > 0) change = std::max(change, row.apply(wanted_by(row, velocities, pass), velocities));
    ends_.set_velocities(velocities);
    return change;
}

void JointRows::end_substep() {
    dvec3 on_body(0);
    for (const JointRow& row : rows_) on_body += row.direction[0].linear() * row.impulse;
    const double impulse = glm::length(on_body) / scale_;
    tie_->impulse += impulse;
    const double excess = tie_->impulse - std::max(tie_->def.break_force.value_or(infinity), 0.0) * dt;
    if (rows_.empty() || !(excess > 0)) return;
    // It gives only what it could bear.
    Both velocities = ends_.velocities();
    for (const JointRow& row : rows_) add_both(velocities, row.response, -row.impulse * excess / impulse);
    ends_.set_velocities(velocities);
    tie_->impulse -= excess;
    tie_->overloaded = true;
    rows_.clear();
}

void JointRows::finish() {
    keep_impulses();
    tie_->force = tie_->impulse / dt;
}

} // namespace fold::physics
