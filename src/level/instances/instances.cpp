// Keeps the members of level instances, and what paths name, in step with the scene.
#include "level/format/format.hpp"
#include "level/state.hpp"
#include "scene/copies.hpp"
#include "scene/erased.hpp"
#include "scene/hierarchy.hpp"
#include "scene/loading.hpp"
#include "scene/names.hpp"

#include <foldspace/core/profile.hpp>

#include <fmt/core.h>

namespace fold {
namespace {

NameMap prefixing(std::string prefix) {
    return [prefix = std::move(prefix)](const std::string& name) { return name.empty() ? name : prefix + name; };
}

bool holds_names(const Record& record) {
    return has_field(record, FieldType::material) || has_field(record, FieldType::object) ||
           has_field(record, FieldType::link);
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
    const Unrecorded unrecorded(scene());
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
        brushes.update(scene(), changes);
    }
    if (std::exchange(may_hold_unused, false)) drop_unused();
}

bool Level::State::is_current(const Instance& instance) const {
    const auto* asked = scene().get<LevelInstance>(instance.owner);
    if (asked == nullptr || *asked != instance.asked || scene().id(instance.owner) != instance.id) return false;
    // An owner that was deleted and brought back by undo is the same object, but has lost its members.
    return !instance.document || shows_a_level(scene(), instance.owner);
}

bool Level::State::track(std::uint32_t row) {
    const ObjectId object = scene().at_row(row);
    if (const auto found = instances.find(row); found != instances.end()) {
        Instance& known = found->second;
        if (is_current(known)) return false;
        hide(known);
        instances.erase(found);
    }
    const auto* asked = scene().get<LevelInstance>(object);
    if (asked == nullptr) return false;
    instances[row] = {object, scene().id(object), *asked};
    return is_always_shown(*asked, options);
}

void Level::State::hide(Instance& instance) {
    const ProfileSpan span("hide an instance");
    may_hold_unused = true;
    instance.document = nullptr;
    instance.error.reset();
    instance.key.clear();
    if (!scene().contains(instance.owner)) return;
    destroy_members(scene(), instance.owner);
    set_shown_environment(scene(), instance.owner, nullptr);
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
        link = renamed != at->asked.links.end() ? renamed->second : fmt::format("{}/{}", at->id.substr(prefix), link);
        at = outer;
    }
    return link;
}

Result<> Level::State::add_members(Instance& instance) {
    const ProfileSpan span("show an instance");
    instance.document = documents.at(instance.key);
    const Scene& source = instance.document->scene;
    set_shown_environment(scene(), instance.owner, &source.root_environment());
    if (!material_prefixes.contains(instance.key)) import_materials(instance.key);

    const std::string prefix = instance.id + "/";
    std::vector<ObjectId> members(source.row_count());
    for (const ObjectId root : source.children()) {
        for (const ObjectId original : subtree_of(source, root)) {
            const ObjectId parent = source.parent(original);
            const ObjectDef def{.id = prefix + source.id(original),
                                .name = source.name(original),
                                .parent = parent ? members[parent.row] : instance.owner,
                                .transform = source.transform(original),
                                .visible = source.visible(original)};
            const Result<ObjectId> member = create_member(scene(), def, instance.owner);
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

    for (const detail::ComponentType* type : component_types_in(source)) {
        if (type->type == typeid(KeptKeys)) continue;
        const Record* record = find_record(*type);
        const bool is_renamed = record != nullptr && holds_names(*record);
        for (const ObjectId original : objects_with(source, *type)) {
            const void* value = find_component(source, original, *type);
            put_component(scene(), members[original.row], *type,
                          is_renamed ? as_member(instance, *record, value).get() : value);
        }
    }
    return {};
}

std::shared_ptr<void> Level::State::as_member(const Instance& instance, const Record& record, const void* value) const {
    std::shared_ptr<void> renamed = draft_of(record, value);
    if (has_field(record, FieldType::material))
        map_names(record, renamed.get(), FieldType::material, prefixing(material_prefixes.at(instance.key)));
    if (has_field(record, FieldType::object))
        map_names(record, renamed.get(), FieldType::object, prefixing(instance.id + "/"));
    if (has_field(record, FieldType::link))
        map_names(record, renamed.get(), FieldType::link,
                  [&](const std::string& link) { return outer_link(instance, link); });
    return renamed;
}

void Level::State::import_materials(const std::string& key) {
    const Document& document = *documents.at(key);
    const std::vector<std::string> names = document.scene.material_names();
    const auto [entry, added] = material_prefixes.try_emplace(key);
    if (added && !names.empty()) {
        FreshNames stems([&](const std::string& stem) { return has_material_starting(scene(), stem + "#"); });
        entry->second = stems.take(document.path.filename().string()) + "#";
    } else if (added) {
        entry->second.push_back('#');
    }
    for (const std::string& name : names) {
        imported_materials.insert(entry->second + name);
        share_material(scene(), entry->second + name, document.scene.material(name));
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
    const Unrecorded unrecorded(scene());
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
