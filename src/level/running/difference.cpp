#include "level/running/difference.hpp"

#include "level/format/format.hpp"
#include "scene/erased.hpp"
#include "scene/loading.hpp"

#include <fmt/core.h>
#include <foldspace/level/fields.hpp>
#include <foldspace/scene/edits.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <tuple>

// Error "unknown-object": A save, or a server, speaks of an object that the level does not have.

namespace fold {
namespace {

Json parsed_or_null(const std::optional<std::string>& text) {
    Json json;
    return text && parse_json(*text, json) ? json : Json();
}

Json triple(const dvec3& vector) {
    return {vector.x, vector.y, vector.z};
}

/// A model that the level builds for itself is built again.
const void* unless_derived(const Record& record, const void* value) {
    if (value == nullptr || record.type->type != typeid(ModelInstance)) return value;
    const std::shared_ptr<const Model>& model = value_at<ModelInstance>(value).model;
    return model && model->derived ? nullptr : value;
}

Json changed_components(const Scene& scene, ObjectId object, const OriginalObject& original) {
    Json changed = Json::object();
    for (const Record* record : component_records()) {
        const void* before = unless_derived(*record, original.component(*record->type));
        const void* now = unless_derived(*record, find_component(scene, object, *record->type));
        const bool same = before != nullptr && now != nullptr ? equal_records(*record, before, now) : before == now;
        if (same) continue;
        changed[record->key] =
            now != nullptr ? parsed_or_null(component_json(scene, object, record->key)) : Json(false);
    }
    return changed;
}

/// Empty if the object is as it was.
Json changed_keys(const Scene& scene, ObjectId object, const OriginalObject& original) {
    const auto id_of = [&](ObjectId other) { return other ? scene.id(other) : ""; };
    const ObjectDef& before = original.def;
    const Transform& now = scene.transform(object);
    Json keys = Json::object();
    if (!original.existed) keys["made_in"] = id_of(scene.instance_of(object));
    if (original.existed && before.id != scene.id(object)) keys["was"] = before.id;
    if (before.name != scene.name(object)) keys["name"] = scene.name(object);
    if (before.parent != scene.parent(object)) keys["parent"] = id_of(scene.parent(object));
    if (before.visible != scene.visible(object)) keys["visible"] = scene.visible(object);
    if (before.transform.position != now.position) keys["position"] = triple(now.position);
    if (before.transform.rotation != now.rotation)
        keys["rotation"] = {now.rotation.x, now.rotation.y, now.rotation.z, now.rotation.w};
    if (before.transform.scale != now.scale) keys["scale"] = triple(now.scale);
    if (Json components = changed_components(scene, object, original); !components.empty())
        keys["components"] = std::move(components);

    const auto* old_data = static_cast<const UserData*>(original.component(detail::component_type<UserData>()));
    const auto* data = scene.get<UserData>(object);
    const std::string data_text = data != nullptr ? data->json : "";
    if (data_text != (old_data != nullptr ? old_data->json : "")) keys["data"] = data_text;
    return keys;
}

/// The edited objects that still exist, each after its ancestors, and otherwise in the order of their first edits.
std::vector<ObjectId> edited_in_order(const Scene& scene, const Originals& originals) {
    std::vector<std::tuple<int, std::uint64_t, ObjectId>> sorted;
    for (const auto& [object, original] : originals.objects) {
        if (!scene.contains(object)) continue;
        int depth = 0;
        for (ObjectId above = scene.parent(object); above; above = scene.parent(above)) ++depth;
        sorted.emplace_back(depth, original.number, object);
    }
    std::ranges::sort(sorted);
    std::vector<ObjectId> objects;
    objects.reserve(sorted.size());
    for (const auto& each : sorted) objects.push_back(std::get<ObjectId>(each));
    return objects;
}

std::set<std::string> removed_ids(const Scene& scene, const Originals& originals) {
    std::set<std::string> ids;
    for (const auto& [object, original] : originals.objects) {
        if (scene.contains(object)) continue;
        // An instance that was shown anew has brought it back.
        const ObjectId namesake = scene.find(original.def.id);
        if (!namesake || originals.objects.contains(namesake)) ids.insert(original.def.id);
    }
    return ids;
}

class DifferenceReader {
public:
    explicit DifferenceReader(Level& level) : level_(level), scene_(level.scene()) {}

