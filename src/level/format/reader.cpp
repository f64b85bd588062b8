#include "level/format/reader.hpp"

#include "level/format/format.hpp"
#include "scene/copies.hpp"
#include "scene/erased.hpp"
#include "scene/loading.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <strings.h>

// Error "newer-version": A level is of a later format than this program reads.
// Error "duplicate-id": Two objects have one id.

namespace fold {
namespace {

constexpr std::size_t max_id_bytes = 1024;

const Field* object_field(std::string_view key) {
    for (const Field& field : object_record().fields)
        if (field.key == key) return &field;
    return nullptr;
}

std::vector<std::string_view> object_keys() {
    std::vector<std::string_view> keys{"rotation", "data"};
    for (const Field& field : object_record().fields) keys.emplace_back(field.key);
    for (const Record* record : component_records()) keys.emplace_back(record->key);
    return keys;
}

dquat read_rotation(const Json& json, Reading& reading) {
    dvec4 numbers{0};
    const std::size_t count = read_numbers(json, {&numbers[0], 4}, 3, *object_field("position"), reading);
    if (count == 3) return rotation_from_degrees(dvec3(numbers));
    // People write [0, 1, 0, 1] for a quarter turn. An axis and an angle in degrees is much longer.
    constexpr double shortest_meant_as_unit = 0.5;
    constexpr double longest_meant_as_unit = 2.5;
    const double length = glm::length(numbers);
    if (count == 4 && length > shortest_meant_as_unit && length < longest_meant_as_unit)
        return {numbers.w, numbers.x, numbers.y, numbers.z};
    if (count == 4 && length > 1e-9 && length < 1e9) {
        reading.problems.push_back(
            {.code = "rotation-not-unit",
             .severity = Severity::warning,
             .message = fmt::format("The rotation {} is read as a quaternion, but is far from length 1.", shown(json)),
             .cure = "For degrees, write three numbers."});
        return {numbers.w, numbers.x, numbers.y, numbers.z};
    }
    if (count == 4) reading.refuse("bad-value", json, "three angles in degrees, or a quaternion such as [0, 0, 0, 1]");
    return {1, 0, 0, 0};
}

/// Reads what is needed to create an object.
ObjectDef read_def(const Json& entry, std::string& parent, Reading& reading) {
    ObjectKeys keys;
    dquat rotation{1, 0, 0, 0};
    for (const auto& [key, value] : entry.get_ref<const Json::object_t&>()) {
        if (value.is_null()) continue;
        reading.keys = {key};
        if (key == "rotation")
            rotation = read_rotation(value, reading);
        else if (const Field* field = object_field(key); field != nullptr && key == "scale" && value.is_number())
            read_member(Json::array({value, value, value}), &keys, *field, reading);
        else if (field != nullptr)
            read_member(value, &keys, *field, reading);
    }
    if (keys.id.size() > max_id_bytes) {
        reading.keys = {"id"};
        reading.refuse("bad-value", std::exchange(keys.id, {}), fmt::format("at most {} bytes", max_id_bytes));
    }
    reading.keys.clear();
    parent = std::move(keys.parent);
    return {std::move(keys.id), std::move(keys.name), {}, {keys.position, rotation, keys.scale}, keys.visible};
}

/// A plane has no thickness, so people write 0 for it.
bool is_flat_plane(const Json& json) {
    const Json* shape = member(json, "shape");
    const Json* size = member(json, "size");
    return shape != nullptr && shape->is_string() && strcasecmp(shape->get<std::string>().c_str(), "plane") == 0 &&
           size != nullptr && size->is_array() && size->size() == 3 && (*size)[1] == 0;
}

void read_component(const Json& json, const Record& record, Scene& scene, ObjectId object, Reading& reading) {
    const std::shared_ptr<void> value = draft_of(record);
    if (is_flat_plane(json)) {
        Json thickened = json;
        thickened["size"][1] = 1;
        return read_component(thickened, record, scene, object, reading);
    }
    if (json.is_null() || json == false) return;
    if (json == true || read_record(json, value.get(), record, reading))
        put_component(scene, object, *record.type, value.get());
}

std::size_t likely_objects(std::string_view text) {
    std::size_t count = 0;
    for (std::size_t at = text.find("id\""); at != std::string::npos; at = text.find("id\"", at + 1)) ++count;
    return std::min(count, max_objects);
}

Result<> check_version(const Json& root) {
    const Json* version = member(root, "foldspace");
    if (version == nullptr && member(root, "version") != nullptr && member(root, "objects") != nullptr)
        return fail("pulsar-level", "This is a Pulsar level. Open it from its file.");
    if (version == nullptr)
        return fail("not-a-level", "This JSON has no \"foldspace\" key, so it is not a level. "
                                   "Start a level with {\"foldspace\": 1, or name a .gltf or .glb file.");
    if (version->is_number() && *version > format_version)
        return fail("newer-version",
                    fmt::format("The level is in format {}, and this program reads format {}. Use a newer Foldspace.",
                                shown(*version), format_version));
    if (*version != format_version)
        return fail("bad-value",
                    fmt::format("\"foldspace\" cannot be {}. Write the number 1, without quotes.", shown(*version)));
    return {};
}

void read_top_key(const std::string& key, const Json& value, Document& document, ObjectReader& reader,
                  JsonNotes& notes) {
    Reading reading{.keys = {key}};
    if (key == "environment") {
        if (!value.is_null()) reader.set_environment(value, notes.lines[key]);
    } else if (key == "bounce") {
        if (value.is_boolean())
            document.scene.set_bounces(value.get<bool>());
        else if (!value.is_null())
            reading.refuse("wrong-type", value, "true or false, without quotes");
    } else if (key == "materials") {
        if (value.is_object())
            for (const auto& [name, material] : value.get_ref<const Json::object_t&>())
                reader.add_material(name, material, notes.lines["materials/" + name]);
        else if (!value.is_null() && value != Json::array())
            reading.refuse("wrong-type", value, "an object from names to materials, in braces");
    } else if (key == "objects") {
        if (!value.is_array() && !value.is_null()) reading.refuse("wrong-type", value, "a list, in square brackets");
    } else if (key == "$schema" && value.is_string()) {
        document.schema = value.get<std::string>();
    } else if (key == "data") {
        write_json(document.unknown[{key}], value);
    } else if (key != "foldspace") {
        reading.keys.clear();
        reading.keep_unknown(key, value, {"foldspace", "bounce", "environment", "materials", "objects", "data"});
    }
    reader.report(reading, notes.lines[key]);
}

} // namespace

void ObjectReader::report(Problem problem, const std::string& object, int line) {
    if (problem.severity == Severity::error) ++document_.unread_values;
    problem.file = document_.path;
    problem.object = object;
    problem.line = line;
    document_.problems.add(std::move(problem));
}

void ObjectReader::report(Reading& reading, int line) {
    for (Problem& problem : reading.problems) report(std::move(problem), "", line);
    document_.unknown.merge(reading.unknown);
}

void ObjectReader::read_key(const std::string& key, const Json& value, ObjectId object, Reading& reading) {
    if (key == "rotation" || object_field(key) != nullptr) return;
    if (const Record* record = find_record(key)) {
        reading.keys = {key};
        read_component(value, *record, document_.scene, object, reading);
        reading.keys.clear();
    } else if (key == "data") {
        UserData data;
        write_json(data.json, value);
        (void)document_.scene.set(object, data);
    } else {
        reading.keep_unknown(key, value, object_keys());
    }
}

void ObjectReader::add(const Json& entry, int line) {
    Scene& scene = document_.scene;
    full_ = full_ || scene.size() == max_objects;
    if (full_) return;
    Reading reading;
    if (!entry.is_object()) {
        reading.keys = {"objects[]"};
        reading.refuse("wrong-type", entry, "an object, in braces");
        return report(reading, line);
    }

    std::string parent;
    ObjectDef def = read_def(entry, parent, reading);
    const std::string id = def.id;
    const bool named = !id.empty() && !scene.find(id);
    // It gets its real id once all are known. No file can spell this one, which is not UTF-8.
    if (!named) def.id = fmt::format("\xFF{}", scene.size());
    const ObjectId object = scene.create(def).value();
    if (!named) unnamed_.emplace_back(object, id);
    document_.listings.push_back({object, object.row, line});
    parents_.push_back(parent.empty() ? ObjectId{} : scene.find(parent));
    if (!parent.empty() && !parents_.back()) unfound_parents_.emplace_back(object, std::move(parent));

    for (const auto& [key, value] : entry.get_ref<const Json::object_t&>()) read_key(key, value, object, reading);
    if (!reading.unknown.empty()) (void)scene.set(object, KeptKeys{std::move(reading.unknown)});
    for (Problem& problem : reading.problems) report(std::move(problem), id, line);
}

void ObjectReader::add_material(const std::string& name, const Json& json, int line) {
    Reading reading{.keys = {"materials", name}};
    Material material;
    read_record(json, &material, material_record(), reading);
    document_.scene.set_material(name, material);
    report(reading, line);
}

void ObjectReader::set_environment(const Json& json, int line) {
    Reading reading{.keys = {"environment"}};
    Space environment;
    read_record(json, &environment, environment_record(), reading);
    document_.scene.set_root_environment(environment);
    report(reading, line);
}

void ObjectReader::find_parents() {
    const Scene& scene = document_.scene;
    // A made-up id must not adopt the children of an object that is missing.
    for (const auto& [object, parent] : unfound_parents_) parents_[object.row] = scene.find(parent);
    name_the_rest();
    for (const auto& [object, parent] : unfound_parents_)
        if (!parents_[object.row])
            report({.code = "unknown-parent",
                    .message = fmt::format("Its parent {} is not an object of this file.", in_quotes(parent)),
                    .cure = "Write the id of one that is, or remove \"parent\"."},
                   scene.id(object), document_.listing(object).line);
}

void ObjectReader::name_the_rest() {
    Scene& scene = document_.scene;
    FreshNames ids = fresh_ids(scene);
    for (const auto& [object, repeated] : unnamed_) {
        (void)scene.set_id(object, ids.take(repeated));
        if (repeated.empty()) continue;
        report({.code = "duplicate-id",
                .message = fmt::format("The object on line {} has this id too, so this one is called {}.",
                                       document_.listing(scene.find(repeated)).line, in_quotes(scene.id(object))),
                .cure = "Give each object an id of its own."},
               repeated, document_.listing(object).line);
    }
}

void ObjectReader::break_cycles() {
    constexpr int unseen = -1;
    constexpr int on_the_way = -2;
    const Scene& scene = document_.scene;
    const auto cut = [&](std::uint32_t row, const char* code, std::string message, const char* cure) {
        report({.code = code, .message = std::move(message), .cure = cure}, scene.id(scene.at_row(row)),
               document_.listings[row].line);
        parents_[row] = {};
    };
    std::vector<int> depths(parents_.size(), unseen);
    std::vector<std::uint32_t> way;
    for (std::uint32_t start = 0; start < parents_.size(); ++start) {
        for (ObjectId at = scene.at_row(start); at && depths[at.row] == unseen; at = parents_[at.row]) {
            depths[at.row] = on_the_way;
            way.push_back(at.row);
        }
        for (; !way.empty(); way.pop_back()) {
            const std::uint32_t row = way.back();
            if (parents_[row] && depths[parents_[row].row] == on_the_way)
                cut(row, "parent-cycle",
                    fmt::format("It is its own ancestor, through its parent {}.", in_quotes(scene.id(parents_[row]))),
                    "Remove \"parent\" from one of the objects in the cycle.");
            if (parents_[row] && depths[parents_[row].row] == static_cast<int>(max_ancestors))
                cut(row, "too-deep", fmt::format("It has more than {} ancestors.", max_ancestors),
                    "Flatten the hierarchy.");
            depths[row] = parents_[row] ? depths[parents_[row].row] + 1 : 0;
        }
    }
}

Result<> ObjectReader::finish() {
    if (full_)
        return fail(
            "too-many-objects",
            fmt::format("The file has more than {} objects. Remove some, or merge them into models.", max_objects));
    find_parents();
    break_cycles();
    arrange_objects(document_.scene, parents_);
    return {};
}

void add_transform(Json& entry, const Transform& transform) {
    entry["position"] = {transform.position.x, transform.position.y, transform.position.z};
    entry["rotation"] = {transform.rotation.x, transform.rotation.y, transform.rotation.z, transform.rotation.w};
    entry["scale"] = {transform.scale.x, transform.scale.y, transform.scale.z};
}

Result<> read_level(Document& document, std::string text) {
    document.text_bytes = text.size();
    reserve_objects(document.scene, likely_objects(text));
    ObjectReader reader(document);
    Json root;
    JsonNotes notes;
    // In a large level this runs on a worker while the text is parsed, one call at a time and in order.
    const auto add = [&](const Json& entry, int line) { reader.add(entry, line); };
    const Result<> parsed = parse_json(std::move(text), root, notes, {"objects", add});
    Result<> known = parsed ? check_version(root) : parsed;
    if (!known) {
        document.failed_line = parsed ? notes.lines["foldspace"] : notes.failed_line;
        return known;
    }

    document.has_comments = notes.has_comments;
    for (const auto& [key, line] : notes.repeated_keys) {
        Reading reading;
        reading.problems.push_back({.code = "duplicate-key",
                                    .message = fmt::format("The key {} is given twice.", in_quotes(key)),
                                    .cure = "Keep the one that you mean."});
        reader.report(reading, line);
    }
    for (const auto& [key, value] : root.get_ref<const Json::object_t&>())
        read_top_key(key, value, document, reader, notes);
    return reader.finish();
}

} // namespace fold
