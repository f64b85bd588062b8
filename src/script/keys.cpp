#include "script/keys.hpp"

#include "level/running/members.hpp"
#include "level/spelling.hpp"
#include "scene/field_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <foldspace/level/fields.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>

namespace fold::script {
namespace {

using Keys = std::span<const std::string>;

bool is_own_key(std::string_view key) {
    return std::ranges::find(own_keys, key) != own_keys.end();
}

std::string dotted(const KeyPath& path) {
    return in_quotes(fmt::format("{}", fmt::join(path, ".")));
}

std::optional<std::size_t> index_named(const std::string& key) {
    if (const std::size_t axis = std::string_view("xyzwrgba").find(key); key.size() == 1 && axis != std::string::npos)
        return axis % 4;
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), number);
    if (error != std::errc() || end != key.data() + key.size() || number == 0) return std::nullopt;
    return number - 1;
}

const Json* part_at(const Json& whole, Keys keys) {
    if (keys.empty()) return &whole;
    const std::optional<std::size_t> index = whole.is_array() ? index_named(keys.front()) : std::nullopt;
    const Json* inner = index && *index < whole.size() ? &whole[*index] : member(whole, keys.front());
    return inner != nullptr ? part_at(*inner, keys.subspan(1)) : nullptr;
}

/// Returns false where a key names no item of a list, or a part of something that has none.
bool set_part(Json& whole, Keys keys, const Json& value, bool null_removes) {
    if (keys.empty()) {
        whole = value;
        return true;
    }
    const bool removes = null_removes && keys.size() == 1 && value.is_null();
    // Lua's empty table is also its empty list.
    if (whole.empty() && keys.front() == "1") whole = Json::array();
    if (whole.is_array()) {
        const std::optional<std::size_t> index = index_named(keys.front());
        if (!index || *index > whole.size()) return false;
        if (!removes) return set_part(whole[*index], keys.subspan(1), value, null_removes);
        if (*index < whole.size()) whole.erase(*index);
        return true;
    }
    if (!whole.is_object() && !whole.is_null()) return false;
    if (!removes) return set_part(whole[keys.front()], keys.subspan(1), value, null_removes);
    if (whole.is_object()) whole.erase(keys.front());
    return true;
}

Json parsed(const std::optional<std::string>& text) {
    Json json;
    return text && parse_json(*text, json) ? json : Json();
}

std::string as_text(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json listed(const dvec3& vector) {
    return {vector.x, vector.y, vector.z};
}

Json read_own_key(const Scene& scene, ObjectId object, const std::string& key) {
    if (key == "id") return scene.id(object);
    if (key == "name") return scene.name(object);
    if (key == "parent") return scene.parent(object) ? scene.id(scene.parent(object)) : "";
    if (key == "visible") return scene.visible(object);
    if (key == "data") return parsed(component_json(scene, object, key));
    const Transform transform = present_transform(scene, object);
    if (key == "rotation") return listed(degrees_from_rotation(transform.rotation));
    return listed(key == "position" ? transform.position : transform.scale);
}

Result<> write_transform_key(Scene& scene, ObjectId object, const std::string& key, Json value) {
    if (key == "scale" && value.is_number()) value = Json::array({value, value, value});
    const bool is_quaternion = key == "rotation" && value.size() == 4;
    const bool has_numbers = value.is_array() && std::ranges::all_of(value, &Json::is_number);
    if (!has_numbers || (value.size() != 3 && !is_quaternion))
        return fail("wrong-type", fmt::format("\"{}\" cannot be {}. Write a list of 3 numbers.", key, shown(value)));
    const dvec3 numbers(value[0].get<double>(), value[1].get<double>(), value[2].get<double>());
    Transform transform = scene.transform(object);
    if (key == "rotation")
        transform.rotation = is_quaternion ? dquat(value[3].get<double>(), numbers) : rotation_from_degrees(numbers);
    else
        (key == "position" ? transform.position : transform.scale) = numbers;
    return scene.set_transform(object, transform);
}

Result<> write_own_key(Scene& scene, ObjectId asker, ObjectId object, const std::string& key, const Json& value) {
    if (key == "position" || key == "rotation" || key == "scale") return write_transform_key(scene, object, key, value);
    if (key == "data")
        return value.is_null() ? scene.remove<UserData>(object) : scene.set(object, UserData{as_text(value)});
    if (key == "visible" && value.is_boolean()) return scene.set_visible(object, value.get<bool>());
    if (key == "visible" || !(value.is_string() || value.is_null()))
        return fail("wrong-type", fmt::format("\"{}\" cannot be {}. Write {}.", key, shown(value),
                                              key == "visible" ? "true or false" : "text"));
    const std::string text = value.is_null() ? "" : value.get<std::string>();
    if (key == "id") return scene.set_id(object, text);
    if (key == "name") return scene.set_name(object, text);
    const ObjectId parent = find_from(scene, asker, text);
    if (!parent && !text.empty())
        return fail("unknown-parent", fmt::format("The parent {} is not an object.", in_quotes(text)));
    return scene.set_parent(object, parent);
}

/// Gives the names in a record's JSON the form that they have in the scene.
void look_up_names(const Level& level, ObjectId asker, const Record& record, Json& json) {
    for (const Field& field : record.fields) {
        const bool is_shorthand = json.is_string() && record.has_shorthand && &field == record.fields.data();
        if (!is_shorthand && member(json, field.key) == nullptr) continue;
        Json& value = is_shorthand ? json : json[field.key];
        if (value.is_string()) value = name_from(level, asker, field.type, value.get<std::string>());
    }
}

/// The JSON that sets one part of a record, and leaves its other fields alone.
Result<Json> patch_for(const std::function<Json()>& present, Keys keys, const Json& value, const KeyPath& path) {
    if (keys.empty()) return value == true ? Json::object() : value;
    Json patch = Json::object();
    if (keys.size() > 1) patch[keys.front()] = present()[keys.front()];
    const bool is_in_list = keys.size() > 1 && patch[keys.front()].is_array();
    if (!set_part(patch, keys, value, is_in_list))
        return fail("unknown-key", fmt::format("There is no key {}.", dotted(path)));
    return patch;
}

Result<> write_component(Level& level, ObjectId asker, ObjectId object, const KeyPath& path, const Json& value) {
    Scene& scene = level.scene();
    const Result<const Record*> record = component_named(path.front());
    if (!record) return fail(record.error());
    if (path.size() == 1 && (value.is_null() || value == false)) {
        Result<> removed = remove_component(scene, object, path.front());
        level.reconcile();
        return removed;
    }
    const auto present = [&] { return parsed(component_json(scene, object, path.front())); };
    Result<Json> patch = patch_for(present, Keys(path).subspan(1), value, path);
    if (!patch) return fail(patch.error());
    look_up_names(level, asker, **record, *patch);
    if (Result<> set = set_component_json(scene, object, path.front(), as_text(*patch)); !set) return set;
    return has_field(**record, FieldType::file) ? load_files_of(level, object) : Result<>();
}

std::optional<std::string> shared_json(const Scene& scene, const Subject& subject) {
    return subject.material.empty() ? environment_json(scene) : material_json(scene, subject.material);
}

Result<const Field*> field_in(const Record& record, Keys keys, const KeyPath& path) {
    const auto field = std::ranges::find(record.fields, keys.front(), &Field::key);
    if (field == record.fields.end()) {
        std::vector<std::string_view> known;
        for (const Field& each : record.fields) known.emplace_back(each.key);
        return fail("unknown-key",
                    fmt::format("There is no key {}.{}", dotted(path), likely_meant(keys.front(), known)));
    }
    const Field* found = &*field;
    keys = keys.subspan(1);
    if (!keys.empty() && found->storage == Storage::list) {
        found = &found->record->fields.front();
        keys = keys.subspan(1);
    }
    if (keys.empty()) return found;
    return found->storage == Storage::group ? field_in(*found->record, keys, path) : nullptr;
}

} // namespace

