#pragma once

#include "physics/rigid_body.hpp"
#include "physics/row.hpp"

namespace fold::physics {

/// The contacts of one island, as a row along the normal and two of friction for each point.
class ContactRows {
public:
    void clear();
    /// It starts from the impulses that the body kept from the last step.
    void add(Contact& contact, const Ends& ends, int substeps);
    /// Someone who stands on the first end, and is the second.
    void add_rider(const Ends& ends, const dvec3& arm, const dvec3& down, double impulse);
    std::size_t point_count() const { return points_.size(); }

    void warm_start(const SolverPass& pass);
    /// Returns the most by which it changed a speed.
    double solve(const SolverPass& pass);
    void end_substep();
    /// Leaves each contact its results, and each body its impulses for the next step.
    void finish(int substeps);
    /// Gives back the speed of the impacts that bounce.
    void bounce(int rounds);

private:
    struct Point {
        template <class RowAlong>
        Point(const RowAlong& row_along, const dvec3& along, const std::array<dvec3, 2>& across)
            : normal(row_along(along)), tangents{row_along(across[0]), row_along(across[1])} {}

        Row normal;
        std::array<Row, 2> tangents;
        dvec3 friction_mass{0};  ///< The inverse of the tangents' symmetric matrix: XX, YY and XY.
        double sliding_mass = 0; ///< The least in any direction.
        double approach = 0;     ///< The speed at which it was closing when the step began.
        double total = 0;        ///< Its impulse over the whole step.
        Impulse kept;
    };

    struct Group {
        Contact* contact = nullptr; ///< Null for a rider.
        Ends ends;
        std::size_t first = 0;
        std::size_t count = 0;
        double friction = 0;
        double scale = 1;
        std::array<dvec3, 2> tangents{}; ///< In the body's axes.
        dvec2 drift_rate{0};             ///< How a turning surface changes the tangents' drift, each second.
    };

    std::span<Point> points_of(const Group& group) { return {points_.data() + group.first, group.count}; }
    static double gap_of(const Point& point, const Both& moved, double elapsed);
    static double rub(Point& point, double limit, Both& velocities);

    std::vector<Point> points_;
    std::vector<Group> groups_;
};

} // namespace fold::physics
