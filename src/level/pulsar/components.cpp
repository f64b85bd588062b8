#include "level/pulsar/components.hpp"

#include "core/files.hpp"
#include "core/missing_files.hpp"

#include <algorithm>
#include <numbers>

namespace fold::pulsar {
namespace fs = std::filesystem;
namespace {

/// A light's setting, in the grouped layout or the flat one.
const Json& setting(const Json& data, const char* group, const char* key) {
    return at(data, group).is_object() ? at(at(data, group), key) : at(data, key);
}

/// An enumeration, saved as its name or its index.
std::string named(const Json& json, const std::vector<std::string>& names, const std::string& otherwise) {
    if (json.is_number_unsigned() && json.get<std::size_t>() < names.size()) return names[json.get<std::size_t>()];
    return json.is_string() ? text(json) : otherwise;
}

Json color(const dvec3& value, double brightest) {
    const dvec3 within = glm::clamp(value, 0.0, brightest);
    return {within.x, within.y, within.z};
}

Mapped shape(const char* name, const dvec3& size, const dvec3& degrees = dvec3(0)) {
    return {"mesh", {{"shape", name}, {"size", {size.x, size.y, size.z}}}, degrees};
}

std::string respelt_mesh(const fs::path& folder, fs::path file) {
    for (fs::path project = folder;; project = project.parent_path()) {
        for (const char* ending : {".glb", ".gltf"})
            if (const auto found = find_respelt(project / file.replace_extension(ending))) return *found;
        if (project == project.parent_path()) return "";
    }
}

} // namespace

const Json& at(const Json& object, std::string_view key) {
    static const Json null;
    const Json* found = member(object, key);
    return found != nullptr ? *found : null;
}

double number(const Json& json, double otherwise) {
    return json.is_number() ? json.get<double>() : otherwise;
}

std::string text(const Json& json) {
    return json.is_string() ? json.get<std::string>() : json.is_number() ? json.dump() : "";
}

std::optional<dvec3> triple(const Json& json) {
    if (!json.is_array() || json.size() < 3 || !json[0].is_number() || !json[1].is_number() || !json[2].is_number())
        return std::nullopt;
    return dvec3(json[0].get<double>(), json[1].get<double>(), json[2].get<double>());
}

const Json& components_of(const Json& level, const Json& object) {
    static const Json none = Json::array();
    for (const Json* list : {&at(at(level, "components"), text(at(object, "id"))), &at(object, "component_instances"),
                             &at(at(object, "props"), "__component_instances")})
        if (list->is_array()) return *list;
    return none;
}

Mapped light(const Json& data, const std::string& labelled_type) {
    const std::string type =
        named(setting(data, "general", "light_type"), {"Directional", "Point", "Spot", "Area"}, labelled_type);
    const double outer = std::clamp(number(setting(data, "attenuation", "outer_cone_angle"), 45), 0.01, 90.0);
    const double inner = std::clamp(number(setting(data, "attenuation", "inner_cone_angle"), 30), 0.0, outer);
    const double range = number(setting(data, "attenuation", "range"), 1000);

    // Layouts from before lights had units hold a plain number, which passes unchanged.
    const Json& amount = setting(data, "intensity", "intensity");
    const std::string units =
        named(setting(data, "intensity", "intensity_units"), {"Unitless", "Lumens", "Candelas", "Lux", "Nits"},
              amount.is_number() && !at(data, "intensity").is_object() ? "Unitless" : "Lumens");
    double intensity = range > 0 || type == "Directional" ? std::max(number(amount, 1000), 0.0) : 0;
    if (units == "Lumens" && type != "Directional")
        intensity /= 2 * std::numbers::pi * (type == "Spot" ? 1 - std::cos(glm::radians(outer)) : 2);

    const dvec3 channels{number(at(data, "color_r"), 1), number(at(data, "color_g"), 1),
                         number(at(data, "color_b"), 1)};
    Json component{{"type", type == "Spot"          ? "spot"
                            : type == "Directional" ? "directional"
                                                    : "point"},
                   {"color", color(triple(setting(data, "color", "color")).value_or(channels), 1e6)},
                   {"intensity", intensity},
                   {"shadows", setting(data, "shadows", "cast_shadows") != false}};
    if (range > 0 && type != "Directional") component["range"] = range;
    if (type == "Spot") component.update({{"inner_degrees", inner}, {"outer_degrees", outer}});
    // Pulsar's lights shine along -Y.
    if (component["type"] != "point") return {"light", component, {-90, 0, 0}};
    return {.key = "light",
            .component = component,
            .approximated = type == "Point" || type.empty() ? "" : "The light type " + in_quotes(type)};
}

Mapped camera(const Json& data) {
    return {.key = "camera",
            .component = {{"fov_degrees", number(at(data, "fov_y_deg"), 45)}, {"near", number(at(data, "near"), 0.05)}},
            .approximated = at(data, "projection") == "Orthographic" ? "An orthographic camera" : ""};
}

std::string link_of(const Json& data) {
    if (at(data, "link_id").is_null() && !at(data, "portal_id").is_null()) return text(at(data, "portal_id"));
    return at(data, "link_id") == 0 ? "" : text(at(data, "link_id"));
}

Mapped portal(const Json& data) {
    // Pulsar's portals face -Z.
    return {"portal",
            {{"link", link_of(data)},
             {"width", number(at(data, "width"), 2)},
             {"height", number(at(data, "height"), 3)},
             {"enabled", !link_of(data).empty()}},
            {0, 180, 0}};
}

Mapped labelled_shape(const std::string& kind) {
    if (kind == "Sphere") return shape("sphere", dvec3(1));
    if (kind == "Cylinder") return shape("cylinder", dvec3(1));
    if (kind == "Plane") return shape("plane", {10, 1, 10});
    Mapped box = shape("box", dvec3(1));
    if (kind != "Cube") box.missing = kind;
    return box;
}

Mapped mesh(const std::string& asset, double half_size, const fs::path& folder) {
    const fs::path file = resolve_path("", asset);
    const dvec3 size(2 * half_size);
    // The loader that scales the meshes by 100 also stands them up; without it their axis is Z.
    const dvec3 degrees{half_size < 100 ? 90 : 0, 0, 0};
    if (file.filename() == "SM_Cube.fbx") return shape("box", size);
    if (file.filename() == "SM_Sphere.fbx") return shape("sphere", size);
    if (file.filename() == "SM_Cylinder.fbx") return shape("cylinder", size, degrees);
    if (file.filename() == "SM_Plane.fbx") return shape("plane", size, degrees);
    for (const char* ending : {".glb", ".gltf"})
        if (const auto found = find_in_project(folder, fs::path(file).replace_extension(ending)))
            return {"model", {{"path", *found}}};
    Mapped placeholder = file.filename() == "SM_Torus.fbx" ? shape("cylinder", size * dvec3(1.25, 0.25, 1.25), degrees)
                                                           : shape("box", size);
    placeholder.missing = asset;
    placeholder.respelt = respelt_mesh(folder, file);
    return placeholder;
}

Json material(const Json& overrides) {
    const Json& base = at(overrides, "base_color");
    const double alpha = std::clamp(
        number(at(overrides, "alpha"), base.is_array() && base.size() == 4 ? number(base[3], 1) : 1), 0.0, 1.0);
    Json base_color = color(triple(base).value_or(dvec3(0.8)), 1);
    base_color.push_back(alpha);
    return {{"base_color", base_color},
            {"metallic", std::clamp(number(at(overrides, "metallic"), 0), 0.0, 1.0)},
            {"roughness", std::clamp(number(at(overrides, "roughness"), 0.7), 0.0, 1.0)},
            {"emissive", color(triple(at(overrides, "emissive_color")).value_or(dvec3(0)) *
                                   number(at(overrides, "emissive_intensity"), 1),
                               1e6)},
            {"alpha_mode", alpha < 1 ? "blend" : "opaque"}};
}

std::optional<std::string> find_in_project(const fs::path& folder, const std::string& path) {
    std::error_code ignored;
    for (fs::path project = folder;; project = project.parent_path()) {
        const fs::path file = resolve_path(project, path);
        if (fs::is_regular_file(file, ignored)) return file.lexically_proximate(folder);
        if (project == project.parent_path()) return std::nullopt;
    }
}

} // namespace fold::pulsar
