#pragma once

#include <foldspace/assets/texture.hpp>

#include <array>
#include <map>

namespace fold {

/// With `add`, a surface adds its light, times its alpha, to what lies behind it, and hides none of that.
enum class AlphaMode { opaque, mask, blend, add };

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

namespace detail {
/// What a level calls each slot.
inline constexpr std::array<const char*, texture_slot_count> texture_keys{
    "base_color_texture",       "metallic_roughness_texture", "normal_texture",
    "occlusion_texture",        "emissive_texture",           "specular_texture",
    "specular_color_texture",   "clearcoat_texture",          "clearcoat_roughness_texture",
    "clearcoat_normal_texture", "sheen_color_texture",        "sheen_roughness_texture",
    "anisotropy_texture",       "transmission_texture"};
} // namespace detail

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

    static void declare(auto& it) {
        it.field("base_color", it->base_color, "Linear red, green, blue and alpha.").share();
        it.field("metallic", it->metallic, "0 for a dielectric and 1 for a metal.").share();
        it.field("roughness", it->roughness, "0 is polished and 1 is matt.").share();
        it.field("specular", it->specular, "The strength of a dielectric's reflection.").share().rare();
        it.field("specular_color", it->specular_color, "The tint of a dielectric's reflection.").rare();
        it.field("ior", it->ior, "The index of refraction.").range(1, 100).rare();
        it.field("emissive", it->emissive, "The radiance that it gives off.");
        it.field("normal_scale", it->normal_scale, "The strength of the normal map.").rare();
        it.field("occlusion_strength", it->occlusion_strength, "The strength of the occlusion map.").share().rare();
        it.field("clearcoat", it->clearcoat, "The strength of a layer of varnish.").share().rare();
        it.field("clearcoat_roughness", it->clearcoat_roughness, "The roughness of that layer.")
            .share()
            .unless("clearcoat", {"0"});
        it.field("clearcoat_normal_scale", it->clearcoat_normal_scale, "The strength of that layer's normal map.")
            .unless("clearcoat", {"0"});
        it.field("sheen_color", it->sheen_color, "The gleam of cloth at grazing angles.").share().rare();
        it.field("sheen_roughness", it->sheen_roughness, "The roughness of that gleam.").share().rare();
        it.field("anisotropy", it->anisotropy, "How far highlights are stretched.").share().rare();
        it.field("anisotropy_rotation", it->anisotropy_rotation, "Their direction, in radians from the tangent.")
            .unless("anisotropy", {"0"});
        it.field("transmission", it->transmission, "The share of light that passes through, as in glass.")
            .share()
            .rare();
        it.field("subsurface_color", it->subsurface_color, "The share of light that wraps round and shines through.")
            .share()
            .rare();
        it.field("alpha_mode", it->alpha_mode,
                 "Whether alpha is ignored, cuts holes, blends, or scales light that is added.")
            .one_of({"opaque", "mask", "blend", "add"});
        it.field("alpha_cutoff", it->alpha_cutoff, "The alpha below which a mask cuts a hole.")
            .range(0)
            .when("alpha_mode", {"mask"});
        it.field("unlit", it->unlit, "Show the base colour, whatever the light.").rare();
        it.field("double_sided", it->double_sided, "Draw back faces too.");
        for (std::size_t slot = 0; slot < texture_slot_count; ++slot) {
            const auto rules = it.field(detail::texture_keys[slot], it->textures[slot],
                                        "An image, with the channels that glTF gives it.");
            if (slot > static_cast<std::size_t>(TextureSlot::normal)) rules.rare();
        }
        it.graph("graph", "A material graph, or the path of one.");
        it.field("parameters", it->parameters, "Values for the graph's parameters, by name.").unless("graph", {"null"});
    }
};

} // namespace fold
