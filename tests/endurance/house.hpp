#pragma once

#include "level/helpers.hpp"

#include <fmt/core.h>

namespace fold::test {

/// Files that use a little of everything: a yard and a hall with a door between them at the origin, a level inside the
/// hall, a model, a texture, a graph, glass, a sky, a body and shadows. The door is entered toward −Z from both sides.
class House {
public:
    House() {
        rewrite(0);
        folder_.write("house.level.json", level_text(R"(
            {"id": "ground", "position": [0, -0.1, 0], "mesh": {"size": [20, 0.2, 20], "material": "painted"}},
            {"id": "sun", "rotation": [-50, 160, 0], "light": {"type": "directional"}},
            {"id": "door", "position": [0, 1, 0], "portal": {"link": "door", "width": 2}},
            {"id": "ball", "position": [0.5, 1, 2], "mesh": {"shape": "sphere", "size": [0.4, 0.4, 0.4]},
             "body": {"velocity": [0, 2, -3]}},
            {"id": "hall", "space": {"fog": {"density": 0.02}}},
            {"id": "floor", "parent": "hall", "position": [0, -0.1, 0], "mesh": {"size": [20, 0.2, 20], "material": "graph"}},
            {"id": "exit", "parent": "hall", "position": [0, 1, 0], "portal": {"link": "door", "width": 2}},
            {"id": "pane", "parent": "hall", "position": [1, 1, 1], "mesh": {"size": [1, 2, 0.02], "material": "glass"}},
            {"id": "shelf", "parent": "hall", "position": [-1, 0, 3], "level": {"path": "shelf.level.json"}},
            {"id": "props"})",
                                                     R"("environment": {"sky": {"path": "paint.tga"}}, "materials": {
            "painted": {"base_color_texture": "paint.tga"}, "graph": {"graph": "tint.graph.json"},
            "glass": {"base_color": [0.5, 0.8, 1, 0.3], "alpha_mode": "blend"}}, )"));
    }

    Level open() const { return Level::open(folder_.path() / "house.level.json").value(); }

    /// Saves every file that the level names, each with contents that depend on `version`.
    void rewrite(int version) const {
        const auto save = [&](const char* name, const std::string& text) {
            must(write_file(folder_.path() / name, text));
        };
        save("paint.tga", grey_pixel(static_cast<char>(40 + version % 80)));
        save("tint.graph.json", fmt::format(R"({{"nodes": [{{"id": "t", "type": "parameter", "value": [1, 1, {}]}}],
                                                 "outputs": {{"base_color": "t"}}}})",
                                            1.0 / (version + 1)));
        save("shelf.level.json", level_text(fmt::format(R"({{"id": "rug-{0}", "model": {{"path": "rug.gltf"}}}},
            {{"id": "lamp-{0}", "position": [0, 2, 0], "light": {{"intensity": 9}}}})",
                                                        version)));
        write_gltf(folder_, "rug.gltf", fmt::format(R"({{"mesh": 0, "translation": [0, 0.1, {}]}})", version * 1e-3));
    }

private:
    ScratchFolder folder_;
};

} // namespace fold::test
