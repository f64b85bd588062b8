#pragma once

#include <foldspace/assets/brush.hpp>
#include <foldspace/assets/model.hpp>
#include <foldspace/scene/column.hpp>
#include <foldspace/scene/environment.hpp>
#include <foldspace/topology/topology.hpp>

/// The built-in components, each with its declaration, as `declaration.hpp` describes. `Light`, `Camera` and `Space`
/// are components too. A `path` is kept as the level wrote it; what it names is loaded into the field beside it.
namespace fold {

/// A primitive centred on the object.
struct Primitive {
    Shape shape = Shape::box;
    dvec3 size{1};        ///< Full extent.
    std::string material; ///< One of the scene's. Empty or unknown gives the default material.
    double texture_size = 0;

    bool operator==(const Primitive&) const = default;
    /// Whether a level draws it by a derived model, whose textures keep their scale.
    bool is_tiled() const { return shape == Shape::box && texture_size > 0; }

    static void declare(auto& it) {
        it.component("mesh", "A primitive centred on the object.");
        it.shorthand();
        it.field("shape", it->shape, "A plane faces +Y, and a cylinder stands along Y.")
            .one_of({"box", "sphere", "cylinder", "plane"})
            .always_written();
        it.field("size", it->size, "Its full extent.").never_zero();
        it.field("material", it->material, "One of the level's materials.").names_material();
        it.field("texture_size", it->texture_size, "The metres that one repeat covers. 0 stretches one over each face.")
            .range(0)
            .when("shape", {"box"});
    }
};

/// A glTF file, with its node tree, lights and cameras.
struct ModelInstance {
    std::string path;
    std::shared_ptr<const Model> model; ///< Null shows nothing.
    std::string animation;              ///< Played by the scene's time. Empty is the rest pose.
    double speed = 1;
    bool loop = true;
    std::string variant;             ///< One of the model's sets of materials. Empty or unknown gives its usual ones.
    std::vector<std::string> hidden; ///< A level leaves these nodes out of the model that it loads.

    bool operator==(const ModelInstance&) const = default;

    static void declare(auto& it) {
        it.component("model", "A glTF file.");
        it.shorthand();
        it.field("path", it->path, "The file.").names_file({".gltf", ".glb"}).needed().loaded_into(it->model);
        it.field("animation", it->animation, "The name of the animation to play.");
        it.field("speed", it->speed, "How fast it plays.").unless("animation", {""});
        it.field("loop", it->loop, "Whether it starts again at its end.").unless("animation", {""});
        it.field("variant", it->variant, "The name of one of the file's material variants.").rare();
        it.field("hidden", it->hidden, "The names of nodes that are left out, with their descendants.");
    }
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

    static void declare(auto& it) {
        it.component("portal", "An opening in the XY plane, facing +Z.");
        it.shorthand();
        it.field("link", it->link, "Exactly two portals with one link are partners.")
            .names_link()
            .unless("mirror", {"true"});
        it.field("width", it->width, "Metres, before the object's scale.").length();
        it.field("height", it->height, "Metres, before the object's scale.").length();
        it.field("shape", it->shape, "Its outline.").one_of({"rectangle", "ellipse"});
        it.field("enabled", it->enabled, "A disabled portal is not there.");
        it.field("passes_light", it->passes_light, "False at either end makes light ignore both.").rare();
        it.field("passes_bodies", it->passes_bodies, "False at either end makes both solid windows.").rare();
        it.field("enterable", it->enterable, "False makes it only an exit.").rare();
        it.field("resize", it->resize, "Scale what crosses by the exit's height over the entry's.")
            .unless("mirror", {"true"});
        it.field("mirror", it->mirror, "It is its own partner, and reflects.");
    }
};

/// The subtree moves as one matrix.
struct RigidFrame {
    bool operator==(const RigidFrame&) const = default;

    static void declare(auto& it) { it.component("rigid_frame", "The subtree moves as one matrix."); }
};

/// Another level's objects appear under this one.
struct LevelInstance {
    std::string path;
    bool enabled = true;
    std::map<std::string, std::string> links;
    int stream_within = 0;

    bool operator==(const LevelInstance&) const = default;

    static void declare(auto& it) {
        it.component("level", "Another level's objects appear here.");
        it.shorthand();
        it.field("path", it->path, "A level, a Quake map, a Pulsar level or a glTF file.")
            .names_file({".level.json", ".level", ".map", ".gltf", ".glb"})
            .needed()
            .loaded_as_members();
        it.field("enabled", it->enabled, "A disabled instance has no members.");
        it.field("links", it->links, "Inner link names, and the outer ones that they become.");
        it.field("stream_within", it->stream_within,
                 "Above 0, a running world loads it only within this many openings.")
            .range(0, 1000)
            .rare();
    }
};

/// Steady motion in the parent's axes, by the scene's time.
struct Motion {
    dvec3 velocity{0};
    dvec3 spin_degrees{0};

    bool operator==(const Motion&) const = default;

    static void declare(auto& it) {
        it.component("motion", "Steady motion in the parent's axes.");
        it.field("velocity", it->velocity, "Metres a second.");
        it.field("spin_degrees", it->spin_degrees, "An axis whose length is degrees a second.");
    }
};

/// Captures its surroundings, and replaces the sky for the surfaces inside its box.
struct Probe {
    dvec3 size{10, 4, 10};
    double blend = 0.25;
    double intensity = 1;

    bool operator==(const Probe&) const = default;

    static void declare(auto& it) {
        it.component("probe", "Captures its surroundings, for reflections.");
        it.field("size", it->size, "The full extent of the box in which it replaces the sky.").positive().extent();
        it.field("blend", it->blend, "Metres outside the box over which it fades.").range(0);
        it.field("intensity", it->intensity, "Multiplies what it captured.").range(0);
    }
};

/// Projects a material along −Z onto the surfaces of its own space that lie inside its box.
struct Decal {
    dvec3 size{1, 1, 0.2};
    std::string material;

    bool operator==(const Decal&) const = default;

    static void declare(auto& it) {
        it.component("decal", "Projects a material along -Z onto surfaces.");
        it.field("size", it->size, "The full extent of the box that it reaches.").positive().extent();
        it.field("material", it->material, "One of the level's materials.").names_material();
    }
};

/// The game's own data. `data_of` and `set_data` in `level/fields.hpp` read and write it as values.
struct UserData {
    std::string json;

    bool operator==(const UserData&) const = default;
};

namespace detail {
/// The components above that a level holds, in the order in which it saves them.
using WorldComponents = TypeList<Primitive, Brush, ModelInstance, Decal, Light, Camera, Probe, Portal, Space,
                                 RigidFrame, LevelInstance, Motion>;
} // namespace detail

} // namespace fold
