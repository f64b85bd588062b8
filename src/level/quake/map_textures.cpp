#include "level/quake/map_textures.hpp"

#include "assets/images.hpp"
#include "assets/lower_case.hpp"
#include "assets/wad.hpp"
#include "core/files.hpp"
#include "level/format/writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

// Error "missing-texture": A map names a texture that cannot be found or read. A plain colour stands in.
// Error "missing-palette": A map uses an archive of textures whose colours are not known. They are grey.

namespace fold::quake {
namespace fs = std::filesystem;
namespace {

constexpr dvec2 stand_in_size{64};
constexpr std::uint32_t widest_blocky_texture = 256;
constexpr std::size_t most_files_listed = 200'000;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

std::string_view without_folders(std::string_view name) {
    return name.substr(name.find_last_of('/') + 1);
}

/// In order, so that the same one of two files wins on every machine.
template <class Listing>
std::vector<fs::path> files_in(const fs::path& folder) {
    std::vector<fs::path> files;
    std::error_code error;
    for (Listing each(folder, error); !error && each != Listing() && files.size() < most_files_listed;
         each.increment(error))
        files.push_back(each->path());
    std::ranges::sort(files);
    return files;
}

/// A file's name cannot have a star, so tools spell it, and the plus of an animation, in other ways.
std::vector<std::string> spellings_of(const std::string& name) {
    std::vector<std::string> spellings{name};
    if (name.starts_with('*')) spellings.insert(spellings.end(), {"#" + name.substr(1), "star_" + name.substr(1)});
    if (name.starts_with('+')) spellings.push_back("plus_" + name.substr(1));
    for (std::size_t at = 0, count = spellings.size(); at < count; ++at) spellings.push_back(spellings[at] + "_fbr");
    return spellings;
}

/// A muted colour, so that surfaces with different missing textures can be told apart.
vec4 stand_in_color(const std::string& name) {
    std::uint32_t hash = 0;
    for (const char letter : name) hash = (hash + static_cast<unsigned char>(letter)) * 2654435761U;
    const vec3 tint(hash >> 28U, hash >> 24U & 15U, hash >> 20U & 15U);
    return {(tint + 32.0F) / 128.0F, 1};
}

} // namespace

Surface surface_named(std::string_view name) {
    name = without_folders(name);
    if (name.starts_with('*') || name.starts_with('#') || name.starts_with("star_"))
        return name.ends_with("skip") ? Surface::unseen_liquid : Surface::liquid;
    if (name.starts_with('{')) return Surface::masked;
    if (name.starts_with("sky")) return Surface::sky;
    if (is_among(name, {"clip", "playerclip", "monsterclip", "skip", "nodraw", "caulk", "null"}))
        return Surface::unseen;
    if (is_among(name, {"trigger", "aaatrigger"})) return Surface::trigger;
    if (is_among(name, {"hint", "hintskip"})) return Surface::hint;
    return name == "origin" ? Surface::origin : Surface::plain;
}

bool is_drawn(Surface surface) {
    return surface == Surface::plain || surface == Surface::masked || surface == Surface::liquid;
}

MapTextures::MapTextures(Document& document, AssetLibrary& library, const MapEntity& world)
    : document_(document), library_(library), world_(world) {
    list_files();
    // A map's list of archives is often that of its author's machine, so those beside it are tried as well.
    std::istringstream listed(world.text("wad"));
    for (std::string path; std::getline(listed, path, ';');) {
        const fs::path wad = resolve_path(document.folder, path);
        list_archive(wad);
        list_archive(document.folder / wad.filename());
    }
    for (const fs::path& file : files_in<fs::directory_iterator>(document.folder)) list_archive(file);
}

void MapTextures::list_files() {
    const fs::path root = document_.folder / "textures";
    for (const fs::path& file : files_in<fs::recursive_directory_iterator>(root)) {
        if (!is_among(in_lower_case(file.extension()), {".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp"})) continue;
        files_[in_lower_case(file.lexically_relative(root).replace_extension())] = file;
        files_.try_emplace(in_lower_case(file.stem()), file);
    }
}

void MapTextures::list_archive(const fs::path& wad) {
    std::error_code absent;
    if (in_lower_case(wad.extension()) != ".wad" || !fs::is_regular_file(wad, absent)) return;
    const fs::path identity = file_identity(wad);
    if (!archives_.insert(identity).second) return;
    const Result<std::vector<std::string>> names = wad_texture_names(wad);
    if (!names) {
        Problem problem = problem_from(names.error(), document_.path);
        return warn("bad-wad", world_.line, std::move(problem.message), std::move(problem.cure));
    }
    for (const std::string& name : *names)
        if (name.find_first_of("/\\") == std::string::npos) archived_.try_emplace(name, identity / name);
}

std::optional<fs::path> MapTextures::find(const std::string& name) const {
    for (const std::string& spelling : spellings_of(name))
        if (const auto file = files_.find(spelling); file != files_.end()) return file->second;
    const auto archived = archived_.find(std::string(without_folders(name)));
    return archived != archived_.end() ? std::optional(archived->second) : std::nullopt;
}

void MapTextures::warn(const char* code, int line, std::string message, std::string cure) {
    document_.problems.add({code, Severity::warning, std::move(message), std::move(cure), document_.path, "", line});
}

Material MapTextures::material_for(const std::string& name, const Texture& texture) const {
    Material material{
        .base_color = texture.image ? vec4(1) : stand_in_color(name), .roughness = 0.9F, .specular = 0.25F};
    material.texture(TextureSlot::base_color) = texture;
    const Surface surface = surface_named(name);
    if (surface == Surface::masked) material.alpha_mode = AlphaMode::mask;
    if (surface != Surface::liquid) return material;

    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    const std::string kind = has("lava") ? "lava" : (has("tele") ? "tele" : (has("slime") ? "slime" : "water"));
    material.double_sided = true;
    material.unlit = kind == "lava" || kind == "tele";
    material.roughness = 0.2F;
    material.specular = 1;
    constexpr double usual_alpha = 0.7;
    const double alpha =
        world_.number("_" + kind + "alpha", world_.number(kind + "alpha", material.unlit ? 1 : usual_alpha));
    material.base_color.a = static_cast<float>(std::clamp(alpha, 0.0, 1.0));
    if (material.base_color.a < 1) material.alpha_mode = AlphaMode::blend;
    return material;
}

dvec2 MapTextures::use(const std::string& name, int line) {
    const auto [size, is_new] = sizes_.try_emplace(name, stand_in_size);
    if (!is_new) return size->second;
    Texture texture;
    if (const std::optional<fs::path> file = find(name); !file) {
        warn("missing-texture", line,
             fmt::format("The texture {} was not found, so a plain colour stands in.", in_quotes(name)),
             "Put it in textures/ beside the map, or in one of its WADs.");
    } else if (const auto image = library_.image(*file); !image) {
        Problem problem = problem_from(image.error(), document_.path);
        warn("missing-texture", line, std::move(problem.message), std::move(problem.cure));
    } else {
        size->second = {(*image)->width, (*image)->height};
        texture = {
            *image, relative_path(*file, document_.folder), {.nearest = (*image)->width <= widest_blocky_texture}};
        const fs::path folder = file->parent_path();
        if (is_in_wad(*file) && archives_used_.insert(folder).second && !has_palette(folder))
            warn("missing-palette", line, fmt::format("{} has no palette, so its textures are grey.", folder.string()),
                 "Put the game's palette.lmp beside it.");
    }
    (void)document_.scene.set_material(name, material_for(name, texture));
    return size->second;
}

std::optional<vec3> MapTextures::sky_color(const std::string& name) {
    const std::optional<fs::path> file = find(name);
    if (!file) return std::nullopt;
    // No material names this image, and yet the level is made of it.
    for (const fs::path& part : is_in_wad(*file) ? files_behind_wad_texture(*file) : std::vector{*file})
        document_.stamps.push_back(FileStamp::of(part));
    const Result<Image> image = library_.image(*file).and_then([](const auto& held) { return with_pixels(*held); });
    if (!image) return std::nullopt;
    // The right half is the sky itself. The left is clouds, on black where they are clear.
    dvec3 sum{0};
    double count = 0;
    for (std::size_t texel = 0; texel < image->rgba.size() / 4; ++texel) {
        if (texel % image->width < image->width / 2) continue;
        const std::uint8_t* rgba = &image->rgba[texel * 4];
        sum += glm::pow(dvec3(rgba[0], rgba[1], rgba[2]) / 255.0, dvec3(2.2));
        ++count;
    }
    return vec3(sum / count);
}

} // namespace fold::quake