    std::vector<Error> apply(const JsonField& difference) {
        for (const auto& [name, material] : difference["materials"].members()) {
            if (is_absence(material))
                scene_.remove_material(name);
            else
                note(set_material_json(scene_, name, material.dump()));
        }
        if (difference["environment"]) note(set_environment_json(scene_, difference["environment"].dump()));

        // What is removed goes last, so that its children can leave it first.
        for (const JsonField& id : difference["removed"].items()) doomed_.insert(id.text());
        for (const JsonField& entry : difference["objects"].items()) apply_entry(entry);
        level_.reconcile();
        for (const std::string& id : doomed_) (void)scene_.destroy(scene_.find(id));
        level_.reconcile();
        return std::move(errors_);
    }

private:
    static bool is_absence(const JsonField& value) { return value.is_boolean(); }

    void note(const Result<>& done) {
        if (!done) errors_.push_back(done.error());
    }

    /// It may be a member of an instance that is still to be shown.
    ObjectId find(const std::string& id) {
        if (id.empty()) return {};
        if (!scene_.find(id)) level_.reconcile();
        const ObjectId object = scene_.find(id);
        if (!object) note(fail("unknown-object", fmt::format("The level has no object {}.", in_quotes(id))));
        return object;
    }

    /// Takes an id from the object that is to be removed.
    void free_id(const std::string& id) {
        if (doomed_.erase(id) == 0) return;
        const std::string other = fresh_id(scene_, "removed");
        if (scene_.set_id(scene_.find(id), other)) doomed_.insert(other);
    }

    ObjectId make(const std::string& id, const JsonField& entry) {
        free_id(id);
        const ObjectId owner = find(entry["made_in"].text());
        const ObjectId parent = find(entry["parent"].text(""));
        const bool is_first_member = owner && owner == parent;
        const ObjectDef def{.id = id, .parent = parent};
        const Result<ObjectId> made = is_first_member ? create_member(scene_, def, owner) : scene_.create(def);
        if (!made) errors_.push_back(made.error());
        return made.value_or(ObjectId{});
    }

    void apply_entry(const JsonField& entry) {
        const JsonField id_field = entry["id"];
        const std::string& id = id_field.text();
        const ObjectId object = entry["made_in"] ? make(id, entry) : find(entry["was"].text(id));
        if (!object) return;
        if (entry["was"]) {
            free_id(id);
            note(scene_.set_id(object, id));
        }
        if (entry["name"]) note(scene_.set_name(object, entry["name"].text()));
        if (entry["parent"] && !entry["made_in"]) note(scene_.set_parent(object, find(entry["parent"].text())));
        if (entry["visible"]) note(scene_.set_visible(object, entry["visible"].flag(true)));
        if (!scene_.contains(object)) return;
        apply_transform(object, entry);
        for (const auto& [key, value] : entry["components"].members())
            note(is_absence(value) ? remove_component(scene_, object, key)
                                   : set_component_json(scene_, object, key, value.dump()));
        if (const JsonField data = entry["data"])
            note(data.text().empty() ? scene_.remove<UserData>(object) : scene_.set(object, UserData{data.text()}));
        if (entry["components"]["level"]) level_.reconcile();
    }

    void apply_transform(ObjectId object, const JsonField& entry) {
        if (!entry["position"] && !entry["rotation"] && !entry["scale"]) return;
        const Transform& old = scene_.transform(object);
        const dvec4 turn =
            entry["rotation"].vector(dvec4(old.rotation.x, old.rotation.y, old.rotation.z, old.rotation.w));
        note(scene_.set_transform(object, {entry["position"].vector(old.position), dquat(turn.w, dvec3(turn)),
                                           entry["scale"].vector(old.scale)}));
    }

    Level& level_;
    Scene& scene_;
    std::set<std::string> doomed_;
    std::vector<Error> errors_;
};

} // namespace

Json write_difference(const Scene& scene, const Originals& originals) {
    Json difference = Json::object();
    for (const ObjectId object : edited_in_order(scene, originals)) {
        Json entry = changed_keys(scene, object, originals.objects.at(object));
        if (entry.empty()) continue;
        entry["id"] = scene.id(object);
        difference["objects"].push_back(std::move(entry));
    }
    for (const std::string& id : removed_ids(scene, originals)) difference["removed"].push_back(id);
    for (const auto& [name, original] : originals.materials) {
        const std::optional<std::string> now = material_json(scene, name);
        if (now || original) difference["materials"][name] = now ? parsed_or_null(now) : Json(false);
    }
    if (originals.environment) difference["environment"] = parsed_or_null(environment_json(scene));
    return difference;
}

std::vector<Error> apply_difference(Level& level, const JsonField& difference) {
    return DifferenceReader(level).apply(difference);
}

} // namespace fold
