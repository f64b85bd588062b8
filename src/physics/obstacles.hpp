#pragma once

#include <foldspace/core/ids.hpp>
#include <foldspace/core/math.hpp>

#include <span>
#include <vector>

/// Getting a character out of what it is in.
namespace fold::physics {

/// A plane that a character must keep in front of, in the space of its centre.
struct Obstacle {
    ObjectId object;
    std::uint32_t part = 0;
    dvec3 normal{0, 1, 0};
    double depth = 0; ///< How far behind the plane it is.
    dvec3 velocity{0};
    bool is_body = false;
    bool is_ground = false;
};

struct Escape {
    dvec3 shift{0};
    double left = 0; ///< The greatest depth after the shift, where the obstacles leave no room.
};

/// The shortest move that clears all the obstacles.
Escape escape_from(std::span<const Obstacle> obstacles);

/// Decides what gives way when obstacles leave no room: never the wall, and always what has come at the character.
class Squeeze {
public:
    explicit Squeeze(double tolerance) : tolerance_(tolerance) {}

    /// Takes out the obstacles that are to pass through the character, and returns the move that clears the rest.
    /// It remembers them, and how deep each was at first, from one call to the next.
    dvec3 resolve(std::vector<Obstacle>& obstacles);

    /// What was taken out while it moved.
    ObjectId crusher() const { return crusher_; }
    /// The depth that was left where nothing moved.
    double stuck() const { return stuck_; }

private:
    double first_depth_of(const Obstacle& obstacle) const;

    double tolerance_;
    std::vector<Obstacle> first_;
    std::vector<Obstacle> passing_;
    ObjectId crusher_;
    double stuck_ = 0;
};

} // namespace fold::physics
