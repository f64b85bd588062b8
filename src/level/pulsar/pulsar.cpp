// Turns a Pulsar level into the entries of one of ours.
#include "level/pulsar/pulsar.hpp"

#include "core/files.hpp"
#include "level/format/reader.hpp"
#include "level/pulsar/components.hpp"
#include "scene/copies.hpp"
#include "scene/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

// Error "pulsar-duplicate-id": Two objects of a Pulsar level have one id.
// Error "pulsar-missing-mesh": A mesh of a Pulsar level was not found, and a placeholder stands in.
// Error "pulsar-shear": An object of a Pulsar level needs shear, and takes the nearest transform.
// Error "pulsar-unmapped": Something in a Pulsar level has no counterpart. It is kept under `data`.

namespace fold {
namespace pulsar {
namespace {
namespace fs = std::filesystem;

constexpr const char* placeholder_material = "placeholder";

Result<> read_json(const fs::path& path, Json& level) {
    return read_file(path, max_bytes).and_then([&](std::string&& bytes) {
        return parse_json(std::move(bytes), level);
    });
}

/// Major and minor. What is not a number is 0.
std::pair<int, int> version_of(const Json& level) {
    const std::string version = text(at(level, "version"));
    const char* end = version.data() + version.size();
    std::pair<int, int> numbers;
    const char* dot = std::from_chars(version.data(), end, numbers.first).ptr;
    if (dot != end) std::from_chars(dot + 1, end, numbers.second);
    return numbers;
}

bool is_enabled(const Json& component) {
    const Json& data = at(component, "data");
    return at(component, "enabled") != false && at(data, "enabled") != false &&
           at(at(data, "general"), "enabled") != false;
}

/// The links of a displayed level and of those that it displays, each renamed to itself, since Pulsar's are global.
Json links_inside(const fs::path& first) {
    Json links = Json::object();
    std::set<fs::path> seen;
    for (std::vector<fs::path> files{first}; !files.empty();) {
        const fs::path file = file_identity(files.back());
        files.pop_back();
        Json level;
        if (!seen.insert(file).second || !read_json(file, level)) continue;
        for (const Json& object : at(level, "objects")) {
            for (const Json& component : components_of(level, object)) {
                const Json& data = at(component, "data");
                if (at(component, "class_name") == "PortalComponent" && !link_of(data).empty())
                    links[link_of(data)] = link_of(data);
                if (at(component, "class_name") != "SubLevelDisplayComponent") continue;
                if (const auto inner = find_in_project(file.parent_path(), text(at(data, "level"))))
                    files.push_back(file.parent_path() / *inner);
            }
        }
    }
    return links;
}

class Importer {
public:
    Importer(Document& document, const Json& level, const LevelOptions& options)
        : document_(document), level_(level), objects_(at(level, "objects")), version_(version_of(level)),
          half_size_(options.pulsar_mesh_size > 0 ? options.pulsar_mesh_size
                     : version_ < std::pair(2, 2) ? 1
                                                  : 100),
          reader_(document), ids_([this](const std::string& id) { return index_of_id_.contains(id); }) {}

    Result<> run() {
        name_objects();
        for (std::size_t index = 0; index < objects_.size(); ++index) import_object(index);
        for (const auto& [what, users] : unmapped_)
            warn("pulsar-unmapped", users.front(),
                 fmt::format("{} has no counterpart; {} in the file {} it.", what, users.size(),
                             users.size() == 1 ? "has" : "have"),
                 "Its data is kept under \"data\".");
        import_settings();
        put_best_camera_first();
        for (const Json& entry : entries_) reader_.add(entry);
        return reader_.finish();
    }

private:
    void warn(const char* code, const std::string& object, std::string message, std::string cure) {
        document_.problems.add({code, Severity::warning, std::move(message), std::move(cure), document_.path, object});
    }

    void name_objects() {
        for (std::size_t index = 0; index < objects_.size(); ++index)
            index_of_id_.emplace(text(at(objects_[index], "id")), index);
        for (std::size_t index = 0; index < objects_.size(); ++index) {
            const std::string id = text(at(objects_[index], "id"));
            names_.push_back(!id.empty() && index_of_id_.at(id) == index ? id : ids_.take(id));
            if (!id.empty() && names_.back() != id)
                warn("pulsar-duplicate-id", names_.back(),
                     fmt::format("An earlier object has its id {}, so it is renamed.", in_quotes(id)),
                     "Delete it if it is a stray copy.");
            const Json& saved = saved_transform(index);
            const auto transform =
                checked_transform({triple(at(saved, "position")).value_or(dvec3(0)),
                                   rotation_from_degrees(triple(at(saved, "rotation")).value_or(dvec3(0))),
                                   triple(at(saved, "scale")).value_or(dvec3(1))});
            worlds_.push_back(transform ? std::optional(to_matrix(*transform)) : std::nullopt);
        }
    }

