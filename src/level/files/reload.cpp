// Takes in files that have changed on disk.
#include "level/brushes/derived_models.hpp"
#include "level/editor_marks.hpp"
#include "level/format/format.hpp"
#include "level/state.hpp"
#include "scene/erased.hpp"
#include "scene/hierarchy.hpp"
#include "scene/loading.hpp"

#include <foldspace/scene/history.hpp>

#include <algorithm>

namespace fold {
namespace {

bool has_changed(const Document& document) {
    return !std::all_of(document.stamps.begin(), document.stamps.end(),
                        [](const FileStamp& stamp) { return stamp.current(); });
}

/// Why a file that has been read again is worse than what it would replace, if it is.
std::optional<Problem> breakage(const Document& fresh, const Document& old) {
    if (fresh.failure) return fresh.failure;
    const bool old_was_good = old.unread_values == 0 && old.scene.size() > 0;
    for (const Problem& problem : fresh.problems.listed())
        if (problem.severity == Severity::error && old_was_good) return problem;
    return std::nullopt;
}

/// The cycle, nesting or multitude that a level would bring if it had this content.
std::optional<Problem> misfit(Level::State& level, const std::string& key, const std::shared_ptr<Document>& fresh) {
    const std::shared_ptr<Document> old = std::exchange(level.documents.at(key), fresh);
    Sources sources = level.sources();
    sources.load({key});
    Result<Weight> weight = sources.weigh(key);
    level.documents.at(key) = old;
    if (weight && weight->objects > max_objects)
        weight = fail("too-many-objects", "With its instances the level has too many objects. Show fewer instances.");
    if (weight || old->scene.size() == 0) return std::nullopt;
    return problem_from(weight.error(), fresh->path);
}

void reload_level(Level::State& level, const std::string& key, FileChanges& changes) {
    const std::shared_ptr<Document> old = level.documents.at(key);
    for (const FileStamp& stamp : old->stamps) level.options.assets->forget(stamp.path);
    std::shared_ptr<Document> fresh = read_document(old->path, level.options, false);
    std::optional<Problem> broken = breakage(*fresh, *old);
    if (!broken) broken = misfit(level, key, fresh);
    // A cycle is mended by changing any of its files, so a file that was already in one is always taken.
    if (broken && broken->code == "level-cycle" && !level.material_prefixes.contains(key)) broken.reset();
    if (broken) {
        for (FileStamp& stamp : old->stamps) stamp = FileStamp::of(stamp.path);
        old->stamps.front() = fresh->stamps.front();
        old->failure = broken;
        changes.failed.push_back(*broken);
        return;
    }
    changes.reloaded.push_back(fresh->path);
    level.replace(key, std::move(fresh));
}

void reload_assets(Level::State& level, FileChanges& changes) {
    Scene& scene = level.scene();
    const Unrecorded unrecorded(scene);
    LinkedAssets::Refreshed refreshed;
    const auto refresh = [&](Document& document) {
        const bool any = document.assets.refresh(refreshed);
        for (const auto& [file, error] : std::exchange(refreshed.failed, {}))
            changes.failed.push_back(problem_from(error, document.path));
        return any;
    };
    bool any = refresh(*level.own);
    for (const auto& [key, document] : level.documents) {
        if (!refresh(*document)) continue;
        any = true;
        document->assets.link_all(document->scene);
        if (level.material_prefixes.contains(key)) level.import_materials(key);
    }
    if (!any) return;

    for (const ObjectId object : objects_with_assets(scene)) level.document_of(object).assets.link(scene, object);
    for (const auto& [row, instance] : level.instances)
        if (instance.document)
            set_shown_environment(scene, instance.owner, &instance.document->scene.root_environment());
    for (const std::string& name : scene.material_names())
        if (!level.imported_materials.contains(name)) level.own->assets.link_material(scene, name);
    level.own->assets.link_environment(scene);
    const std::set<std::filesystem::path> once(refreshed.reloaded.begin(), refreshed.reloaded.end());
    changes.reloaded.insert(changes.reloaded.end(), once.begin(), once.end());
}

/// Gives an object the saved components of another. Those that are the same, and any that are not registered, are not
/// touched.
void match_components(Scene& scene, ObjectId object, const Scene& source, ObjectId original) {
    const auto match = [&](const detail::ComponentType& type, const Record* record) {
        const void* value = find_component(source, original, type);
        const void* old = find_authored(scene, object, type);
        if (value == nullptr && old == nullptr) return;
        if (record != nullptr && value != nullptr && old != nullptr && equal_records(*record, value, old)) return;
        put_component(scene, object, type, value);
    };
    for (const Record* record : component_records()) match(*record->type, record);
    match(detail::component_type<UserData>(), nullptr);
    match(detail::component_type<KeptKeys>(), nullptr);
}

/// Makes the level's own objects those of another scene, and keeps the ones whose ids are in both.
void match_objects(Scene& scene, const Scene& source) {
    std::vector<ObjectId> matches(source.row_count());
    std::vector<std::size_t> placed(source.row_count() + 1); // Children so far, by parent. The roots' count is last.
    for (const ObjectId root : source.children()) {
        for (const ObjectId original : subtree_of(source, root)) {
            const ObjectId above = source.parent(original);
            const ObjectId parent = above ? matches[above.row] : ObjectId{};
            ObjectId object = scene.find(source.id(original));
            if (object && scene.instance_of(object)) (void)scene.destroy(std::exchange(object, {}));
            if (!object) object = scene.create({.id = source.id(original), .parent = parent}).value_or(ObjectId{});
            if (!object) continue;
            matches[original.row] = object;
            const std::size_t index = placed[above ? above.row : source.row_count()]++;
            const std::span<const ObjectId> siblings = scene.children(parent);
            if (index >= siblings.size() || siblings[index] != object) (void)scene.set_parent(object, parent, index);
            (void)scene.set_name(object, source.name(original));
            if (scene.transform(object) != source.transform(original))
                (void)scene.set_transform(object, source.transform(original));
            if (!source.visible(original)) (void)scene.remove<ConcealedMark>(object);
            (void)scene.set_visible(object, source.visible(original) && scene.get<ConcealedMark>(object) == nullptr);
            match_components(scene, object, source, original);
        }
    }
}

void remove_absent(Scene& scene, const Scene& source) {
    const auto absent = [&](ObjectId object) {
        return object && !scene.instance_of(object) && !source.find(scene.id(object)) &&
               scene.get<TransientMark>(object) == nullptr;
    };
    for (std::uint32_t row = scene.row_count(); row-- > 0;) {
        const ObjectId object = scene.at_row(row);
        if (!absent(object)) continue;
        const std::span<const ObjectId> children = scene.children(object);
        for (const ObjectId child : std::vector<ObjectId>(children.rbegin(), children.rend()))
            if (!scene.instance_of(child)) (void)scene.set_parent(child, {});
        (void)scene.destroy(object);
    }
}

} // namespace

FileChanges Level::poll() {
    State& level = *state_;
    level.reconcile();
    FileChanges changes;
    std::vector<std::string> changed;
    for (const auto& [key, document] : level.documents)
        if (has_changed(*document)) changed.push_back(key);
    for (const std::string& key : changed)
        if (level.documents.contains(key)) reload_level(level, key, changes);
    reload_assets(level, changes);
    // One look at each file, or a change between two looks would never be told.
    for (FileStamp& stamp : level.own->stamps) {
        const FileStamp before = std::exchange(stamp, FileStamp::of(stamp.path));
        // A glTF file that was opened itself is an asset or an instance of the level, and has been dealt with as one.
        changes.own_file_changed |= before.marks != stamp.marks && level.own->origin != Document::Origin::gltf;
    }
    level.reconcile();
    return changes;
}

Result<> Level::reload() {
    State& level = *state_;
    if (path().empty()) return fail("missing-file", "The level has no file. Save it first.");
    const std::shared_ptr<Document> fresh = read_document(path(), level.options, true);
    if (const auto broken = breakage(*fresh, *level.own)) return fail(error_from(*broken));

    Scene& live = scene();
    const Unrecorded unrecorded(live);
    History(live).clear();
    // After a save to another folder, the same path names another file.
    if (fresh->folder != level.own->folder)
        while (!live.with<LevelInstance>().empty()) (void)live.remove<LevelInstance>(live.with<LevelInstance>().back());
    level.reconcile();
    remove_absent(live, fresh->scene);
    match_objects(live, fresh->scene);
    for (const std::string& name : own_materials())
        if (!fresh->scene.material(name)) live.remove_material(name);
    for (const std::string& name : fresh->scene.material_names())
        share_material(live, name, fresh->scene.material(name));
    live.set_root_environment(fresh->scene.root_environment());
    live.set_bounces(fresh->scene.bounces());

    std::vector<Listing> listings(live.row_count());
    for (const Listing& read : fresh->listings)
        if (const ObjectId object = live.find(fresh->scene.id(read.object)))
            listings[object.row] = {object, read.index, read.line};
    fresh->listings = std::move(listings);
    std::swap(fresh->scene, live);
    std::swap(*fresh, *level.own);
    // Unchanged components still hold what the old document loaded, which may be out of date.
    for (const ObjectId object : objects_with_assets(live)) level.document_of(object).assets.link(live, object);
    level.reconcile();
    return {};
}

} // namespace fold
