#pragma once

#include <foldspace/assets/texture.hpp>

#include <array>
#include <map>

namespace fold {

enum class AlphaMode { opaque, mask, blend };

/// A material's textures. Channels and colour spaces are glTF's.
enum class TextureSlot {
    base_color,
    metallic_roughness,
    normal,
    occlusion,
    emissive,
    specular,
    specular_color,
    clearcoat,
    clearcoat_roughness,
    clearcoat_normal,
    sheen_color,
    sheen_roughness,
    anisotropy,
    transmission,
};
inline constexpr std::size_t texture_slot_count = static_cast<std::size_t>(TextureSlot::transmission) + 1;

/// A material graph, checked and ready for the renderer.
struct MaterialGraph {
    struct Parameter {
        std::string name;
        vec4 value{0};
    };
    struct Sampled {
        Texture texture;
        bool srgb = true;
    };

    std::string source; ///< The graph's JSON.
    std::string code;   ///< GLSL. It holds no parameter's value and none of the user's text.
    std::vector<Parameter> parameters;
    std::vector<Sampled> textures;
};

/// glTF's metallic-roughness model with its common extensions.
struct Material {
    vec4 base_color{0.8F, 0.8F, 0.8F, 1};
    float metallic = 0;
    float roughness = 0.7F;
    float specular = 1;
    vec3 specular_color{1};
    float ior = 1.5F;
    vec3 emissive{0}; ///< Radiance, strength included.
    float normal_scale = 1;
    float occlusion_strength = 1;
    float clearcoat = 0;
    float clearcoat_roughness = 0;
    vec3 sheen_color{0};
    float sheen_roughness = 0;
    float anisotropy = 0;
    float anisotropy_rotation = 0; ///< Radians from the tangent.
    float transmission = 0;        ///< Above 0 the surface is blended, though a mask still cuts it.
    vec3 subsurface_color{0};      ///< The share of light that wraps round and shines through.
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool unlit = false;
    bool double_sided = false;
    std::array<Texture, texture_slot_count> textures;

    /// Replaces the inputs that it has outputs for.
    std::shared_ptr<const MaterialGraph> graph;
    std::string graph_path;                 ///< As a level names it. Empty for a graph written in place.
    std::string graph_source;               ///< The JSON of a graph written in place, kept even if it has errors.
    std::map<std::string, vec4> parameters; ///< Overrides the graph's own values, by name.

    float clearcoat_normal_scale = 1;

    Texture& texture(TextureSlot slot) { return textures[static_cast<std::size_t>(slot)]; }
    const Texture& texture(TextureSlot slot) const { return textures[static_cast<std::size_t>(slot)]; }
    bool operator==(const Material&) const = default;
};

} // namespace fold