    const Json& saved_transform(std::size_t index) const {
        return at(objects_[index], "transform").is_object() ? at(objects_[index], "transform") : objects_[index];
    }

    /// Gives the entry its parent, and its transform relative to that.
    void place(std::size_t index, Json& entry) {
        for (const char* key : {"position", "rotation", "scale"}) entry[key] = at(saved_transform(index), key);
        const std::string parent_id = text(at(objects_[index], "parent"));
        const auto parent = parent_id.empty() ? index_of_id_.end() : index_of_id_.find(parent_id);
        entry["parent"] = parent != index_of_id_.end() ? names_[parent->second] : parent_id;
        if (version_ >= std::pair(2, 2) || parent == index_of_id_.end() || !worlds_[index] || !worlds_[parent->second])
            return;

        const dmat4& world_from_parent = *worlds_[parent->second];
        const Transform local = to_transform(inverse_affine(world_from_parent) * *worlds_[index]);
        add_transform(entry, local);
        // Its children are placed against what it has become, so that their positions at least are exact.
        const dmat4 wanted = *std::exchange(worlds_[index], world_from_parent * to_matrix(local));
        if (!same_axes(wanted, *worlds_[index]))
            warn("pulsar-shear", names_[index],
                 "It is turned inside a stretched parent, so its shape is only the nearest possible.",
                 "Give the parent an even scale, or take the object out of it.");
    }

    std::optional<Mapped> map_component(const Json& component, const Json& object, const std::string& id) {
        const std::string kind = text(at(component, "class_name"));
        const Json& data = at(component, "data");
        if (kind == "LightComponent") return light(data, text(at(at(object, "object_type"), "Light")));
        if (kind == "PortalComponent") return portal(data);
        if (kind == "CameraComponent") return camera(data);
        if (kind == "SubLevelDisplayComponent") {
            const std::string written = text(at(data, "level"));
            const std::string path = find_in_project(document_.folder, written).value_or(written);
            const auto [links, added] = links_by_path_.try_emplace(path);
            if (added) links->second = links_inside(resolve_path(document_.folder, path));
            return Mapped{"level", {{"path", path}, {"links", links->second}}};
        }
        if (kind == "StaticMeshComponent") {
            const std::string asset = text(at(data, "mesh_asset"));
            if (asset.empty() || asset == "None") return std::nullopt;
            Mapped mapped = mesh(asset, half_size_, document_.folder);
            if (const Json& overrides = at(data, "legacy_material_override");
                overrides.is_object() && mapped.key == "mesh") {
                const auto [name, added] =
                    material_names_.emplace(overrides.dump(), fmt::format("material-{}", material_names_.size() + 1));
                if (added) reader_.add_material(name->second, material(overrides));
                mapped.component["material"] = name->second;
            }
            return mapped;
        }
        unmapped_["The component " + in_quotes(kind)].push_back(id);
        return std::nullopt;
    }

    /// What an object's type stands for. From version 2.1 only a camera's means anything.
    std::optional<Mapped> map_label(const Json& object, const std::string& id) {
        const Json& type = at(object, "object_type");
        if (type == "Camera") return camera(nullptr);
        if (type == "ParticleSystem" || type == "Blueprint") unmapped_["The object type " + shown(type)].push_back(id);
        if (version_ >= std::pair(2, 1)) return std::nullopt;
        if (!at(type, "Mesh").is_null()) return labelled_shape(text(at(type, "Mesh")));
        if (at(type, "Light").is_null()) return std::nullopt;
        for (const Json& component : at(object, "components"))
            if (at(component, "Light").is_object()) return light(at(component, "Light"), text(at(type, "Light")));
        return light(at(object, "props"), text(at(type, "Light")));
    }

    /// Puts a component on an entry, or on a child of its own if it is turned, switched off or the second of its kind.
    void attach(Mapped mapped, bool enabled, std::size_t owner, double priority) {
        const std::string id = text(entries_[owner]["id"]);
        if (!mapped.approximated.empty()) unmapped_[mapped.approximated].push_back(id);
        if (!mapped.missing.empty()) {
            warn("pulsar-missing-mesh", id,
                 fmt::format("The mesh {} cannot be used, so a placeholder stands for it.", in_quotes(mapped.missing)),
                 mapped.respelt.empty()
                     ? "Export it as a .glb file of the same name, in the same place."
                     : fmt::format("Rename {}, which differs in case or Unicode spelling.", mapped.respelt));
            reader_.add_material(placeholder_material, {{"base_color", {0.8, 0.15, 0.7}}});
            mapped.component["material"] = placeholder_material;
        }
        if (!enabled && (mapped.key == "portal" || mapped.key == "level"))
            mapped.component["enabled"] = std::exchange(enabled, true);
        if (!enabled || mapped.degrees != dvec3(0) || entries_[owner].contains(mapped.key)) {
            owner = entries_.size();
            entries_.push_back({{"id", ids_.take(id + "." + mapped.key)},
                                {"parent", id},
                                {"visible", enabled},
                                {"rotation", {mapped.degrees.x, mapped.degrees.y, mapped.degrees.z}}});
        }
        if (mapped.key == "camera" && enabled) cameras_.emplace_back(-priority, owner);
        entries_[owner][mapped.key] = std::move(mapped.component);
    }

