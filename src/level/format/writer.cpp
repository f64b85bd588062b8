#include "level/format/writer.hpp"

#include "core/files.hpp"
#include "level/brushes/derived_models.hpp"
#include "level/editor_marks.hpp"
#include "level/format/format.hpp"
#include "scene/erased.hpp"
#include "scene/hierarchy.hpp"
#include "scene/names.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace fold {
namespace fs = std::filesystem;
namespace {

using MovedPath = std::function<std::string(const std::string&)>;

/// Short decimal angles that give the rotation, if there are any.
std::optional<dvec3> round_degrees(const dquat& rotation) {
    dvec3 degrees = glm::round(degrees_from_rotation(rotation) * 1e6) / 1e6;
    for (int axis = 0; axis < 3; ++axis)
        if (degrees[axis] == -180) degrees[axis] = 180;
    const dquat again = rotation_from_degrees(degrees);
    if (std::min(glm::length(again - rotation), glm::length(again + rotation)) > 1e-14) return std::nullopt;
    return degrees;
}

void write_rotation(std::string& out, const dquat& rotation) {
    std::vector<double> numbers{rotation.x, rotation.y, rotation.z, rotation.w};
    // The angles must also come back the same, or a second save would differ from the first.
    if (const auto degrees = round_degrees(rotation);
        degrees && round_degrees(rotation_from_degrees(*degrees)) == degrees) {
        if (*degrees == dvec3(0)) return;
        numbers = {degrees->x, degrees->y, degrees->z};
    }
    write_key(out, "rotation");
    out += '[';
    for (const double number : numbers) {
        if (out.back() != '[') out += ", ";
        write_number(out, number);
    }
    out += ']';
}

/// Data that a program set to something other than JSON is kept as text.
void write_data(std::string& out, const UserData& data) {
    Json json;
    write_key(out, "data");
    write_json(out, parse_json(data.json, json) ? json : Json(data.json));
}

/// The level's own objects in the order of the file read, and then the new ones, except that siblings trade places so
/// as to come in their own order.
std::vector<ObjectId> saving_order(const Document& document) {
    const Scene& scene = document.scene;
    std::vector<std::pair<std::uint64_t, ObjectId>> placed;
    std::vector<std::uint64_t> places;
    const auto place_children = [&](ObjectId parent) {
        const std::span<const ObjectId> children = scene.children(parent);
        places.clear();
        for (const ObjectId child : children)
            if (!scene.instance_of(child))
                places.push_back(std::uint64_t{document.listing(child).index} << 32 | child.row);
        std::sort(places.begin(), places.end());
        for (std::size_t index = 0; index < places.size(); ++index) placed.emplace_back(places[index], children[index]);
    };
    place_children({});
    for (std::uint32_t row = 0; row < scene.row_count(); ++row)
        if (const ObjectId object = scene.at_row(row)) place_children(object);
    std::sort(placed.begin(), placed.end());
    std::vector<ObjectId> order(placed.size());
    std::transform(placed.begin(), placed.end(), order.begin(), [](const auto& each) { return each.second; });
    return order;
}

class LevelWriter {
public:
    LevelWriter(const Document& document, MovedPath moved_path)
        : scene_(document.scene), writing_{.out = out_, .moved_path = std::move(moved_path)} {
        for (const Record* record : component_records())
            if (!objects_with(scene_, *record->type).empty()) records_.push_back(record);
        out_ = "{\n";
    }

    /// Begins a top-level key's line.
    std::string& key(std::string_view name) {
        out_ += out_.size() > 2 ? ",\n  " : "  ";
        write_text(out_, name);
        return out_ += ": ";
    }

    void environment(const UnknownKeys& unknown) {
        key("environment");
        whole_record(&scene_.root_environment(), environment_record(), {"environment"}, unknown);
    }

    void materials(const std::vector<std::string>& names, const UnknownKeys& unknown) {
        key("materials") += '{';
        for (const std::string& name : names) {
            next_line();
            write_text(out_, name);
            out_ += ": ";
            whole_record(scene_.material(name).get(), material_record(), {"materials", name}, unknown);
        }
        out_ += names.empty() ? "}" : "\n  }";
    }

    void begin_objects() { key("objects") += '['; }

    void object(ObjectId object, ObjectId parent, const Transform& transform) {
        next_line();
        out_ += '{';
        own_keys({scene_.id(object), scene_.name(object), parent ? scene_.id(parent) : "", transform.position,
                  transform.scale, scene_.visible(object) || scene_.get<ConcealedMark>(object) != nullptr},
                 transform.rotation);
        const auto* kept = scene_.get<KeptKeys>(object);
        writing_.unknown = kept != nullptr ? &kept->keys : nullptr;
        for (const Record* record : records_) {
            const void* component = find_authored(scene_, object, *record->type);
            if (component == nullptr) continue;
            write_key(out_, record->key);
            writing_.keys = {record->key};
            write_record(component, *record, writing_);
        }
        if (const auto* data = scene_.get<UserData>(object)) write_data(out_, *data);
        writing_.keys.clear();
        writing_.write_unknown();
        out_ += '}';
    }

