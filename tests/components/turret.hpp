#pragma once

#include <foldspace/scene/declaration.hpp>

/// A game's own component. This file is all that it takes: nothing else names it but the tests that use it.
namespace game {

struct Ammunition {
    int rounds = 12;
    std::string casing;

    static void declare(auto& it) {
        it.field("rounds", it->rounds, "In one magazine.").range(0, 500);
        it.field("casing", it->casing, "What spent rounds look like.").names_material();
    }
};

struct Turret {
    enum class Temper : std::uint8_t { calm, jumpy };

    std::string target;
    std::string paint;
    std::string barrel_path;
    std::shared_ptr<const fold::Model> barrel;
    std::string orders;
    Temper temper = Temper::calm;
    fold::dvec3 reach{4, 2, 4};
    std::optional<Ammunition> ammunition;
    double heat = 0; ///< Not declared, so not saved.

    static void declare(auto& it) {
        it.component("Turret", "Shoots at an object.");
        it.field("target", it->target, "What it aims at.").names_object();
        it.field("paint", it->paint, "What it looks like.").names_material();
        it.field("barrel", it->barrel_path, "A model.").names_file({".gltf", ".glb"}).loaded_into(it->barrel);
        it.field("orders", it->orders, "A text that the game reads.").names_file({".txt"});
        it.field("temper", it->temper, "How soon it shoots.").one_of({"calm", "jumpy"});
        it.field("reach", it->reach, "The box that it guards.").positive().extent();
        it.field("ammunition", it->ammunition, "Unset never runs out.");
    }
};

inline const fold::Result<> turret_registered = fold::register_component<Turret>();

} // namespace game
