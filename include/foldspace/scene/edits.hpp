#pragma once

#include <foldspace/scene/scene.hpp>

/// The operations of an editor. Each is one transaction: it happens whole, as one undo step, or fails and changes
/// nothing. Members of level instances are refused with "instance-member". Where a selection holds both an object and
/// one of its ancestors, the ancestor stands for both.
namespace fold {

struct Edited {
    std::vector<ObjectId> made; ///< The roots of what was created.
    /// Objects that would need shear of their own to stay exactly as they were. They keep their position, and take the
    /// nearest rotation and scale.
    std::vector<ObjectId> inexact;
};

/// Every object below one, each before its children.
std::vector<ObjectId> descendants(const Scene& scene, ObjectId object);
/// The live objects of a selection that have no ancestor in it, each once, in the selection's order.
std::vector<ObjectId> topmost(const Scene& scene, std::span<const ObjectId> objects);
/// `wanted` if it is free; otherwise that with a number at its end, such as "door-2".
std::string fresh_id(const Scene& scene, std::string_view wanted);
std::string fresh_link(const Scene& scene, std::string_view wanted);

/// Sets the transform so that `Scene::pose` gives this matrix, in the space that the object is in, at the scene's time.
Result<Edited> set_pose(Scene& scene, ObjectId object, const dmat4& space_from_object);
/// Gives objects a new parent, or none, without moving them. Into another space they keep their coordinates.
/// `index` counts the parent's children as they are before the call, and the objects go in front of that one.
Result<Edited> reparent(Scene& scene, std::span<const ObjectId> objects, ObjectId parent, std::size_t index = SIZE_MAX);
/// Makes the objects children of a space, with the same coordinates, or with their poses mapped by a transition.
Result<Edited> move_to_space(Scene& scene, std::span<const ObjectId> objects, SpaceId space,
                             const dmat4& new_from_old = dmat4(1));

/// Puts objects of one space in a new folder at their middle, without moving them.
Result<Edited> group(Scene& scene, std::span<const ObjectId> objects, std::string_view id = "group");
/// Gives an object's children to its parent without moving them. It is deleted if it is a folder or a bare rigid frame.
Result<Edited> ungroup(Scene& scene, ObjectId folder);
/// Copies subtrees, each next to its original, or if there are thousands, after their siblings.
/// Both ends of a link, copied together, get a fresh link. So does the door of a copied space, and that of a copied
/// wall or instance if it would crowd its link.
Result<Edited> duplicate(Scene& scene, std::span<const ObjectId> objects);
/// With their descendants.
Result<> delete_objects(Scene& scene, std::span<const ObjectId> objects);
/// Changes an id, and with it the components' fields and the links that name the object or its members.
Result<> rename(Scene& scene, ObjectId object, const std::string& id);

/// Adds a `RigidFrame`, unless it has one. Nothing moves.
Result<> make_rigid_frame(Scene& scene, ObjectId object);
/// Gives the object's descendants a space of their own, in which they keep the coordinates that they had.
Result<Edited> make_space(Scene& scene, ObjectId object);

} // namespace fold
