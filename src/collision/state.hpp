#pragma once

#include "collision/motion.hpp"
#include "collision/pieces.hpp"

#include <map>
#include <set>

namespace fold::collision {

/// What `Motion`, its own and its ancestors', gives an object that is at `origin`.
Twist motion_of(const Scene& scene, ObjectId object, const dvec3& origin);

inline constexpr std::uint32_t no_group = UINT32_MAX;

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
    Bounds bounds; ///< Of the members, when it was last placed.
    bool members_changed = true;
    std::uint32_t population = 0; ///< Rows that name it, with a shape or not.
    std::uint64_t version = 0;
    std::uint64_t pose_version = 0;
    ObjectId straddles;
    std::array<Placement, 2> placements; ///< Itself, then its stand-in.
    Twist motion;                        ///< What `Motion` gives it.
};

/// A `GravityField` where it is. Its box runs from −1 to 1.
struct PlacedField {
    ObjectId object;
    SpaceId space;
    dmat4 space_from_box{1};
    dmat4 box_from_space{1};
    dvec3 gravity{0};
    double volume = 0;

    bool operator==(const PlacedField&) const = default;
};

void index_openings(CollisionWorld::State& state);
void read_fields(CollisionWorld::State& state, const Scene& scene);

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
    std::vector<dvec3> gravity;                                 ///< By space.
    std::vector<collision::PlacedField> fields;                 ///< The smallest first.
    std::map<std::uint32_t, collision::BoundsTree> field_trees; ///< By space.
    std::vector<Bounds> opening_bounds;
    std::map<std::uint32_t, collision::BoundsTree> opening_trees; ///< By space, for those that have many.
    double fastest_opening = 0;
    bool has_windows = false; ///< Whether any opening is solid to bodies.
    std::set<std::uint32_t> trigger_rows;
    collision::ModelForms models;

    std::vector<collision::Twist> driven; ///< What a simulation gives each group.
    collision::Nudges nudges;             ///< Of carriers, and of members that have moved within their groups.
    collision::Disturbances disturbances{.everywhere = true}; ///< Kept for a simulation to take.

    void update(const Scene& scene);
    void disturb(SpaceId space, const Bounds& bounds);

    /// Null for an object that is not in the world.
    const collision::Member* member(ObjectId object) const;
    /// The object must be in the world.
    collision::Group& group_of(ObjectId object) const;

    /// As `collision::gather_pieces`.
    void gather(SpaceId space, const collision::SweptBox& box, const QueryFilter& filter,
                std::vector<collision::Piece>& pieces) const;
};

} // namespace fold
