#pragma once

#include "level/document.hpp"
#include "level/quake/map_text.hpp"

namespace fold::quake {

/// What a texture's name says of the faces that have it.
enum class Surface { plain, masked, liquid, unseen_liquid, sky, unseen, trigger, hint, origin };

/// `name` is in lower case, here and below.
Surface surface_named(std::string_view name);
bool is_drawn(Surface surface);

/// Finds a map's textures, and gives its document a material for each, under the texture's name.
class MapTextures {
public:
    MapTextures(Document& document, AssetLibrary& library, const MapEntity& world);

    /// The texture's size in texels. The first call for a name makes its material, or warns of the line.
    dvec2 use(const std::string& name, int line);
    /// The mean radiance of a sky's texture, if that is found.
    std::optional<vec3> sky_color(const std::string& name);

private:
    void list_files();
    void list_archive(const std::filesystem::path& wad);
    std::optional<std::filesystem::path> find(const std::string& name) const;
    Material material_for(const std::string& name, const Texture& texture) const;
    void warn(const char* code, int line, std::string message, std::string cure);

    Document& document_;
    AssetLibrary& library_;
    const MapEntity& world_;
    std::map<std::string, std::filesystem::path> files_; ///< By name, with and without folders.
    std::map<std::string, std::filesystem::path> archived_;
    std::set<std::filesystem::path> archives_;
    std::set<std::filesystem::path> archives_used_;
    std::map<std::string, dvec2> sizes_;
};

} // namespace fold::quake
