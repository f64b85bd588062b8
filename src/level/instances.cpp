// Keeps the members of level instances, and what paths name, in step with the scene.
#include "level/format.hpp"
#include "level/level_state.hpp"
#include "scene/copies.hpp"
#include "scene/state.hpp"

#include <fmt/core.h>
#include <foldspace/scene/simulation_components.hpp>

namespace fold {
namespace {

/// Sets a copy of a component, with the name in one of its fields prefixed.
template <class T>
bool set_prefixed(Scene& scene, ObjectId object, const Column& column, const void* value, std::string T::*name,
                  const std::string& prefix) {
    if (column.type->type != typeid(T)) return false;
    T copy = *static_cast<const T*>(value);
    if (!(copy.*name).empty()) copy.*name = prefix + copy.*name;
    (void)scene.set(object, copy);
    return true;
}

} // namespace

const Instance* Level::State::instance_holding(ObjectId object) const {
    const ObjectId owner = scene().contains(object) ? scene().instance_of(object) : ObjectId{};
    const auto found = owner ? instances.find(owner.row) : instances.end();
    return found != instances.end() && found->second.document ? &found->second : nullptr;
}

Document& Level::State::document_of(ObjectId object) const {
    const Instance* holder = instance_holding(object);
    return holder != nullptr ? *holder->document : *own;
}

void Level::State::reconcile() {
    const Unrecorded unrecorded(scene().state().journal);
    for (Changes changes = feed.take(); !changes.empty(); changes = feed.take()) {
        std::vector<ObjectId> owners;
        for (const RowChange& change : changes.rows) {
            if ((change.kinds & (RowChange::components | RowChange::renamed)) == 0) continue;
            if (track(change.row)) owners.push_back(scene().at_row(change.row));
            if (const ObjectId object = scene().at_row(change.row)) document_of(object).assets.link(scene(), object);
        }
        for (const std::string& name : changes.materials)
            if (!imported_materials.contains(name)) own->assets.link_material(scene(), name);
        if (changes.environments) own->assets.link_environment(scene());
        std::erase_if(owners, [&](ObjectId owner) { return !scene().contains(owner); });
        if (!owners.empty()) show(owners);
    }
    if (std::exchange(may_hold_unused, false)) drop_unused();
}

bool Level::State::track(std::uint32_t row) {
    const ObjectId object = scene().at_row(row);
    if (const auto found = instances.find(row); found != instances.end()) {
        Instance& known = found->second;
        const auto* asked = scene().get<LevelInstance>(object);
        // An owner that was deleted and brought back by undo is the same object, but has lost its members.
        const bool whole = !known.document || scene().state().shown_environments.contains(row);
        if (known.owner == object && asked != nullptr && *asked == known.asked && scene().id(object) == known.id &&
            whole)
            return false;
        hide(known);
        instances.erase(found);
    }
    const auto* asked = scene().get<LevelInstance>(object);
    if (asked == nullptr) return false;
    instances[row] = {object, scene().id(object), *asked};
    return is_always_shown(*asked, options);
}

void Level::State::hide(Instance& instance) {
    may_hold_unused = true;
    instance.document = nullptr;
    instance.error.reset();
    instance.key.clear();
    if (!scene().contains(instance.owner)) return;
    const std::vector<ObjectId>& children = scene().state().children[instance.owner.row];
    while (!children.empty() && scene().instance_of(children.back()) == instance.owner)
        scene().state().destroy(children.back());
    scene().state().set_shown_environment(instance.owner, nullptr);
}

Result<Weight> Level::State::weigh(const Instance& instance, Sources& sources) const {
    Result<Weight> weight = sources.weigh(instance.key);
    if (!weight) return weight;
    // Streamed instances are no part of the weight of those around them, so their cycles are found here.
    for (const Instance* outer = instance_holding(instance.owner); outer != nullptr;
         outer = instance_holding(outer->owner)) {
        if (outer->key == instance.key)
            return fail(level_cycle(fmt::format("{} is shown in {}", instance.asked.path, in_quotes(outer->id))));
        if (++weight->nesting > max_instance_nesting) return fail(nested_too_deep());
    }
    weight->bytes += weight->objects * static_cast<double>(instance.id.size() + 1);
    return weight;
}

void Level::State::show(const std::vector<ObjectId>& owners) {
    Sources look = sources();
    std::vector<std::string> keys;
    for (const ObjectId owner : owners) {
        Instance& instance = instances.at(owner.row);
        keys.push_back(instance.key = look.key(document_of(owner), instance.asked.path));
    }
    look.load(std::move(keys));

    Weight total{.objects = static_cast<double>(scene().size())};
    for (const ObjectId owner : owners) {
        Instance& instance = instances.at(owner.row);
        const Result<Weight> weight = weigh(instance, look);
        if (!weight) instance.error = weight.error();
        total.objects += weight.value_or(Weight{}).objects;
        total.bytes += weight.value_or(Weight{}).bytes;
    }
    for (const ObjectId owner : owners) {
        Instance& instance = instances.at(owner.row);
        if (instance.error) continue;
        if (total.objects > max_objects || total.bytes > max_expanded_bytes)
            instance.error = {
                "too-many-objects",
                fmt::format("With its instances the level would have {:.0f} objects and {:.1f} GiB of "
                            "text, and the limits are {} and 4 GiB. Show fewer instances, or stream them.",
                            total.objects, total.bytes / (1 << 30), max_objects)};
        else if (const Result<> added = add_members(instance); !added)
            instance.error = added.error();
    }
}

std::string Level::State::outer_link(const Instance& instance, std::string link) const {
    for (const Instance* at = &instance; at != nullptr;) {
        const Instance* outer = instance_holding(at->owner);
        const auto renamed = at->asked.links.find(link);
        const std::size_t prefix = outer != nullptr && at->id.starts_with(outer->id + "/") ? outer->id.size() + 1 : 0;
        link = renamed != at->asked.links.end() ? renamed->second : at->id.substr(prefix) + "/" + link;
        at = outer;
    }
    return link;
}

Result<> Level::State::add_members(Instance& instance) {
    instance.document = documents.at(instance.key);
    const Scene& source = instance.document->scene;
    Scene::State& state = scene().state();
    state.set_shown_environment(instance.owner, &source.root_environment());
    if (!material_prefixes.contains(instance.key)) import_materials(instance.key);

    const std::string prefix = instance.id + "/";
    std::vector<ObjectId> members(source.row_count());
    for (const ObjectId root : source.children()) {
        for (const ObjectId original : source.state().subtree(root)) {
            const ObjectId parent = source.parent(original);
            const auto member = state.create({prefix + source.id(original), source.name(original),
                                              parent ? members[parent.row] : instance.owner, source.transform(original),
                                              source.visible(original)},
                                             instance.owner);
            if (member) {
                members[original.row] = *member;
                continue;
            }
            const std::string key = instance.key;
            hide(instance);
            instance.key = key;
            return fail(member.error());
        }
    }

    const std::string& materials = material_prefixes.at(instance.key);
    for (const auto& column : source.state().columns) {
        if (column->objects.empty() || column->type->type == typeid(KeptKeys)) continue;
        Column& target = state.column(*column->type);
        for (std::size_t index = 0; index < column->objects.size(); ++index) {
            const ObjectId member = members[column->objects[index].row];
            const void* value = column->values->at(index);
            if (&target == state.portals) {
                Portal portal = *static_cast<const Portal*>(value);
                portal.link = outer_link(instance, portal.link);
                state.set_component(member, target, &portal);
            } else if (!set_prefixed(scene(), member, *column, value, &Primitive::material, materials) &&
                       !set_prefixed(scene(), member, *column, value, &Decal::material, materials) &&
                       !set_prefixed(scene(), member, *column, value, &Agent::target, prefix)) {
                state.set_component(member, target, value);
            }
        }
    }
    return {};
}

void Level::State::import_materials(const std::string& key) {
    const Document& document = *documents.at(key);
    const std::vector<std::string> names = document.scene.material_names();
    const auto [entry, added] = material_prefixes.try_emplace(key);
    if (added && !names.empty()) {
        const auto& materials = scene().state().materials;
        FreshNames stems([&](const std::string& stem) {
            const auto next = materials.lower_bound(stem + "#");
            return next != materials.end() && next->first.starts_with(stem + "#");
        });
        entry->second = stems.take(document.path.filename().string()) + "#";
    } else if (added) {
        entry->second.push_back('#');
    }
    for (const std::string& name : names) {
        imported_materials.insert(entry->second + name);
        scene().state().set_material(entry->second + name, document.scene.material(name));
    }
}

void Level::State::remove_materials(const std::string& key) {
    const auto prefix = material_prefixes.extract(key);
    if (!prefix) return;
    for (const std::string& name : documents.at(key)->scene.material_names()) {
        imported_materials.erase(prefix.mapped() + name);
        scene().remove_material(prefix.mapped() + name);
    }
}

void Level::State::replace(const std::string& key, std::shared_ptr<Document> document) {
    reconcile();
    const Unrecorded unrecorded(scene().state().journal);
    remove_materials(key);
    documents[key] = std::move(document);
    Sources look = sources();
    std::vector<ObjectId> owners;
    for (auto& [row, instance] : instances) {
        if (instance.key.empty() || !scene().contains(instance.owner)) continue;
        // One that failed may have failed because of the old content.
        if (!instance.error && look.key(document_of(instance.owner), instance.asked.path) != key) continue;
        hide(instance);
        owners.push_back(instance.owner);
    }
    std::erase_if(owners, [&](ObjectId owner) { return !scene().contains(owner); });
    show(owners);
    reconcile();
}

void Level::State::drop_unused() {
    std::vector<std::string> keys;
    for (const auto& [row, instance] : instances) keys.push_back(instance.key);
    const std::set<std::string> used = sources().reached(std::move(keys));
    std::erase_if(documents, [&](const auto& named) {
        if (used.contains(named.first)) return false;
        remove_materials(named.first);
        return named.second->origin != Document::Origin::memory;
    });
}

} // namespace fold
