#pragma once

#include <foldspace/scene/scene.hpp>

/// What a level does to a scene that a program may not: filling it from a file, and giving instances their members.
namespace fold {

/// While it lives, changes to the scene are no part of any undo step.
class Unrecorded {
public:
    explicit Unrecorded(Scene& scene);
    Unrecorded(const Unrecorded&) = delete;
    Unrecorded& operator=(const Unrecorded&) = delete;
    ~Unrecorded();

private:
    Scene::State* scene_;
};

void reserve_objects(Scene& scene, std::size_t count);
/// Gives every row of a fresh, flat scene its parent at once, with siblings in the order of their rows.
void arrange_objects(Scene& scene, std::span<const ObjectId> parent_of_row);

Result<ObjectId> create_member(Scene& scene, const ObjectDef& def, ObjectId owner);
void destroy_members(Scene& scene, ObjectId owner);
/// The environment of the level that an owner shows. Null says that it shows none. It is never recorded.
void set_shown_environment(Scene& scene, ObjectId owner, const Space* settings);
bool shows_a_level(const Scene& scene, ObjectId owner);

/// As `Scene::set_material`, with no copy and no check.
void share_material(Scene& scene, const std::string& name, std::shared_ptr<const Material> material);
bool has_material_starting(const Scene& scene, const std::string& prefix);

} // namespace fold
