// Copying objects out of a level as text, and pasting them in.
#include "level/format/writer.hpp"
#include "level/state.hpp"
#include "scene/copies.hpp"
#include "scene/names.hpp"

#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>

namespace fold {
namespace {

/// Adds the materials of `pasted` that the scene lacks. One whose name stands for something else there gets another.
void merge_materials(Scene& scene, const Scene& alike, Scene& pasted) {
    FreshNames names([&](const std::string& name) { return scene.material(name) || pasted.material(name); });
    Renames renames;
    for (const std::string& name : pasted.material_names()) {
        const auto incoming = pasted.material(name);
        const auto present = alike.material(name);
        if (present && equal_records(material_record(), present.get(), incoming.get())) continue;
        renames[name] = scene.material(name) ? names.take(name) : name;
        (void)scene.set_material(renames[name], *incoming);
    }
    const auto renamed = [&](const std::string& name) { return renames.contains(name) ? renames.at(name) : name; };
    for (const ObjectId object : objects_naming(pasted, FieldType::material))
        map_names(pasted, object, FieldType::material, renamed);
}

} // namespace

std::string Level::copy(std::span<const ObjectId> objects) const {
    std::vector<ObjectId> roots = topmost(scene(), objects);
    std::erase_if(roots, [&](ObjectId root) { return static_cast<bool>(scene().instance_of(root)); });
    return write_subtrees(*state_->own, roots);
}

Result<std::vector<ObjectId>> Level::paste(std::string text, ObjectId parent) {
    const Document& own = *state_->own;
    const std::shared_ptr<Document> given = parse_document(std::move(text), own.folder, state_->options);
    if (given->failure) return fail(error_from(*given->failure));
    for (const Problem& problem : given->problems.listed())
        if (problem.severity == Severity::error) return fail(error_from(problem));
    // Through the writer, so that its paths, and those that they are compared with, are spelt from this level's folder.
    const auto respelt = [&](const std::string& level) { return parse_document(level, own.folder, state_->options); };
    const auto pasted = respelt(write_relative(*given, given->scene.material_names(), true));
    std::vector<std::string> shared = given->scene.material_names();
    std::erase_if(shared, [&](const std::string& name) { return !scene().material(name); });
    const auto alike = respelt(write_relative(own, shared, false));

    Transaction transaction(scene(), "Paste");
    merge_materials(scene(), alike->scene, pasted->scene);
    const std::span<const ObjectId> roots = pasted->scene.children();
    auto copies = copy_subtrees(pasted->scene, roots, scene(), std::vector<ObjectId>(roots.size()));
    if (!copies) return copies;
    if (parent)
        if (const auto moved = reparent(scene(), *copies, parent); !moved) return fail(moved.error());
    transaction.commit();
    reconcile();
    return copies;
}

} // namespace fold
