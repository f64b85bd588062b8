#include "level/gltf_marks.hpp"

#include "level/format.hpp"
#include "level/reader.hpp"
#include "scene/copies.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace fold {
namespace {

/// The component that a node's extras give under "KEY" and "KEY_FIELD", or null.
Json marked(const Model::Node& node, const std::string& key) {
    Json extras;
    if (node.extras.find(key) == std::string::npos || !parse_json(node.extras, extras)) return nullptr;
    const Json* mark = member(extras, key);
    if (mark == nullptr || mark->is_null() || *mark == false || (key == "space" && *mark == 0)) return nullptr;
    Json component = mark->is_object() ? *mark : Json::object();
    if (key == "portal" && !mark->is_object()) component["link"] = mark->is_string() ? *mark : Json(shown(*mark));
    for (const auto& [name, value] : extras.get_ref<const Json::object_t&>()) {
        if (!name.starts_with(key + "_")) continue;
        const std::string field = name.substr(key.size() + 1);
        if (field.starts_with("fog_") && !component["fog"].is_object()) component["fog"] = Json::object();
        (field.starts_with("fog_") ? component["fog"][field.substr(4)] : component[field]) = value;
    }
    // Blender has boolean properties only from 3.5.
    for (const Field& field : level_format().component(key)->record.fields)
        if (const Json* value = member(component, field.key);
            value && value->is_number() && field.type == FieldType::boolean)
            component[field.key] = *value != 0;
    return component;
}

/// The axes of a flat mesh: Z is its normal, and Y whichever of the node's axes in its plane points most nearly up.
dmat4 axes_of_pane(const Mesh& mesh, const dmat4& model_from_node) {
    const dmat3 axes(model_from_node);
    const dvec3 normal = glm::normalize(glm::transpose(glm::inverse(axes)) * dvec3(mesh.vertices.front().normal));
    dvec3 up{0, 1, 0};
    double best = -1;
    for (const dvec3& axis : {-axes[2], axes[1], axes[0], axes[2], -axes[1], -axes[0]})
        if (const dvec3 unit = glm::normalize(axis); std::abs(glm::dot(unit, normal)) < 1e-3 && unit.y > best + 1e-3)
            best = unit.y, up = unit;
    return to_matrix({.rotation = look_rotation(-normal, up)});
}

/// Where a portal is: at its node, or if that has a mesh, filling it.
Transform place_portal(const Model& model, std::uint32_t node, const Mesh* pane, Json& portal) {
    const dmat4& model_from_node = model.nodes[node].model_from_node;
    if (pane == nullptr) return to_transform(model_from_node);
    const dmat4 model_from_pane = axes_of_pane(*pane, model_from_node);
    const dmat4 pane_from_node = inverse_affine(model_from_pane) * model_from_node;
    Bounds extent;
    for (const Vertex& vertex : pane->vertices) extent.add(transform_point(pane_from_node, vertex.position));
    portal.emplace("width", extent.size().x);
    portal.emplace("height", extent.size().y);
    return {transform_point(model_from_pane, extent.centre()), to_transform(model_from_pane).rotation};
}

/// Shares a model's content out among the spaces, by their ids. Each share has only the nodes that it needs, at rest.
std::map<std::string, Model> split(const Model& whole, const std::vector<std::string>& space_of_node,
                                   const std::vector<bool>& is_portal) {
    std::map<std::string, Model> shares;
    shares[""].warnings = whole.warnings;
    const auto take = [&](auto item, auto list) -> Model& {
        Model& share = shares[space_of_node[item.node]];
        Model::Node node = whole.nodes[item.node];
        node.parent = -1;
        node.transform = to_transform(node.model_from_node);
        item.node = static_cast<std::uint32_t>(share.nodes.size());
        share.nodes.push_back(std::move(node));
        (share.*list).push_back(std::move(item));
        return share;
    };
    for (Model::Part part : whole.parts) {
        if (is_portal[part.node]) continue;
        part.skin = -1;
        take(part, &Model::parts)
            .bounds.add(transform_bounds(whole.nodes[part.node].model_from_node, part.mesh->bounds));
    }
    for (const Model::PlacedLight& light : whole.lights) take(light, &Model::lights);
    for (const Model::PlacedCamera& camera : whole.cameras) take(camera, &Model::cameras);
    if (!whole.animations.empty() || !whole.skins.empty())
        shares[""].warnings.emplace_back(
            "A file that marks portals or spaces is shown at rest, without its animations.");
    return shares;
}

tl::expected<void, Problem> read_marked(Document& document, const Model& model) {
    std::vector<const Mesh*> meshes(model.nodes.size());
    for (const Model::Part& part : model.parts)
        if (!part.mesh->vertices.empty()) meshes[part.node] = part.mesh.get();
    ObjectReader reader(document);
    FreshNames ids([](const std::string&) { return false; });
    std::vector<std::string> space_of_node(model.nodes.size());
    std::vector<bool> is_portal(model.nodes.size());
    for (std::uint32_t index = 0; index < model.nodes.size(); ++index) {
        const Model::Node& node = model.nodes[index];
        if (node.parent >= 0) space_of_node[index] = space_of_node[node.parent];
        if (const Json space = marked(node, "space"); !space.is_null())
            reader.add({{"id", space_of_node[index] = ids.take(node.name)}, {"space", space}});
        if (Json portal = marked(node, "portal"); !portal.is_null()) {
            Json entry{{"id", ids.take(node.name)}, {"parent", space_of_node[index]}};
            add_transform(entry, place_portal(model, index, meshes[index], portal));
            entry["portal"] = portal;
            reader.add(entry);
            is_portal[index] = true;
        }
    }
    if (auto finished = reader.finish(); !finished) return finished;

    Scene& scene = document.scene;
    for (auto& [space, share] : split(model, space_of_node, is_portal)) {
        const auto object =
            scene.create({.id = ids.take(space.empty() ? "model" : space + ".model"), .parent = scene.find(space)});
        if (object) (void)scene.set(*object, ModelInstance{.model = std::make_shared<Model>(std::move(share))});
    }
    return {};
}

/// Under uniform light alone, a model shows no form.
void add_daylight(Scene& scene) {
    const ObjectId sun =
        scene.create({.id = "sun", .transform = {.rotation = rotation_from_degrees({-52, -48, 0})}}).value();
    (void)scene.set(sun, Light{.type = LightType::directional, .intensity = 3});
    (void)scene.set_root_environment({.sky = Sky{.haze = 3}});
}

} // namespace

bool has_marks(const Model& model) {
    return std::any_of(model.nodes.begin(), model.nodes.end(), [](const Model::Node& node) {
        return !marked(node, "portal").is_null() || !marked(node, "space").is_null();
    });
}

tl::expected<void, Problem> read_gltf(Document& document, const LevelOptions& options, bool opened) {
    document.origin = Document::Origin::gltf;
    const std::filesystem::path file = file_identity(document.path);
    const auto model = options.assets->model(file);
    if (!model) return tl::unexpected(problem_from(model.error(), document.path));
    const bool is_marked = has_marks(**model);
    if (!opened)
        for (const std::string& part : (*model)->files) document.stamps.push_back(FileStamp::of(part));
    if (is_marked && !opened) return read_marked(document, **model);

    const ObjectId object = document.scene.create({.id = "model"}).value();
    if (is_marked)
        (void)document.scene.set(object, LevelInstance{.path = file.filename()});
    else
        (void)document.scene.set(object, ModelInstance{.path = file.filename(), .model = *model});
    if (opened && !is_marked && (*model)->lights.empty()) add_daylight(document.scene);
    return {};
}

} // namespace fold