KeyPath split_key(std::string_view dotted_key) {
    KeyPath path(1);
    for (const char letter : dotted_key) {
        if (letter == '.')
            path.emplace_back();
        else
            path.back() += letter;
    }
    return path;
}

Result<const Record*> component_named(std::string_view key) {
    if (const Record* record = find_record(key)) return record;
    std::vector<std::string_view> known(own_keys.begin(), own_keys.end());
    for (const Record* record : component_records()) known.emplace_back(record->key);
    const std::string hint = likely_meant(key, known);
    return fail("unknown-key", fmt::format("An object has no key {}.{}", in_quotes(key),
                                           hint.empty() ? " A script's own values belong in self.state." : hint));
}

Result<const Field*> field_at(const Subject& subject, const KeyPath& path) {
    if (path.empty() || (subject.object && is_own_key(path.front()))) return nullptr;
    if (!subject.object)
        return field_in(subject.material.empty() ? environment_record() : material_record(), path, path);
    const Result<const Record*> record = component_named(path.front());
    if (!record) return fail(record.error());
    return path.size() > 1 ? field_in(**record, Keys(path).subspan(1), path) : nullptr;
}

Transform present_transform(const Scene& scene, ObjectId object) {
    const RuntimePose* running = scene.runtime_pose(object);
    if (running == nullptr) return scene.transform(object);
    const ObjectId parent = scene.parent(object);
    const bool is_placed_by_parent =
        parent && scene.get<Space>(parent) == nullptr && scene.space(parent) == running->pose.space;
    if (!is_placed_by_parent) return to_transform(running->pose.space_from_local);
    return to_transform(inverse_affine(scene.pose(parent).space_from_local) * running->pose.space_from_local);
}

Json read_key(const Scene& scene, const Subject& subject, const KeyPath& path) {
    if (subject.object && !scene.contains(subject.object)) return {};
    const Json whole = !subject.object            ? parsed(shared_json(scene, subject))
                       : is_own_key(path.front()) ? read_own_key(scene, subject.object, path.front())
                                                  : parsed(component_json(scene, subject.object, path.front()));
    const Json* part = part_at(whole, Keys(path).subspan(subject.object ? 1 : 0));
    return part != nullptr ? *part : Json();
}

Result<> write_key(Level& level, ObjectId asker, const Subject& subject, const KeyPath& path, const Json& value) {
    Scene& scene = level.scene();
    if (subject.object && !scene.contains(subject.object)) return fail("stale-id", "The object has been removed.");
    if (path.size() > max_json_depth / 4) return fail("too-deep", fmt::format("{} is too deep.", dotted(path)));
    if (const Result<const Field*> known = field_at(subject, path); !known) return fail(known.error());
    if (!subject.object) {
        const Result<Json> patch = patch_for([&] { return parsed(shared_json(scene, subject)); }, path, value, path);
        if (!patch) return fail(patch.error());
        return subject.material.empty() ? set_environment_json(scene, as_text(*patch))
                                        : set_material_json(scene, subject.material, as_text(*patch));
    }
    keep_loaded(level, subject.object);
    if (!is_own_key(path.front())) return write_component(level, asker, subject.object, path, value);
    Json whole = path.size() > 1 ? read_own_key(scene, subject.object, path.front()) : Json();
    if (!set_part(whole, Keys(path).subspan(1), value, path.front() == "data"))
        return fail("unknown-key", fmt::format("There is no key {}.", dotted(path)));
    return write_own_key(scene, asker, subject.object, path.front(), whole);
}

} // namespace fold::script
