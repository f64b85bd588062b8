#pragma once

#include "core/files.hpp"
#include "scene/helpers.hpp"

#include "support/scratch_folder.hpp"
#include <foldspace/level/level.hpp>
#include <gmock/gmock.h>

namespace fold::test {

using testing::Contains, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty, testing::Not,
    testing::UnorderedElementsAre;

/// A level's text from its objects' text, and any other top-level keys, each followed by a comma.
inline std::string level_text(const std::string& objects, const std::string& keys = "") {
    return "{\"foldspace\": 1, " + keys + "\"objects\": [" + objects + "]}";
}

inline Level level_of(const std::string& objects, const std::string& keys = "") {
    return Level::from_text(level_text(objects, keys)).value();
}

inline std::vector<std::string> codes(const std::vector<Problem>& problems) {
    std::vector<std::string> found;
    found.reserve(problems.size());
    for (const Problem& problem : problems) found.push_back(problem.code);
    return found;
}

inline std::string content_of(const std::filesystem::path& file) {
    return read_file(file, 1 << 26).value();
}

inline dvec3 position_of(const Level& level, std::string_view id) {
    return level.scene().pose(level.scene().find(id)).place().position;
}

/// The id of a portal's partner, or "".
inline std::string partner_of(const Level& level, std::string_view id) {
    const auto topology = level.scene().topology();
    const OpeningIndex index = topology->find(level.scene().find(id));
    return index == no_opening ? "" : level.scene().id(topology->exit_of(index).portal);
}

template <class T>
const T& component(const Level& level, std::string_view id) {
    const T* found = level.scene().get<T>(level.scene().find(id));
    if (found == nullptr) throw std::runtime_error(std::string(id) + " lacks the component");
    return *found;
}

/// A glTF file whose nodes may use mesh 0, a square from -1 to 1 that faces +Y, as Blender exports a plane.
inline std::filesystem::path write_gltf(const ScratchFolder& folder, const std::string& name, const std::string& nodes,
                                        const std::string& roots = "0") {
    const std::array<float, 18> corners{-1, 0, 1, 1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, -1, 0, -1};
    folder.write(std::filesystem::path(name).parent_path() / "square.bin",
                 {reinterpret_cast<const char*>(corners.data()), sizeof corners});
    return folder.write(name, R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "square.bin", "byteLength": 72}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [-1, 0, -1], "max": [1, 0, 1]}],
        "scenes": [{"nodes": [)" + roots +
                                  R"(]}], "nodes": [)" + nodes + "]}");
}

/// An uncompressed TGA image of one grey pixel.
inline std::string grey_pixel(char grey) {
    return {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, grey, grey, grey};
}

} // namespace fold::test
