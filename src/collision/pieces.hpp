#pragma once

#include "collision/forms.hpp"

#include <foldspace/collision/collision_world.hpp>

/// The shapes in a collision world, for whatever finds its own contacts with them.
namespace fold::collision {

/// One convex piece of an object, in a space's coordinates.
struct Piece {
    Convex shape;
    ObjectId object;
    bool from_collider = false;   ///< False for a window, and for a piece that a caller adds.
    const Opening* cut = nullptr; ///< Its own object ends in this plane.
    bool double_sided = true;
    bool plane = false;              ///< A thin box whose front is along its Y axis.
    const Opening* rim_of = nullptr; ///< It is what this opening left of a flush face, so that plane hides none of it.
    std::uint32_t part = 0;          ///< From 1, the part of its model, if an animation is moving that.
};

/// Appends the pieces that a box may touch, in the order of their rows. Flush faces are not cut.
void gather_pieces(const CollisionWorld& world, SpaceId space, const SweptBox& box, const QueryFilter& filter,
                   std::vector<Piece>& pieces);
bool has_triggers(const CollisionWorld& world);
/// The objects in the world that are triggers, in the order of their rows.
std::vector<ObjectId> triggers_in(const CollisionWorld& world);
/// Where an object's shape is, which must be in the world. The bounds are empty if it has none.
std::pair<SpaceId, Bounds> whereabouts(const CollisionWorld& world, ObjectId object);

/// The openings whose outlines a box may touch, now or in the last `seconds`, in order. It costs what is near.
std::vector<OpeningIndex> openings_near(const CollisionWorld& world, SpaceId space, SweptBox box, double seconds = 0);
/// The entry that an agent or a player went through last, if it crossed in its last move. Null if that is gone.
const Opening* last_entry_of(const Topology& topology, const RuntimePose& pose);
/// `CollisionWorld::topology`, for whoever keeps pointers into it past the next update.
const std::shared_ptr<const Topology>& shared_topology(const CollisionWorld& world);

/// How one object collides, and which group of objects it moves with.
struct Traits {
    std::uint32_t layers = UINT32_MAX;
    std::optional<float> friction;
    std::optional<float> restitution;
    std::uint32_t group = 0;
    ObjectId carrier;                ///< Of the group. None for what is fixed in a space.
    bool in_body = false;            ///< It is a rigid body, or under one.
    std::uint64_t shape_version = 0; ///< Changes when a shape in the group does.
};

/// Nothing for an object that is not in the world.
std::optional<Traits> traits_of(const CollisionWorld& world, ObjectId object);

/// What is touched of one object of a group. It holds until the next update.
struct CarriedForm {
    const Form* form = nullptr;
    dmat4 carrier_from_object{1};
    bool solid = true;
};

/// The forms of the group that an object carries, in the order of their rows.
std::vector<CarriedForm> forms_carried_by(const CollisionWorld& world, ObjectId carrier);

} // namespace fold::collision
