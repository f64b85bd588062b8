// Turns a level inside out, so that one of its instances is the level and all the rest is an instance.
#include <foldspace/editing/workspace.hpp>

#include "level/editor_marks.hpp"

#include <foldspace/scene/edits.hpp>

namespace fold::editing {
namespace {
namespace fs = std::filesystem;

constexpr const char* surroundings_name = "(surroundings)";
constexpr const char* as_saved_name = "(as saved)";

std::vector<ObjectId> own_children(const Scene& scene, ObjectId parent) {
    std::vector<ObjectId> found;
    for (const ObjectId child : scene.children(parent))
        if (!scene.instance_of(child)) found.push_back(child);
    return found;
}

/// Makes the space that an object owns the root, and gives what was the root a space of its own.
void swap_root_for(Scene& scene, ObjectId owner) {
    const std::vector<ObjectId> outside = own_children(scene, {});
    const ObjectId old_root = scene.create({.id = fresh_id(scene, "outside"), .name = "Outside"}).value();
    (void)scene.set(old_root, scene.root_environment());
    for (const ObjectId object : outside) (void)scene.set_parent(object, old_root);
    // With no transform and no space, the owner leaves its children's coordinates as they are.
    (void)scene.remove<Space>(owner);
    (void)scene.remove<Motion>(owner);
    (void)scene.set_transform(owner, {});
    (void)scene.set_parent(owner, {});
}

/// From the outer names of an instance's links to its own.
std::map<std::string, std::string> inner_links(const Scene& outer, ObjectId owner) {
    std::map<std::string, std::string> links;
    const std::string prefix = outer.id(owner) + "/";
    for (const ObjectId portal : outer.with<Portal>())
        if (const std::string& link = outer.get<Portal>(portal)->link; link.starts_with(prefix))
            links[link] = link.substr(prefix.size());
    for (const auto& [inner, renamed] : outer.get<LevelInstance>(owner)->links) links[renamed] = inner;
    return links;
}

/// A level cannot be inside itself, so the file's other instances show it as it was saved.
void show_others_as_saved(Level& around, const fs::path& file) {
    Scene& scene = around.scene();
    std::error_code absent;
    for (const ObjectId other : scene.with<LevelInstance>()) {
        LevelInstance instance = *scene.get<LevelInstance>(other);
        if (scene.instance_of(other) || !fs::equivalent(around.file_named(instance.path), file, absent)) continue;
        instance.path = as_saved_name;
        (void)scene.set(other, instance);
    }
}

} // namespace

Result<InPlace> open_in_place(const Level& outer, ObjectId owner, LevelOptions options) {
    const Scene& scene = outer.scene();
    const auto* instance = scene.get<LevelInstance>(owner);
    if (instance == nullptr || scene.instance_of(owner))
        return fail("instance-member",
                    "Only an instance of this level can be edited in place. Open the one that holds it first.");
    options.assets = outer.assets();
    const fs::path file = outer.file_named(instance->path);
    Result<Level> inner = Level::open(file, options);
    Result<Level> as_saved = inner ? Level::open(file, options) : fail(inner.error());
    if (!as_saved) return fail(as_saved.error());
    const fs::path folder = inner->file_named(".");
    Result<Level> around = Level::from_text(outer.to_text(folder), folder, options);
    if (!around) return fail(around.error());

    const bool has_own_space = scene.get<Space>(owner) != nullptr;
    const SpaceId space = has_own_space ? SpaceId{*scene.own_frame(owner)} : scene.space(owner);
    const dmat4 inner_from_outer = has_own_space ? dmat4(1) : inverse_affine(scene.pose(owner).space_from_local);
    Scene& rest = around->scene();
    (void)rest.remove<LevelInstance>(rest.find(scene.id(owner)));
    around->reconcile();
    show_others_as_saved(*around, file);
    if (space != SpaceId{}) swap_root_for(rest, rest.find(scene.space_name(space)));

    Scene& edited = inner->scene();
    const auto holder =
        edited.create({.id = fresh_id(edited, surroundings_name), .transform = to_transform(inner_from_outer)});
    if (!holder) return fail(holder.error());
    inner->define(as_saved_name, std::move(as_saved->scene()));
    inner->define(surroundings_name, std::move(rest));
    (void)edited.set(*holder, TransientMark{});
    (void)edited.set(*holder, LevelInstance{.path = surroundings_name, .links = inner_links(scene, owner)});
    inner->reconcile();
    return InPlace{std::move(*inner), inner_from_outer, space};
}

} // namespace fold::editing
