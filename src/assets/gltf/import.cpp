#include "assets/gltf/import.hpp"

#include "assets/animation.hpp"
#include "assets/gltf/parts.hpp"
#include "assets/numbers.hpp"
#include "core/files.hpp"

#include <foldspace/core/profile.hpp>

#include <fmt/core.h>

#include <algorithm>

// Error "bad-model": A glTF file is broken, or needs an extension that is not supported.

namespace fold {
namespace gltf {
namespace {

constexpr std::size_t max_nodes_and_parts = 4'000'000;

/// A texture that is only in KTX2 has a warning of its own.
constexpr auto known_extensions =
    std::to_array<std::string_view>({"EXT_mesh_gpu_instancing",    "EXT_meshopt_compression",
                                     "EXT_texture_webp",           "KHR_draco_mesh_compression",
                                     "KHR_lights_punctual",        "KHR_materials_anisotropy",
                                     "KHR_materials_clearcoat",    "KHR_materials_emissive_strength",
                                     "KHR_materials_ior",          "KHR_materials_pbrSpecularGlossiness",
                                     "KHR_materials_sheen",        "KHR_materials_specular",
                                     "KHR_materials_transmission", "KHR_materials_unlit",
                                     "KHR_materials_variants",     "KHR_mesh_quantization",
                                     "KHR_meshopt_compression",    "KHR_node_visibility",
                                     "KHR_texture_basisu",         "KHR_texture_transform"});

void check_extensions(Document& document) {
    for (const std::string_view list : {"extensionsUsed", "extensionsRequired"}) {
        for (const JsonField& field : document[list].items()) {
            const std::string& name = field.text();
            if (std::find(known_extensions.begin(), known_extensions.end(), name) != known_extensions.end()) continue;
            const bool only_looks = name.find("_materials_") != name.npos || name.find("_texture_") != name.npos;
            if (list == "extensionsRequired" && !only_looks)
                field.refuse(fmt::format("is {}, which is not supported", name));
            document.warnings.insert(
                fmt::format("The extension {} is not supported, so what it adds is left out.", name));
        }
    }
}

dquat to_rotation(const dvec4& xyzw) {
    return glm::normalize(dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
}

Light read_light(const JsonField& field) {
    const double outer = glm::degrees(field["spot"]["outerConeAngle"].number(glm::radians(45.0)));
    Light light{.type = static_cast<LightType>(field["type"].choice({"point", "spot", "directional"}, 0)),
                .color = glm::max(field["color"].vector(vec3(1)), 0.0F),
                .intensity = std::max(field["intensity"].number(1), 0.0),
                .outer_degrees = std::clamp(outer, 0.01, 90.0)};
    light.inner_degrees = std::clamp(glm::degrees(field["spot"]["innerConeAngle"].number(0)), 0.0, light.outer_degrees);
    if (field["range"].number(0) > 0) light.range = field["range"].number();
    return light;
}

/// That of the first of a part's materials that has a normal map.
int normal_map_uv_set(const Model::Part& part) {
    const Texture* normals = &part.material->texture(TextureSlot::normal);
    for (const auto& [variant, material] : part.variant_materials)
        if (!normals->image) normals = &material->texture(TextureSlot::normal);
    return normals->uv_set;
}

class Importer {
public:
    Importer(Document& document, AssetLibrary& library)
        : document_(document), materials_(document, library), nodes_(document["nodes"]), parents_(nodes_.size(), -1),
          placed_(nodes_.size(), -1) {}

    Model run() {
        check_extensions(document_);
        for (const JsonField& variant : document_["extensions"]["KHR_materials_variants"]["variants"].items())
            model_.variants.push_back(variant["name"].text(std::to_string(model_.variants.size())));
        find_parents();
        for (const std::size_t root : scene_roots()) place_tree(root);
        const std::vector<std::size_t> shown = order_;
        for (const std::size_t index : shown) add_content(nodes_.at(index), static_cast<std::uint32_t>(placed_[index]));
        read_animations(document_, placed_, model_);
        model_.bounds = bounds_at_rest(model_);
        for (const Model::PlacedWires& placed : model_.wires)
            for (const vec3& position : placed.wires->positions)
                model_.bounds.add(transform_point(model_.nodes[placed.node].model_from_node, dvec3(position)));
        if (shown.empty()) document_.warnings.insert("Its scene has no nodes, so there is nothing to show.");
        return std::move(model_);
    }

private:
    struct Primitives {
        std::vector<Model::Part> parts;
        std::vector<Model::PlacedWires> wires;
        std::size_t morph_targets = 0;
    };

    void find_parents() {
        for (std::size_t index = 0; index < parents_.size(); ++index) {
            for (const JsonField& child : nodes_.at(index)["children"].items()) {
                int& parent = parents_[child.below(parents_.size())];
                if (parent >= 0) child.refuse("names a node that already has a parent");
                parent = static_cast<int>(index);
            }
        }
    }

    std::size_t root_of(std::size_t index) const {
        for (std::size_t steps = 0; parents_[index] >= 0; ++steps) {
            if (steps == parents_.size()) nodes_.at(index).refuse("is its own ancestor");
            index = static_cast<std::size_t>(parents_[index]);
        }
        return index;
    }

    std::vector<std::size_t> scene_roots() const {
        std::vector<std::size_t> roots;
        const JsonField scenes = document_["scenes"];
        const JsonField scene = scenes.at(document_["scene"].below(scenes.size(), 0));
        for (const JsonField& root : scene["nodes"].items()) roots.push_back(root.below(parents_.size()));
        for (std::size_t index = 0; !scene && index < parents_.size(); ++index)
            if (parents_[index] < 0) roots.push_back(index);
        return roots;
    }

    std::uint32_t add_node(Model::Node node, const dmat4& parent_from_node, const JsonField& cause) {
        node.model_from_node =
            node.parent < 0 ? parent_from_node
                            : model_.nodes[static_cast<std::size_t>(node.parent)].model_from_node * parent_from_node;
        for (int column = 0; column < 4; ++column)
            if (!(glm::length(node.model_from_node[column]) < largest_asset_number))
                cause.refuse("is moved or scaled beyond 1e18");
        model_.nodes.push_back(std::move(node));
        return static_cast<std::uint32_t>(model_.nodes.size() - 1);
    }

    void place(std::size_t index) {
        const JsonField field = nodes_.at(index);
        Model::Node node{.name = field["name"].text(""),
                         .parent = parents_[index] < 0 ? -1 : placed_[static_cast<std::size_t>(parents_[index])],
                         .transform = {field["translation"].vector(dvec3(0)),
                                       to_rotation(field["rotation"].vector(dvec4(0, 0, 0, 1))),
                                       field["scale"].vector(dvec3(1))}};
        node.visible = field["extensions"]["KHR_node_visibility"]["visible"].flag(true) &&
                       (node.parent < 0 || model_.nodes[static_cast<std::size_t>(node.parent)].visible);
        dmat4 parent_from_node = to_matrix(node.transform);
        if (const JsonField matrix = field["matrix"]) {
            matrix.expect_size(16);
            for (int i = 0; i < 16; ++i)
                if (i % 4 != 3) parent_from_node[i / 4][i % 4] = matrix.at(static_cast<std::size_t>(i)).number();
            node.transform = to_transform(parent_from_node);
        }
        placed_[index] = static_cast<int>(add_node(std::move(node), parent_from_node, field));
        order_.push_back(index);
    }

    /// Places the whole tree that holds a node, depth first.
    void place_tree(std::size_t member) {
        if (placed_[member] >= 0) return;
        std::vector<std::size_t> waiting{root_of(member)};
        while (!waiting.empty()) {
            const std::size_t index = waiting.back();
            waiting.pop_back();
            place(index);
            const JsonField children = nodes_.at(index)["children"];
            for (std::size_t i = children.size(); i-- > 0;) waiting.push_back(children.at(i).below(parents_.size()));
        }
    }

    /// A part with its materials, and no mesh yet.
    Model::Part part_of(const JsonField& primitive) {
        Model::Part part{.material = materials_.material(primitive["material"])};
        for (const JsonField& mapping : primitive["extensions"]["KHR_materials_variants"]["mappings"].items())
            for (const JsonField& variant : mapping["variants"].items())
                part.variant_materials[variant.below(model_.variants.size())] =
                    materials_.material(mapping["material"]);
        if (const JsonField positions = primitive["attributes"]["POSITION"])
            part.position_step = component_step(document_["accessors"][positions]);
        return part;
    }

    /// Primitives that differ only in their material share one mesh.
    const Primitives& primitives_of(const JsonField& mesh) {
        const auto [entry, fresh] = primitives_.try_emplace(mesh.path());
        if (!fresh) return entry->second;
        Primitives& primitives = entry->second;
        for (const JsonField& primitive : mesh["primitives"].items()) {
            Model::Part part = part_of(primitive);
            if (is_wires(primitive)) {
                if (auto wires = read_wires(document_, primitive))
                    primitives.wires.push_back({.wires = std::move(wires), .material = part.material});
                continue;
            }
            const int uv_set = normal_map_uv_set(part);
            std::string key = std::to_string(uv_set);
            for (const char* name : {"attributes", "indices", "mode", "targets"}) key += ' ' + primitive[name].dump();
            key += primitive["extensions"]["KHR_draco_mesh_compression"].dump();
            if (!meshes_[key]) meshes_[key] = read_primitive(document_, primitive, uv_set);
            part.mesh = meshes_[key];
            primitives.morph_targets = std::max(primitives.morph_targets, primitive["targets"].size());
            if (part.mesh) primitives.parts.push_back(std::move(part));
        }
        return primitives;
    }

    int skin_of(const JsonField& field) {
        const auto [entry, fresh] = skins_.try_emplace(field.path(), static_cast<int>(model_.skins.size()));
        if (!fresh) return entry->second;
        Model::Skin skin;
        for (const JsonField& joint : field["joints"].items()) {
            const std::size_t index = joint.below(placed_.size());
            place_tree(index); // A skeleton may lie outside the scene.
            skin.joints.push_back(static_cast<std::uint32_t>(placed_[index]));
        }
        skin.joint_from_mesh.assign(skin.joints.size(), mat4(1));
        if (const JsonField matrices = field["inverseBindMatrices"]) {
            const Numbers& numbers = document_.numbers(matrices, 16, 16);
            if (numbers.count() < skin.joints.size()) matrices.refuse("has fewer matrices than the skin has joints");
            const float* next = numbers.values.data();
            for (mat4& joint_from_mesh : skin.joint_from_mesh)
                for (int i = 0; i < 16; ++i) joint_from_mesh[i / 4][i % 4] = *next++;
        }
        model_.skins.push_back(std::move(skin));
        return entry->second;
    }

    void add_parts(const JsonField& field, const Primitives& primitives, std::uint32_t node) {
        const std::size_t added = primitives.parts.size() + primitives.wires.size();
        if (model_.nodes.size() + model_.parts.size() + model_.wires.size() + added > max_nodes_and_parts)
            field.refuse(fmt::format("takes the model over {} nodes and parts", max_nodes_and_parts));
        for (const Model::PlacedWires& placed : primitives.wires) {
            document_.spend(placed.wires->positions.size(), field);
            model_.wires.push_back({node, placed.wires, placed.material});
        }
        for (Model::Part part : primitives.parts) {
            part.node = node;
            constexpr std::size_t numbers_a_variant = 16;
            document_.spend(part.variant_materials.size() * numbers_a_variant, field);
            if (field["skin"] && !part.mesh->influences.empty()) part.skin = skin_of(document_["skins"][field["skin"]]);
            if (deforms(part)) document_.spend(part.mesh->vertices.size(), field);
            if (part.skin >= 0) {
                const std::size_t joints = model_.skins[static_cast<std::size_t>(part.skin)].joints.size();
                for (const Influence& influence : part.mesh->influences)
                    if (*std::max_element(influence.joints.begin(), influence.joints.end()) >= joints)
                        field["skin"].refuse(fmt::format("has {} joints, and the node's mesh uses more", joints));
            }
            model_.parts.push_back(std::move(part));
        }
    }

    /// Each instance becomes a child node.
    void add_instances(const JsonField& field, const JsonField& attributes, const Primitives& primitives,
                       std::uint32_t node) {
        const Numbers none;
        const auto column = [&](const char* name, std::size_t width) -> const Numbers& {
            return attributes[name] ? document_.numbers(attributes[name], width, width) : none;
        };
        const std::array columns{&column("TRANSLATION", 3), &column("ROTATION", 4), &column("SCALE", 3)};
        const std::size_t count = std::max({columns[0]->count(), columns[1]->count(), columns[2]->count()});
        for (const Numbers* numbers : columns)
            if (numbers != &none && numbers->count() != count) attributes.refuse("differ in length");
        document_.spend(count * (sizeof(Model::Node) / sizeof(float) + primitives.morph_targets), attributes);
        for (std::size_t index = 0; index < count; ++index) {
            const auto get = [&](std::size_t which, auto otherwise) {
                return columns[which] == &none ? otherwise : columns[which]->get(index, otherwise);
            };
            const Transform transform{get(0, dvec3(0)), to_rotation(get(1, dvec4(0, 0, 0, 1))), get(2, dvec3(1))};
            const Model::Node instance{
                .parent = static_cast<int>(node), .transform = transform, .weights = model_.nodes[node].weights};
            add_parts(field, primitives, add_node(instance, to_matrix(transform), attributes));
        }
    }

    void add_mesh(const JsonField& field, std::uint32_t node) {
        const JsonField mesh = document_["meshes"][field["mesh"]];
        const Primitives& primitives = primitives_of(mesh);
        const JsonField weights = field["weights"] ? field["weights"] : mesh["weights"];
        document_.spend(primitives.morph_targets, field);
        for (std::size_t i = 0; i < primitives.morph_targets; ++i)
            model_.nodes[node].weights.push_back(static_cast<float>(weights.at(i).number(0)));
        if (const JsonField instances = field["extensions"]["EXT_mesh_gpu_instancing"]["attributes"])
            add_instances(field, instances, primitives, node);
        else
            add_parts(field, primitives, node);
    }

    void add_camera(const JsonField& camera, std::uint32_t node) {
        const JsonField parallel = camera["orthographic"];
        const JsonField lens = parallel ? parallel : camera["perspective"];
        Camera made{.near = std::max(lens["znear"].number(0.05), 1e-6)};
        if (parallel)
            made.orthographic_height = std::clamp(2 * std::abs(lens["ymag"].number()), 1e-6, 1e12);
        else
            made.fov_degrees = std::clamp(glm::degrees(lens["yfov"].number()), 0.01, 179.0);
        model_.cameras.push_back({node, made});
    }

    void add_content(const JsonField& field, std::uint32_t node) {
        model_.nodes[node].extras = field["extras"].dump();
        if (field["camera"]) add_camera(document_["cameras"][field["camera"]], node);
        if (!model_.nodes[node].visible) return;
        if (field["mesh"]) add_mesh(field, node);
        if (const JsonField light = field["extensions"]["KHR_lights_punctual"]["light"])
            model_.lights.push_back(
                {node, read_light(document_["extensions"]["KHR_lights_punctual"]["lights"][light])});
    }

    Document& document_;
    MaterialReader materials_;
    JsonField nodes_;
    std::vector<int> parents_;       ///< Of each of the file's nodes.
    std::vector<int> placed_;        ///< Each of the file's nodes' index in the model, or -1.
    std::vector<std::size_t> order_; ///< The file's nodes as they were placed.
    std::map<std::string, std::shared_ptr<const Mesh>> meshes_;
    std::map<std::string, Primitives> primitives_;
    std::map<std::string, int> skins_;
    Model model_;
};

} // namespace
} // namespace gltf

Result<Model> import_gltf(std::string bytes, const std::filesystem::path& path, AssetLibrary& library) {
    try {
        gltf::Document document(std::move(bytes), path.parent_path());
        Model model = gltf::Importer(document, library).run();
        model.files.assign(document.files.begin(), document.files.end());
        model.warnings.assign(document.warnings.begin(), document.warnings.end());
        return model;
    } catch (const Failure& failure) {
        const Error error = failure.error();
        return fail(error.code, fmt::format("{} cannot be loaded: {}{}", path.string(), error.message,
                                            error.code == gltf::bad_model ? ". Export it again as glTF 2.0." : ""));
    }
}

Result<Model> read_gltf(const std::filesystem::path& path, AssetLibrary& library) {
    const ProfileSpan span("read a model");
    return read_file(path, gltf::max_file_bytes).and_then([&](std::string bytes) {
        return import_gltf(std::move(bytes), path, library);
    });
}

} // namespace fold
