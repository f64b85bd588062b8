#include <foldspace/level/fields.hpp>

#include "level/brushes/derived_models.hpp"
#include "level/format/format.hpp"
#include "scene/erased.hpp"
#include "scene/values.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <mutex>

namespace fold {
namespace {

std::vector<FieldInfo> infos_of(const Record& record) {
    std::vector<FieldInfo> infos;
    for (const Field& field : record.fields) {
        FieldInfo& info = infos.emplace_back(field);
        info.default_json = default_json(field, record);
        if (field.record) info.fields = infos_of(*field.record);
    }
    return infos;
}

tl::unexpected<Error> unknown_component(std::string_view key) {
    return fail("unknown-key", fmt::format("There is no component {}.", in_quotes(key)));
}

std::string with_every_field(const void* value, const Record& record) {
    std::string text;
    Writing writing{.out = text, .defaults = true};
    write_record(value, record, writing);
    return text;
}

Result<> patch(void* value, const Record& record, std::string_view text) {
    Json json;
    if (Result<> parsed = parse_json(std::string(text), json); !parsed) return parsed;
    Reading reading;
    read_record(json, value, record, reading);
    if (reading.problems.empty()) return {};
    const Problem& first = reading.problems.front();
    return fail(first.code, first.message + " " + first.cure);
}

} // namespace

std::span<const ComponentInfo> component_kinds() {
    // A list for each length that the table has had, so that no span that was given out ever ends.
    static std::map<std::size_t, std::vector<ComponentInfo>> lists;
    static std::mutex listing;
    const std::span<const Record* const> records = component_records();
    const std::scoped_lock lock(listing);
    std::vector<ComponentInfo>& kinds = lists[records.size()];
    if (!kinds.empty()) return kinds;
    for (const Record* record : records) kinds.push_back({record->key, record->description, infos_of(*record)});
    kinds.push_back({.key = "data", .description = "Any JSON, for the game's own use.", .free_form = true});
    return kinds;
}

std::span<const FieldInfo> material_fields() {
    static const std::vector<FieldInfo> fields = infos_of(material_record());
    return fields;
}

std::span<const FieldInfo> environment_fields() {
    static const std::vector<FieldInfo> fields = infos_of(environment_record());
    return fields;
}

std::optional<std::string> component_json(const Scene& scene, ObjectId object, std::string_view key) {
    if (const auto* data = scene.get<UserData>(object); data != nullptr && key == "data") return data->json;
    const Record* record = find_record(key);
    const void* value = record != nullptr ? find_authored(scene, object, *record->type) : nullptr;
    if (value == nullptr) return std::nullopt;
    return with_every_field(value, *record);
}

Result<> set_component_json(Scene& scene, ObjectId object, std::string_view key, std::string_view json) {
    if (!scene.contains(object)) return stale_id();
    if (key == "data")
        return Data::parse(std::string(json)).and_then([&](const Data& data) { return set_data(scene, object, data); });
    const Record* record = find_record(key);
    if (record == nullptr) return unknown_component(key);
    const void* old = find_authored(scene, object, *record->type);
    const std::shared_ptr<void> draft = draft_of(*record, old);
    if (Result<> patched = patch(draft.get(), *record, json); !patched) return patched;
    if (Result<> checked = check_fields(*record, draft.get()); !checked) return checked;
    if (old == nullptr || !equal_records(*record, old, draft.get()))
        put_component(scene, object, *record->type, draft.get());
    return {};
}

Result<> remove_component(Scene& scene, ObjectId object, std::string_view key) {
    if (!scene.contains(object)) return stale_id();
    if (key == "data") return scene.remove<UserData>(object);
    const Record* record = find_record(key);
    if (record == nullptr) return unknown_component(key);
    put_component(scene, object, *record->type, nullptr);
    return {};
}

Data data_of(const Scene& scene, ObjectId object) {
    const auto* data = scene.get<UserData>(object);
    // What a program set that is not JSON is saved as text, and so is read as text.
    return data != nullptr ? Data::parse(data->json).value_or(Data(data->json)) : Data();
}

Result<> set_data(Scene& scene, ObjectId object, const Data& data) {
    const UserData written{data.to_json()};
    const auto* old = scene.get<UserData>(object);
    return old != nullptr && *old == written ? Result<>() : scene.set(object, written);
}

std::optional<std::string> material_json(const Scene& scene, std::string_view name) {
    const auto material = scene.material(name);
    if (!material) return std::nullopt;
    return with_every_field(material.get(), material_record());
}

Result<> set_material_json(Scene& scene, const std::string& name, std::string_view json) {
    const auto old = scene.material(name);
    Material draft = old ? *old : Material{};
    if (auto patched = patch(&draft, material_record(), json); !patched) return patched;
    return scene.set_material(name, draft);
}

std::string environment_json(const Scene& scene) {
    return with_every_field(&scene.root_environment(), environment_record());
}

Result<> set_environment_json(Scene& scene, std::string_view json) {
    Space draft = scene.root_environment();
    if (auto patched = patch(&draft, environment_record(), json); !patched) return patched;
    return scene.set_root_environment(draft);
}

} // namespace fold
