#pragma once

#include "collision/forms.hpp"

#include <foldspace/collision/collision_world.hpp>

#include <map>
#include <set>

namespace fold::collision {

/// A rigid velocity in a space.
struct Twist {
    dvec3 origin{0};
    dvec3 linear{0};  ///< Of the origin.
    dvec3 angular{0}; ///< Radians a second.

    bool still() const { return linear == dvec3(0) && angular == dvec3(0); }
    dvec3 at(const dvec3& point) const { return linear + glm::cross(angular, point - origin); }
    Twist operator+(const Twist& other) const { return {origin, linear + other.at(origin), angular + other.angular}; }
    /// Where a point that has ridden along for the last `seconds` is now, given where it was.
    dvec3 carry(const dvec3& point, double seconds) const;
};

/// What `Motion`, its own and its ancestors', gives an object that is at `origin`.
Twist motion_of(const Scene& scene, ObjectId object, const dvec3& origin);

inline constexpr std::uint32_t no_group = UINT32_MAX;

/// A primitive's shape, a model's, both or neither.
struct Form {
    std::optional<Shape> shape;
    bool double_sided = false;
    dvec3 size{1};
    dvec3 offset{0};
    std::shared_ptr<const ModelForm> model;

    bool empty() const { return !shape && !model; }
    dmat4 object_from_shape() const { return to_matrix({.position = offset, .scale = size}); }
};

/// What is known of the object in one row.
struct Member {
    ObjectId object;
    ObjectId parent; ///< As authored.
    std::uint32_t group = no_group;
    std::uint32_t stamp = 0; ///< Says whether this update has marked it, and whether it has resolved it.
    dmat4 group_from_object{1};
    BoundsTree::Leaf leaf = nullptr;
    Form drawn;
    std::unique_ptr<Form> replaced; ///< The shape that a collider gives it in place of what is drawn.
    std::uint32_t layers = UINT32_MAX;
    bool solid = true;
    bool trigger = false;
    std::optional<float> friction;
    std::optional<float> restitution;

    const Form& touched() const { return replaced ? *replaced : drawn; }
};

/// Where a group is: whole, or on one side of the opening that it straddles.
struct Placement {
    SpaceId space;
    dmat4 space_from_group{1};
    dmat4 group_from_space{1};
    OpeningIndex cut = no_opening;
    BoundsTree::Leaf leaf = nullptr;
    BoundsTree* tree = nullptr;
};

/// Members that move as one matrix. A carrier is a member of its own group.
struct Group {
    ObjectId carrier;   ///< None for what is fixed in a space.
    bool body = false;  ///< It is a rigid body, or under one.
    bool posed = false; ///< It has a run-time pose, or is under one.
    BoundsTree members;
    std::uint32_t population = 0; ///< Rows that name it, with a shape or not.
    std::uint64_t version = 0;
    std::uint64_t pose_version = 0;
    ObjectId straddles;
    std::array<Placement, 2> placements; ///< Itself, then its stand-in.
    Twist motion;                        ///< What `Motion` gives it.
    Twist driven;                        ///< What edits or a simulation give it.

    Twist velocity() const { return motion + driven; }
};

/// One convex piece of an object, in a space's coordinates.
struct Piece {
    Convex shape;
    ObjectId object;
    const Member* member = nullptr; ///< Null for a window.
    const Opening* cut = nullptr;   ///< Its own object ends in this plane.
    bool double_sided = true;
    bool plane = false;              ///< A thin box whose front is along its Y axis.
    const Opening* rim_of = nullptr; ///< It is what this opening left of a flush face, so that plane hides none of it.
};

/// A region in which what bodies rest on may have changed.
struct Disturbance {
    SpaceId space;
    Bounds bounds;
};

} // namespace fold::collision

namespace fold {

struct CollisionWorld::State {
    struct SpaceTrees {
        std::uint32_t fixed_group = collision::no_group;
        /// Items are a group's index times two, plus one for its stand-in.
        collision::BoundsTree others;
        collision::BoundsTree bodies;
    };

    std::uint64_t identity = 0;
    ChangeFeed feed;
    double time = 0;
    std::uint32_t stamp = 0;
    std::uint64_t last_version = 0;
    std::shared_ptr<const Topology> topology = std::make_shared<Topology>();
    std::vector<collision::Member> members;
    std::vector<std::unique_ptr<collision::Group>> groups;
    std::vector<std::uint32_t> free_groups;
    std::vector<std::unique_ptr<SpaceTrees>> spaces;
    std::set<std::uint32_t> nested_groups; ///< Those that another carrier can move.
    std::set<std::uint32_t> straddling_groups;
    std::set<std::uint32_t> animated_rows;
    std::vector<dvec3> gravity; ///< By space.
    std::size_t trigger_count = 0;
    collision::ModelForms models;

    /// Where the groups that were moved by hand stood before, and those that have a velocity from that.
    std::map<std::uint32_t, Pose> nudged;
    std::vector<std::uint32_t> driven_groups;
    /// Kept for a simulation to take. Too many to keep set `all_disturbed` instead.
    std::vector<collision::Disturbance> disturbances;
    bool all_disturbed = true;

    void update(const Scene& scene);
    /// Gives what was moved by hand since the last call the velocity that would take it there in `seconds`.
    void measure_nudges(double seconds);

    /// Null for an object that is not in the world.
    const collision::Member* member(ObjectId object) const;
    collision::Twist velocity_of(ObjectId object) const;
    dvec3 gravity_in(SpaceId space) const { return space.slot < gravity.size() ? gravity[space.slot] : dvec3(0); }

    /// Appends the pieces that a box may touch, in the order of their rows. Flush faces are not cut.
    void gather(SpaceId space, const collision::SweptBox& box, const QueryFilter& filter,
                std::vector<collision::Piece>& pieces) const;
};

} // namespace fold
