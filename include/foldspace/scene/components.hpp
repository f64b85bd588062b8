#pragma once

#include <foldspace/assets/model.hpp>
#include <foldspace/scene/environment.hpp>
#include <foldspace/topology/topology.hpp>

/// The built-in components. `Light`, `Camera` and `Space` are components too. A `path` is kept as the level wrote it;
/// what it names is loaded into the field beside it.
namespace fold {

/// A primitive centred on the object.
struct Primitive {
    Shape shape = Shape::box;
    dvec3 size{1};        ///< Full extent.
    std::string material; ///< One of the scene's. Empty or unknown gives the default material.

    bool operator==(const Primitive&) const = default;
};

/// A glTF file, with its node tree, lights and cameras.
struct ModelInstance {
    std::string path;
    std::shared_ptr<const Model> model; ///< Null shows nothing.
    std::string animation;              ///< Played by the scene's time. Empty is the rest pose.
    double speed = 1;
    bool loop = true;
    std::string variant; ///< One of the model's sets of materials. Empty or unknown gives its usual ones.

    bool operator==(const ModelInstance&) const = default;
};

/// An opening, centred on the object in its XY plane and facing +Z, once exactly two share a link.
struct Portal {
    std::string link;
    double width = 1;
    double height = 2;
    OpeningShape shape = OpeningShape::rectangle;
    bool enabled = true;
    bool passes_light = true;
    bool passes_bodies = true;
    bool enterable = true;
    bool resize = false;
    bool mirror = false;

    bool operator==(const Portal&) const = default;
};

/// The subtree moves as one matrix.
struct RigidFrame {
    bool operator==(const RigidFrame&) const = default;
};

/// Another level's objects appear under this one.
struct LevelInstance {
    std::string path;
    bool enabled = true;
    std::map<std::string, std::string> links; ///< Inner link names, and the outer ones that they become.
    int stream_within = 0; ///< Above 0, a running world loads it only within this many openings of the camera.

    bool operator==(const LevelInstance&) const = default;
};

/// Steady motion in the parent's axes, by the scene's time.
struct Motion {
    dvec3 velocity{0};
    dvec3 spin_degrees{0}; ///< An axis whose length is degrees a second.

    bool operator==(const Motion&) const = default;
};

/// Captures its surroundings, and replaces the sky for the surfaces inside its box.
struct Probe {
    dvec3 size{10, 4, 10}; ///< Full extent, centred on the object.
    double blend = 0.25;   ///< Metres outside the box over which it fades.
    double intensity = 1;

    bool operator==(const Probe&) const = default;
};

/// Projects a material along −Z onto the surfaces of its own space that lie inside its box.
struct Decal {
    dvec3 size{1, 1, 0.2};
    std::string material;

    bool operator==(const Decal&) const = default;
};

/// The game's own data.
struct UserData {
    std::string json;

    bool operator==(const UserData&) const = default;
};

} // namespace fold