    void every_object(const Document& document) {
        begin_objects();
        for (const ObjectId each : saving_order(document))
            if (scene_.get<TransientMark>(each) == nullptr) object(each, scene_.parent(each), scene_.transform(each));
    }

    std::string finish() {
        out_ += out_.back() == '[' ? "]\n}\n" : "\n  ]\n}\n";
        return std::move(out_);
    }

private:
    void next_line() { out_ += out_.back() == '[' || out_.back() == '{' ? "\n    " : ",\n    "; }

    void whole_record(const void* value, const Record& record, std::vector<std::string> keys,
                      const UnknownKeys& unknown) {
        writing_.keys = std::move(keys);
        writing_.unknown = &unknown;
        write_record(value, record, writing_);
    }

    void own_keys(const ObjectKeys& keys, const dquat& rotation) {
        for (const Field& field : object_record().fields) {
            if (field.key == "scale") write_rotation(out_, rotation);
            if (equal_fields(field, &keys, object_record().defaults.get())) continue;
            write_key(out_, field.key);
            write_member(&keys, field, writing_);
        }
    }

    const Scene& scene_;
    std::string out_;
    Writing writing_;
    std::vector<const Record*> records_; ///< Of the components that the scene has.
};

/// Respells the document's relative paths for another folder, or with none as absolute paths.
MovedPath moved_to(const Document& document, const fs::path& folder) {
    if (folder == document.folder) return nullptr;
    return [&document, folder, known = std::map<std::string, std::string>()](const std::string& path) mutable {
        if (path.empty() || resolve_path("", path).is_absolute()) return path;
        const auto [entry, added] = known.try_emplace(path);
        if (added) entry->second = relative_path(resolve_path(document.folder, path), folder);
        return entry->second;
    };
}

} // namespace

std::string relative_path(const fs::path& file, const fs::path& folder) {
    const fs::path whole = file_identity(file.has_parent_path() ? file.parent_path() : ".") / file.filename();
    return folder.empty() ? whole : whole.lexically_proximate(folder);
}

std::string write_level(const Document& document, const std::vector<std::string>& materials, const fs::path& folder) {
    const MovedPath moved_path = moved_to(document, folder);
    LevelWriter writer(document, moved_path);
    if (const std::string& schema = document.schema; !schema.empty())
        write_text(writer.key("$schema"),
                   moved_path && schema.find(':') == std::string::npos ? moved_path(schema) : schema);
    writer.key("foldspace") += std::to_string(format_version);
    if (document.scene.bounces()) writer.key("bounce") += "true";
    for (const auto& [keys, json] : document.unknown)
        if (keys.size() == 1) writer.key(keys.front()) += json;
    writer.environment(document.unknown);
    writer.materials(materials, document.unknown);
    writer.every_object(document);
    return writer.finish();
}

std::string write_relative(const Document& document, const std::vector<std::string>& materials, bool objects) {
    LevelWriter writer(document, [&](const std::string& path) {
        return path.empty() ? path : relative_path(resolve_path(document.folder, path), document.folder);
    });
    writer.key("foldspace") += std::to_string(format_version);
    writer.materials(materials, document.unknown);
    if (objects)
        writer.every_object(document);
    else
        writer.begin_objects();
    return writer.finish();
}

std::string write_subtrees(const Document& document, std::span<const ObjectId> roots) {
    const Scene& scene = document.scene;
    std::vector<ObjectId> objects;
    std::set<std::string> materials;
    for (const ObjectId root : roots) {
        for (const ObjectId object : subtree_of(scene, root)) {
            if (scene.instance_of(object)) continue;
            objects.push_back(object);
            for_each_name(scene, object, FieldType::material,
                          [&](const Field&, const std::string& name) { materials.insert(name); });
        }
    }
    std::erase_if(materials, [&](const std::string& name) { return !scene.material(name); });

    LevelWriter writer(document, moved_to(document, {}));
    writer.key("foldspace") += std::to_string(format_version);
    writer.materials({materials.begin(), materials.end()}, document.unknown);
    writer.begin_objects();
    const std::set<ObjectId> is_root(roots.begin(), roots.end());
    for (const ObjectId object : objects) {
        const bool lifted = is_root.contains(object);
        const bool carried = lifted && carrier_of(scene, object);
        writer.object(object, lifted ? ObjectId{} : scene.parent(object),
                      carried ? to_transform(scene.pose(scene.parent(object)).space_from_local *
                                             to_matrix(scene.transform(object)))
                              : scene.transform(object));
    }
    return writer.finish();
}

} // namespace fold
