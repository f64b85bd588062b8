#include <foldspace/level/fields.hpp>

#include "level/format.hpp"
#include "scene/state.hpp"
#include "scene/values.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace fold {
namespace {

std::vector<FieldInfo> infos_of(const Record& record) {
    return {record.fields.begin(), record.fields.end()};
}

tl::unexpected<Error> failure(const Problem& problem) {
    return fail(problem.code, problem.message + " " + problem.cure);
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
    if (const auto parsed = parse_json(std::string(text), json); !parsed) return failure(parsed.error());
    Reading reading;
    read_record(json, value, record, reading);
    return reading.problems.empty() ? Result<>() : failure(reading.problems.front());
}

const void* find_component(const Scene& scene, ObjectId object, const Record& record) {
    const Column* column = scene.state().find_column(*record.type);
    return column != nullptr && scene.contains(object) ? column->find(object.row) : nullptr;
}

Result<> set_data(Scene& scene, ObjectId object, std::string_view text) {
    Json json;
    if (const auto parsed = parse_json(std::string(text), json); !parsed) return failure(parsed.error());
    UserData data;
    write_json(data.json, json);
    const auto* old = scene.get<UserData>(object);
    return old != nullptr && *old == data ? Result<>() : scene.set(object, data);
}

} // namespace

std::span<const ComponentInfo> component_kinds() {
    static const std::vector<ComponentInfo> kinds = [] {
        std::vector<ComponentInfo> listed;
        for (const ComponentKind& kind : level_format().components)
            listed.push_back({kind.key, kind.description, infos_of(kind.record)});
        listed.push_back({.key = "data", .description = "Any JSON, for the game's own use.", .free_form = true});
        return listed;
    }();
    return kinds;
}

std::span<const FieldInfo> material_fields() {
    static const std::vector<FieldInfo> fields = infos_of(level_format().material);
    return fields;
}

std::span<const FieldInfo> environment_fields() {
    static const std::vector<FieldInfo> fields = infos_of(level_format().environment());
    return fields;
}

std::optional<std::string> component_json(const Scene& scene, ObjectId object, std::string_view key) {
    if (const auto* data = scene.get<UserData>(object); data != nullptr && key == "data") return data->json;
    const ComponentKind* kind = level_format().component(key);
    const void* value = kind != nullptr ? find_component(scene, object, kind->record) : nullptr;
    if (value == nullptr) return std::nullopt;
    return with_every_field(value, kind->record);
}

Result<> set_component_json(Scene& scene, ObjectId object, std::string_view key, std::string_view json) {
    if (!scene.contains(object)) return stale_id();
    if (key == "data") return set_data(scene, object, json);
    const ComponentKind* kind = level_format().component(key);
    if (kind == nullptr) return unknown_component(key);
    const Record& record = kind->record;
    const void* old = find_component(scene, object, record);
    const std::shared_ptr<void> draft = record.draft(old);
    if (auto patched = patch(draft.get(), record, json); !patched) return patched;
    if (auto checked = check_component(record.type->type, draft.get()); !checked) return checked;
    if (old == nullptr || !equal_records(old, draft.get(), record))
        scene.state().set_component(object, scene.state().column(*record.type), draft.get());
    return {};
}

Result<> remove_component(Scene& scene, ObjectId object, std::string_view key) {
    if (!scene.contains(object)) return stale_id();
    if (key == "data") return scene.remove<UserData>(object);
    const ComponentKind* kind = level_format().component(key);
    if (kind == nullptr) return unknown_component(key);
    scene.state().set_component(object, scene.state().column(*kind->record.type), nullptr);
    return {};
}

std::optional<std::string> material_json(const Scene& scene, std::string_view name) {
    const auto material = scene.material(name);
    if (!material) return std::nullopt;
    return with_every_field(material.get(), level_format().material);
}

Result<> set_material_json(Scene& scene, const std::string& name, std::string_view json) {
    const auto old = scene.material(name);
    Material draft = old ? *old : Material{};
    if (auto patched = patch(&draft, level_format().material, json); !patched) return patched;
    return scene.set_material(name, draft);
}

std::string environment_json(const Scene& scene) {
    return with_every_field(&scene.root_environment(), level_format().environment());
}

Result<> set_environment_json(Scene& scene, std::string_view json) {
    Space draft = scene.root_environment();
    if (auto patched = patch(&draft, level_format().environment(), json); !patched) return patched;
    return scene.set_root_environment(draft);
}

} // namespace fold