    void import_object(std::size_t index) {
        const Json& object = objects_[index];
        if (!object.is_object()) return entries_.push_back(object);
        const std::string& id = names_[index];
        Json entry{{"id", id}, {"name", text(at(object, "name"))}, {"visible", at(object, "visible") != false}};
        place(index, entry);
        // A later child that names a repeated id means the nearest object before it.
        index_of_id_[text(at(object, "id"))] = index;

        const Json& components = components_of(level_, object);
        Json kept = object;
        for (const char* key :
             {"id", "name", "parent", "visible", "transform", "children", "scene_path", "component_instances"})
            kept.erase(key);
        if (kept.contains("props") && kept["props"].is_object()) kept["props"].erase("__component_instances");
        if (!components.empty()) kept["component_instances"] = components;
        entry["data"] = {{"pulsar", std::move(kept)}};
        const std::size_t owner = entries_.size();
        entries_.push_back(std::move(entry));

        std::set<std::string> keys;
        for (const Json& component : components) {
            if (auto mapped = map_component(component, object, id)) {
                keys.insert(mapped->key);
                attach(std::move(*mapped), is_enabled(component), owner,
                       number(at(at(component, "data"), "priority"), 0));
            }
        }
        if (auto mapped = map_label(object, id); mapped && !keys.contains(mapped->key))
            attach(std::move(*mapped), true, owner, -infinity);
    }

    void import_settings() {
        // The default ambient light would drown the level's own lamps.
        const bool is_lit =
            std::any_of(entries_.begin(), entries_.end(), [](const Json& entry) { return entry.contains("light"); });
        reader_.set_environment({{"ambient", is_lit ? Json{0.1, 0.1, 0.1} : Json()},
                                 {"gravity", at(at(level_, "world_settings"), "gravity")}});
        if (const Json& eye = at(at(level_, "editor"), "camera"); cameras_.empty() && triple(at(eye, "position"))) {
            const double yaw = std::remainder(glm::degrees(number(at(eye, "yaw"), 0)), 360);
            entries_.push_back({{"id", ids_.take("editor-camera")},
                                {"position", at(eye, "position")},
                                {"rotation", {glm::degrees(number(at(eye, "pitch"), 0)), -yaw, 0}},
                                {"camera", camera(nullptr).component}});
        }
        Json kept = Json::object();
        for (const auto& [key, value] : level_.get_ref<const Json::object_t&>())
            if (key != "objects" && key != "components") kept[key] = value;
        write_json(document_.unknown[{"data"}], {{"pulsar", kept}});
        if (kept.contains("world_settings"))
            warn("pulsar-unmapped", "", "Of the world's settings, only gravity has a counterpart.",
                 "They are kept under \"data\".");
    }

    /// A level's first camera is the one used, where Pulsar uses the one of the highest priority.
    void put_best_camera_first() {
        if (cameras_.empty()) return;
        const auto first = entries_.begin() + static_cast<std::ptrdiff_t>(cameras_.front().second);
        const auto best =
            entries_.begin() + static_cast<std::ptrdiff_t>(std::min_element(cameras_.begin(), cameras_.end())->second);
        std::rotate(first, best, best + 1);
    }

    Document& document_;
    const Json& level_;
    const Json& objects_;
    std::pair<int, int> version_;
    double half_size_;
    ObjectReader reader_;
    std::unordered_map<std::string, std::size_t> index_of_id_;
    FreshNames ids_;
    std::vector<std::string> names_; ///< Our id for each of Pulsar's objects.
    std::vector<std::optional<dmat4>> worlds_;
    std::vector<Json> entries_;
    std::vector<std::pair<double, std::size_t>> cameras_; ///< The negated priority, and the entry.
    std::map<std::string, std::vector<std::string>> unmapped_;
    std::map<std::string, std::string> material_names_;
    std::map<std::string, Json> links_by_path_;
};

} // namespace
} // namespace pulsar

Result<> read_pulsar(Document& document, const LevelOptions& options) {
    Json level;
    if (Result<> read = pulsar::read_json(document.path, level); !read) return read;
    const int major = pulsar::version_of(level).first;
    if (major > 2)
        return fail("newer-version", fmt::format("The Pulsar level is of version {}, and this program reads up to 2. "
                                                 "Use a newer Foldspace.",
                                                 shown(pulsar::at(level, "version"))));
    if (major < 1 || !pulsar::at(level, "objects").is_array())
        return fail("not-a-level", "This JSON has no \"foldspace\" key, and is no Pulsar level either. "
                                   "Start a level with {\"foldspace\": 1.");
    return pulsar::Importer(document, level, options).run();
}

} // namespace fold
