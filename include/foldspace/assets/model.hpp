#pragma once

#include <foldspace/assets/material.hpp>
#include <foldspace/assets/mesh.hpp>
#include <foldspace/assets/optics.hpp>

namespace fold {

/// The content of a glTF file's scene. Every index in it is in range.
struct Model {
    struct Node {
        std::string name;
        int parent = -1; ///< Parents come before their children.
        Transform transform;
        dmat4 model_from_node{1};   ///< At rest.
        std::vector<float> weights; ///< Of its meshes' morph targets, at rest.
        std::string extras;         ///< JSON, or empty.
        bool visible = true;        ///< False if the file hides it or an ancestor. It then has no parts or lights.
    };
    /// One mesh with one material at one node.
    struct Part {
        std::uint32_t node = 0;
        std::shared_ptr<const Mesh> mesh;
        std::shared_ptr<const Material> material;
        int skin = -1;
        std::map<std::size_t, std::shared_ptr<const Material>> variant_materials; ///< By the variant's index.
        double position_step = 0; ///< What the file rounded the mesh's positions to, or 0 if they are floats.
    };
    /// Points, or lines, which have no width.
    struct Wires {
        std::vector<vec3> positions; ///< Of each point, or of both ends of each line.
        std::vector<vec4> colors;    ///< One for each position.
        bool are_points = false;
    };
    struct PlacedWires {
        std::uint32_t node = 0;
        std::shared_ptr<const Wires> wires;
        std::shared_ptr<const Material> material;
    };
    struct PlacedLight {
        std::uint32_t node = 0;
        Light light;
    };
    struct PlacedCamera {
        std::uint32_t node = 0;
        Camera camera;
    };
    struct Skin {
        std::vector<std::uint32_t> joints; ///< Nodes.
        std::vector<mat4> joint_from_mesh;
    };
    struct Channel {
        enum class Target { position, rotation, scale, weights };
        enum class Interpolation { step, linear, cubic };

        std::uint32_t node = 0;
        Target target = Target::position;
        Interpolation interpolation = Interpolation::linear;
        std::vector<float> times;
        std::vector<float> values; ///< As glTF lays them out.
    };
    struct Animation {
        std::string name; ///< Its index, where the file gives none.
        double seconds = 0;
        std::vector<Channel> channels;
    };

    std::vector<Node> nodes;
    std::vector<Part> parts;
    std::vector<PlacedLight> lights;
    std::vector<PlacedCamera> cameras;
    std::vector<Skin> skins;
    std::vector<Animation> animations;
    Bounds bounds;                  ///< At rest.
    std::vector<std::string> files; ///< The other files that it was read from.
    std::vector<std::string> warnings;
    std::vector<std::string> variants; ///< The names of its other sets of materials.
    /// What collides, if that is more than is drawn.
    std::shared_ptr<const Model> solid;
    /// A level built it for a brush or a `mesh`, and takes it away again. It is no part of what an author edits.
    bool derived = false;
    std::vector<PlacedWires> wires;
};

/// A model of one node that shows a mesh, which must not be null.
std::shared_ptr<const Model> make_model(std::shared_ptr<const Mesh> mesh, Material material = {});

} // namespace fold
