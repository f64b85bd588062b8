#include <foldspace/scene/edits.hpp>

#include "core/geometry.hpp"
#include "scene/copies.hpp"
#include "scene/names.hpp"
#include "scene/posing.hpp"
#include "scene/state.hpp"
#include "scene/values.hpp"

#include <fmt/core.h>
#include <foldspace/scene/history.hpp>

#include <algorithm>

// Error "different-spaces": Objects of different spaces cannot be grouped.
// Error "nothing-selected": An edit was given no object that it applies to.

namespace fold {
namespace {

/// Each takes a search of its siblings.
constexpr std::size_t most_copies_beside_originals = 2000;

Result<> check_editable(const Scene& scene, std::span<const ObjectId> objects) {
    for (const ObjectId object : objects) {
        if (!scene.contains(object)) return stale_id();
        if (const ObjectId owner = scene.instance_of(object))
            return fail("instance-member", fmt::format("\"{}\" is a member of the level instance \"{}\". Edit that "
                                                       "level's own file instead.",
                                                       scene.id(object), scene.id(owner)));
    }
    return {};
}

/// Runs `change(Edited&)` as a transaction, if the objects may be edited.
template <class Change>
Result<Edited> edit(Scene& scene, const char* label, std::span<const ObjectId> objects, const Change& change) {
    if (auto editable = check_editable(scene, objects); !editable) return fail(editable.error());
    Transaction transaction(scene, label);
    Edited edited;
    if (const Result<> changed = change(edited); !changed) return fail(changed.error());
    transaction.commit();
    return edited;
}

Result<> without_report(const Result<Edited>& edited) {
    return edited ? Result<>() : fail(edited.error());
}

/// What the transforms of an object's children are relative to. None stands for the root.
dmat4 space_from_children(const Scene& scene, ObjectId parent) {
    return !parent || scene.get<Space>(parent) != nullptr ? dmat4(1) : scene.pose(parent).space_from_local;
}

/// The nearest transform, mirrored along the same axes as `like` where it can be.
Transform decompose(const dmat4& matrix, const Transform& like) {
    const dvec3 signs = glm::sign(like.scale);
    Transform transform = to_transform(matrix * to_matrix({.scale = signs}));
    transform.scale *= signs;
    // Rounding must not turn a scale of 1 into 0.9999999999999999 in the file.
    for (int axis = 0; axis < 3; ++axis)
        if (std::abs(transform.scale[axis] / like.scale[axis] - 1) < 1e-12) transform.scale[axis] = like.scale[axis];
    return transform;
}

Result<> place(Scene& scene, ObjectId object, const dmat4& space_from_object, Edited& edited) {
    if (!is_finite(space_from_object)) return fail("bad-value", "A pose must be finite.");
    const dmat4 wanted = inverse_affine(space_from_children(scene, scene.parent(object))) * space_from_object;
    if (scene.runtime_pose(object) == nullptr && wanted == scene.parent_from_object(object)) return {};
    const dmat4 own = inverse_affine(parent_from_bone(scene, object)) * wanted;
    Transform transform = decompose(own, scene.transform(object));
    if (!same_axes(own, to_matrix(transform))) edited.inexact.push_back(object);
    if (const auto* motion = scene.get<Motion>(object)) transform = after_motion(transform, *motion, -scene.time());
    return scene.set_transform(object, transform);
}

Result<> adopt(Scene& scene, std::span<const ObjectId> objects, ObjectId parent, std::size_t index, Edited& edited,
               const dmat4& new_from_old = dmat4(1)) {
    if (parent)
        if (auto editable = check_editable(scene, {&parent, 1}); !editable) return editable;
    for (const ObjectId object : objects) {
        const dmat4 pose = new_from_old * scene.pose(object).space_from_local;
        const bool stays = scene.parent(object) == parent;
        index = std::min(index, scene.children(parent).size());
        if (stays && scene.state().sibling_index(object) < index) --index;
        if (auto moved = scene.set_parent(object, parent, index++); !moved) return moved;
        if (stays && new_from_old == dmat4(1)) continue;
        if (auto placed = place(scene, object, pose, edited); !placed) return placed;
    }
    return {};
}

std::vector<ObjectId> own_children(const Scene& scene, ObjectId object) {
    std::vector<ObjectId> found;
    for (const ObjectId child : scene.children(object))
        if (!scene.instance_of(child)) found.push_back(child);
    return found;
}

/// The deepest object that is above them all, or none.
ObjectId common_parent(const Scene& scene, std::span<const ObjectId> objects) {
    const auto depth = [&](ObjectId object) { return object ? scene.state().nodes[object.row].depth : -1; };
    ObjectId common = scene.parent(objects.front());
    for (const ObjectId object : objects) {
        ObjectId other = scene.parent(object);
        while (common != other) {
            ObjectId& deeper = depth(common) > depth(other) ? common : other;
            deeper = scene.parent(deeper);
        }
    }
    return common;
}

bool is_folder(const Scene& scene, ObjectId object) {
    const auto& columns = scene.state().columns;
    return std::none_of(columns.begin(), columns.end(), [&](const auto& column) {
        return column->has(object.row) && column->type->type != typeid(RigidFrame);
    });
}

} // namespace

std::vector<ObjectId> descendants(const Scene& scene, ObjectId object) {
    scene.state().node(object);
    std::vector<ObjectId> found = scene.state().subtree(object);
    found.erase(found.begin());
    return found;
}

std::vector<ObjectId> topmost(const Scene& scene, std::span<const ObjectId> objects) {
    const std::unordered_set<ObjectId> selected(objects.begin(), objects.end());
    std::unordered_set<ObjectId> listed;
    std::vector<ObjectId> found;
    for (const ObjectId object : objects) {
        if (!scene.contains(object)) continue;
        ObjectId above = scene.parent(object);
        while (above && !selected.contains(above)) above = scene.parent(above);
        if (!above && listed.insert(object).second) found.push_back(object);
    }
    return found;
}

std::string fresh_id(const Scene& scene, std::string_view wanted) {
    return fresh_ids(scene).take(wanted);
}

std::string fresh_link(const Scene& scene, std::string_view wanted) {
    return fresh_links(scene).take(wanted.empty() ? "link" : wanted);
}

Result<Edited> set_pose(Scene& scene, ObjectId object, const dmat4& space_from_object) {
    return edit(scene, "Move", {&object, 1},
                [&](Edited& edited) { return place(scene, object, space_from_object, edited); });
}

Result<Edited> reparent(Scene& scene, std::span<const ObjectId> objects, ObjectId parent, std::size_t index) {
    return edit(scene, "Reparent", objects,
                [&](Edited& edited) { return adopt(scene, topmost(scene, objects), parent, index, edited); });
}

Result<Edited> move_to_space(Scene& scene, std::span<const ObjectId> objects, SpaceId space,
                             const dmat4& new_from_old) {
    if (!scene.has_space(space)) return stale_space();
    return edit(scene, "Move to Space", objects, [&](Edited& edited) {
        return adopt(scene, topmost(scene, objects), scene.frame_owner(space.slot), SIZE_MAX, edited, new_from_old);
    });
}

Result<Edited> group(Scene& scene, std::span<const ObjectId> objects, std::string_view id) {
    if (objects.empty()) return fail("nothing-selected", "There is nothing to group. Select some objects.");
    return edit(scene, "Group", objects, [&](Edited& edited) -> Result<> {
        const std::vector<ObjectId> members = topmost(scene, objects);
        Bounds around;
        for (const ObjectId member : members) {
            if (scene.space(member) != scene.space(members.front()))
                return fail("different-spaces", fmt::format("\"{}\" and \"{}\" are in different spaces. Group each "
                                                            "space's objects by themselves.",
                                                            scene.id(members.front()), scene.id(member)));
            around.add(scene.pose(member).place().position);
        }
        const ObjectId parent = common_parent(scene, members);
        const dvec3 middle = transform_point(inverse_affine(space_from_children(scene, parent)), around.centre());
        const auto folder = scene.create({.id = fresh_id(scene, id), .parent = parent, .transform = {middle}});
        if (!folder) return fail(folder.error());
        if (scene.parent(members.front()) == parent)
            (void)scene.set_parent(*folder, parent, scene.state().sibling_index(members.front()));
        edited.made = {*folder};
        return adopt(scene, members, *folder, SIZE_MAX, edited);
    });
}

Result<Edited> ungroup(Scene& scene, ObjectId folder) {
    return edit(scene, "Ungroup", {&folder, 1}, [&](Edited& edited) -> Result<> {
        const std::vector<ObjectId> freed = own_children(scene, folder);
        if (!scene.visible(folder))
            for (const ObjectId child : freed) (void)scene.set_visible(child, false);
        const std::size_t after = scene.state().sibling_index(folder) + 1;
        if (auto moved = adopt(scene, freed, scene.parent(folder), after, edited); !moved) return moved;
        return is_folder(scene, folder) ? scene.destroy(folder) : Result<>();
    });
}

Result<Edited> duplicate(Scene& scene, std::span<const ObjectId> objects) {
    return edit(scene, "Duplicate", objects, [&](Edited& edited) -> Result<> {
        const std::vector<ObjectId> originals = topmost(scene, objects);
        std::vector<ObjectId> parents;
        parents.reserve(originals.size());
        for (const ObjectId original : originals) parents.push_back(scene.parent(original));
        auto copies = copy_subtrees(scene, originals, scene, parents);
        if (!copies) return fail(copies.error());
        edited.made = std::move(*copies);
        if (originals.size() > most_copies_beside_originals) return {};
        for (std::size_t index = originals.size(); index-- > 0;)
            (void)scene.set_parent(edited.made[index], parents[index],
                                   scene.state().sibling_index(originals[index]) + 1);
        return {};
    });
}

Result<> delete_objects(Scene& scene, std::span<const ObjectId> objects) {
    for (const ObjectId object : objects)
        if (!scene.contains(object)) return stale_id();
    const std::vector<ObjectId> doomed = topmost(scene, objects);
    return without_report(edit(scene, "Delete", doomed, [&](Edited&) {
        std::for_each(doomed.rbegin(), doomed.rend(), [&](ObjectId object) { scene.state().destroy(object); });
        return Result<>();
    }));
}

Result<> rename(Scene& scene, ObjectId object, const std::string& id) {
    return without_report(edit(scene, "Rename", {&object, 1}, [&](Edited&) -> Result<> {
        const Renames renames{{scene.id(object), id}};
        if (auto renamed = scene.set_id(object, id); !renamed) return renamed;
        for (const ObjectId holder : objects_naming(scene, FieldType::object))
            if (!scene.instance_of(holder)) follow_renames(scene, holder, renames);
        if (scene.get<LevelInstance>(object) == nullptr) return {};

        const auto mapped = [&](const std::string& link) { return under_new_owner(link, renames).value_or(link); };
        const std::vector<ObjectId> linking = objects_naming(scene, FieldType::link);
        std::set<ObjectId> holders(linking.begin(), linking.end());
        holders.insert(scene.with<LevelInstance>().begin(), scene.with<LevelInstance>().end());
        for (const ObjectId holder : holders)
            if (!scene.instance_of(holder)) map_links(scene, holder, mapped);
        return {};
    }));
}

Result<> make_rigid_frame(Scene& scene, ObjectId object) {
    return without_report(edit(scene, "Make Rigid Frame", {&object, 1}, [&](Edited&) {
        return scene.get<RigidFrame>(object) != nullptr ? Result<>() : scene.set(object, RigidFrame{});
    }));
}

Result<Edited> make_space(Scene& scene, ObjectId object) {
    return edit(scene, "Make Space", {&object, 1}, [&](Edited& edited) -> Result<> {
        if (scene.get<Space>(object) != nullptr) return {};
        const dmat4 old_from_object = scene.pose(object).space_from_local;
        if (auto made = scene.set(object, Space{}); !made) return made;
        for (const ObjectId child : own_children(scene, object))
            if (auto placed = place(scene, child, old_from_object * scene.parent_from_object(child), edited); !placed)
                return placed;
        return {};
    });
}

} // namespace fold
