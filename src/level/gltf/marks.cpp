#include "level/gltf/marks.hpp"

#include "assets/animation.hpp"
#include "level/format/format.hpp"
#include "level/format/reader.hpp"
#include "level/gltf/portal_panes.hpp"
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
    for (const Field& field : find_record(key)->fields)
        if (const Json* value = member(component, field.key);
            value && value->is_number() && field.type == FieldType::boolean)
            component[field.key] = *value != 0;
    return component;
}

struct MarkedPortal {
    std::uint32_t node = 0;
    Json component;
    std::optional<Pane> pane;
};

/// Partners that were alike before the file quantised them are given one size again.
void match_rounded_sizes(std::vector<MarkedPortal>& portals) {
    std::map<std::string, const Pane*> first_by_link;
    for (MarkedPortal& portal : portals) {
        const Json* link = member(portal.component, "link");
        if (!portal.pane || link == nullptr) continue;
        Pane& pane = *portal.pane;
        const Pane& first = *first_by_link.try_emplace(shown(*link), &pane).first->second;
        const dvec2 difference = glm::abs(pane.size - first.size);
        if (std::max(difference.x, difference.y) <= pane.rounding + first.rounding) pane.size = first.size;
    }
}

std::vector<MarkedPortal> marked_portals(const Model& model, std::span<const std::string> space_of_node) {
    std::vector<MarkedPortal> portals;
    std::vector<std::uint32_t> nodes;
    for (std::uint32_t node = 0; node < model.nodes.size(); ++node) {
        Json component = marked(model.nodes[node], "portal");
        if (component.is_null()) continue;
        portals.push_back({node, std::move(component)});
        nodes.push_back(node);
    }
    std::vector<std::optional<Pane>> panes = find_panes(model, nodes, space_of_node);
    for (std::size_t index = 0; index < portals.size(); ++index) portals[index].pane = std::move(panes[index]);
    match_rounded_sizes(portals);
    return portals;
}

/// Puts a portal at its node, or if that has a pane, fills the pane with it.
void describe_portal(const Model& model, MarkedPortal portal, Json& entry) {
    const Model::Node& node = model.nodes[portal.node];
    add_transform(entry, portal.pane ? portal.pane->pose : to_transform(node.model_from_node));
    if (!node.visible) entry["visible"] = false;
    if (portal.pane) {
        portal.component.emplace("width", portal.pane->size.x);
        portal.component.emplace("height", portal.pane->size.y);
    }
    entry["portal"] = std::move(portal.component);
}

/// Adds a node of the whole model to a share of it, with no parent. Returns its index there.
std::uint32_t take_node(const Model& whole, std::uint32_t index, Model& share) {
    Model::Node node = whole.nodes[index];
    node.parent = -1;
    node.transform = to_transform(node.model_from_node);
    share.nodes.push_back(std::move(node));
    return static_cast<std::uint32_t>(share.nodes.size() - 1);
}

/// A skin stays, since it may hold the mesh's whole scale, as it does in a quantised file.
int take_skin(const Model& whole, int index, Model& share) {
    Model::Skin skin = whole.skins[static_cast<std::size_t>(index)];
    for (std::uint32_t& joint : skin.joints) joint = take_node(whole, joint, share);
    share.skins.push_back(std::move(skin));
    return static_cast<int>(share.skins.size() - 1);
}

/// Shares a model's content out among the spaces, by their ids. Each share has only the nodes that it needs, at rest.
std::map<std::string, Model> split(const Model& whole, const std::vector<std::string>& space_of_node,
                                   const std::vector<bool>& is_pane) {
    std::map<std::string, Model> shares;
    shares[""].warnings = whole.warnings;
    const auto take = [&](auto item, auto list) {
        Model& share = shares[space_of_node[item.node]];
        item.node = take_node(whole, item.node, share);
        (share.*list).push_back(std::move(item));
    };
    std::map<std::pair<std::string, int>, int> skins_taken;
    for (std::size_t index = 0; index < whole.parts.size(); ++index) {
        if (is_pane[index]) continue;
        Model::Part part = whole.parts[index];
        if (part.skin >= 0) {
            const std::string& space = space_of_node[part.node];
            const auto [taken, fresh] = skins_taken.try_emplace({space, part.skin});
            if (fresh) taken->second = take_skin(whole, part.skin, shares[space]);
            part.skin = taken->second;
        }
        take(std::move(part), &Model::parts);
    }
    for (const Model::PlacedWires& wires : whole.wires) take(wires, &Model::wires);
    for (const Model::PlacedLight& light : whole.lights) take(light, &Model::lights);
    for (const Model::PlacedCamera& camera : whole.cameras) take(camera, &Model::cameras);
    for (auto& [space, share] : shares) share.bounds = bounds_at_rest(share);
    if (!whole.animations.empty())
        shares[""].warnings.emplace_back(
            "A file that marks portals or spaces is shown at rest, without its animations.");
    return shares;
}

Result<> read_marked(Document& document, const Model& model) {
    // Ids are given out, and objects listed, in the order of the nodes.
    FreshNames ids([](const std::string&) { return false; });
    std::vector<Json> entries;
    std::vector<std::string> space_of_node(model.nodes.size());
    std::map<std::uint32_t, std::size_t> entry_of_portal;
    for (std::uint32_t index = 0; index < model.nodes.size(); ++index) {
        const Model::Node& node = model.nodes[index];
        if (node.parent >= 0) space_of_node[index] = space_of_node[node.parent];
        if (const Json space = marked(node, "space"); !space.is_null())
            entries.push_back({{"id", space_of_node[index] = ids.take(node.name)}, {"space", space}});
        if (marked(node, "portal").is_null()) continue;
        entry_of_portal[index] = entries.size();
        entries.push_back({{"id", ids.take(node.name)}, {"parent", space_of_node[index]}});
    }
    std::vector<bool> is_pane(model.parts.size());
    for (const MarkedPortal& portal : marked_portals(model, space_of_node)) {
        if (portal.pane)
            for (const std::size_t part : portal.pane->parts) is_pane[part] = true;
        describe_portal(model, portal, entries[entry_of_portal[portal.node]]);
    }
    ObjectReader reader(document);
    for (const Json& entry : entries) reader.add(entry);
    if (auto finished = reader.finish(); !finished) return finished;

    Scene& scene = document.scene;
    for (auto& [space, share] : split(model, space_of_node, is_pane)) {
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

Result<> read_gltf(Document& document, const LevelOptions& options, bool opened) {
    document.origin = Document::Origin::gltf;
    const std::filesystem::path file = file_identity(document.path);
    const auto model = options.assets->model(file);
    if (!model) return fail(model.error());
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
