#include "assets/gltf/parts.hpp"
#include "assets/images.hpp"

#include <fmt/core.h>

#include <cmath>

namespace fold::gltf {
namespace {

constexpr std::size_t max_pixels = std::size_t{1} << 30;
constexpr float unbounded = 1e9F;
constexpr float infinite_ior = 1000;

Wrap read_wrap(const JsonField& field) {
    constexpr double clamp_to_edge = 33071;
    constexpr double mirrored_repeat = 33648;
    const double mode = field.number(0);
    return mode == clamp_to_edge ? Wrap::clamp : mode == mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

Sampler read_sampler(const JsonField& field) {
    constexpr double nearest = 9728;
    constexpr double linear = 9729;
    const double shrinking = field["minFilter"].number(0);
    return {.wrap_u = read_wrap(field["wrapS"]),
            .wrap_v = read_wrap(field["wrapT"]),
            .nearest = field["magFilter"].number(linear) == nearest,
            .mipmaps = shrinking != nearest && shrinking != linear};
}

template <class Vector>
Vector read_color(const JsonField& field, Vector otherwise) {
    return glm::clamp(field.vector(otherwise), 0.0F, unbounded);
}

/// Glossiness is in alpha, and roughness goes in green.
Image roughness_from_glossiness(const Image& source, float factor) {
    Image image = value_or_throw(with_pixels(source));
    for (std::size_t texel = 0; texel < image.rgba.size(); texel += 4) {
        const float glossiness = factor * static_cast<float>(image.rgba[texel + 3]);
        image.rgba[texel + 1] = static_cast<std::uint8_t>(255 - std::lround(glossiness));
    }
    return image;
}

} // namespace

void MaterialReader::count_pixels(const Image& image, const JsonField& cause) {
    pixels_ += std::size_t{image.width} * image.height;
    if (pixels_ > max_pixels) cause.refuse(fmt::format("takes the model's images over {} pixels", max_pixels));
}

std::shared_ptr<const Image> MaterialReader::image(const JsonField& field) {
    if (const auto known = images_.find(field.path()); known != images_.end()) return known->second;
    const auto load = [&]() -> Result<std::shared_ptr<const Image>> {
        const JsonField uri = field["uri"];
        if (const auto file = uri ? document_.file_of(uri) : std::nullopt) return library_.image(*file);
        return load_image(uri ? decode_data_uri(uri) : document_.view(field["bufferView"]), field.path(),
                          library_.keeps_pixels())
            .map([](Image image) { return std::make_shared<const Image>(std::move(image)); });
    };
    const Result<std::shared_ptr<const Image>> loaded = load();
    if (loaded) {
        count_pixels(**loaded, field);
    } else if (loaded.error().code.ends_with("too-large")) {
        throw Failure(loaded.error());
    } else {
        document_.warnings.insert("A texture is left out: " + loaded.error().message);
    }
    return images_[field.path()] = loaded.value_or(nullptr);
}

std::shared_ptr<const Image> MaterialReader::source_of(const JsonField& texture) {
    const JsonField webp = texture["extensions"]["EXT_texture_webp"]["source"];
    for (const JsonField& source : {webp, texture["source"]})
        if (auto loaded = source ? image(document_["images"][source]) : nullptr) return loaded;
    if (webp || texture["source"]) return nullptr;
    document_.warnings.insert(
        texture["extensions"]["KHR_texture_basisu"]
            ? fmt::format(
                  "{} is only in KTX2, which is not supported, and is left out. Export it as PNG, JPEG or WebP: "
                  "with gltfpack, leave out -tc and -tu.",
                  texture.path())
            : fmt::format("{} has no image that is supported, and is left out. Export it as PNG, JPEG or WebP.",
                          texture.path()));
    return nullptr;
}

Texture MaterialReader::texture(const JsonField& use) {
    if (!use) return {};
    const JsonField field = document_["textures"][use["index"]];
    const JsonField transform = use["extensions"]["KHR_texture_transform"];
    const std::size_t uv_set = transform["texCoord"].below(256, use["texCoord"].below(256, 0));
    if (uv_set > 1) {
        document_.warnings.insert(fmt::format(
            "{} uses TEXCOORD_{}, and is left out. Move it to one of the first two UV sets.", use.path(), uv_set));
        return {};
    }
    return {.image = source_of(field),
            .sampler = field["sampler"] ? read_sampler(document_["samplers"][field["sampler"]]) : Sampler{},
            .uv_set = static_cast<int>(uv_set),
            .offset = transform["offset"].vector(vec2(0)),
            .scale = transform["scale"].vector(vec2(1)),
            .rotation = static_cast<float>(transform["rotation"].number(0))};
}

/// With an infinite index of refraction a dielectric reflects exactly its specular colour head on, and dims its diffuse
/// colour by that, as this workflow does. So metals and blends of metals need no guessing.
void MaterialReader::read_specular_glossiness(const JsonField& field, Material& material) {
    const float glossiness = field["glossinessFactor"].clamped(1, 0, 1);
    const Texture combined = texture(field["specularGlossinessTexture"]);
    material.base_color = read_color(field["diffuseFactor"], vec4(1));
    material.metallic = 0;
    material.roughness = combined.image ? 1 : 1 - glossiness;
    material.specular = 1;
    material.specular_color = read_color(field["specularFactor"], vec3(1));
    material.ior = infinite_ior;
    material.texture(TextureSlot::base_color) = texture(field["diffuseTexture"]);
    material.texture(TextureSlot::specular_color) = combined;
    if (!combined.image) return;

    std::shared_ptr<const Image>& roughness = roughness_images_[{combined.image.get(), glossiness}];
    if (!roughness) {
        count_pixels(*combined.image, field);
        roughness = std::make_shared<const Image>(roughness_from_glossiness(*combined.image, glossiness));
    }
    material.texture(TextureSlot::metallic_roughness) = combined;
    material.texture(TextureSlot::metallic_roughness).image = roughness;
}

Material MaterialReader::read(const JsonField& field) {
    const auto extension = [&](const char* name) { return field["extensions"][fmt::format("KHR_materials_{}", name)]; };
    const JsonField glossy = extension("pbrSpecularGlossiness");
    const JsonField pbr = glossy ? JsonField() : field["pbrMetallicRoughness"];
    const JsonField specular = extension("specular");
    const JsonField clearcoat = extension("clearcoat");
    const JsonField sheen = extension("sheen");
    const JsonField anisotropy = extension("anisotropy");
    const JsonField transmission = extension("transmission");
    const float ior = extension("ior")["ior"].clamped(1.5F, 0, unbounded);

    Material material{
        .base_color = read_color(pbr["baseColorFactor"], vec4(1)),
        .metallic = pbr["metallicFactor"].clamped(1, 0, 1),
        .roughness = pbr["roughnessFactor"].clamped(1, 0, 1),
        .specular = specular["specularFactor"].clamped(1, 0, 1),
        .specular_color = read_color(specular["specularColorFactor"], vec3(1)),
        .ior = ior == 0 ? infinite_ior : std::max(ior, 1.0F), // Zero stands for infinity.
        .emissive = read_color(field["emissiveFactor"], vec3(0)) *
                    extension("emissive_strength")["emissiveStrength"].clamped(1, 0, unbounded),
        .normal_scale = field["normalTexture"]["scale"].clamped(1, -unbounded, unbounded),
        .occlusion_strength = field["occlusionTexture"]["strength"].clamped(1, 0, 1),
        .clearcoat = clearcoat["clearcoatFactor"].clamped(0, 0, 1),
        .clearcoat_roughness = clearcoat["clearcoatRoughnessFactor"].clamped(0, 0, 1),
        .sheen_color = read_color(sheen["sheenColorFactor"], vec3(0)),
        .sheen_roughness = sheen["sheenRoughnessFactor"].clamped(0, 0, 1),
        .anisotropy = anisotropy["anisotropyStrength"].clamped(0, 0, 1),
        .anisotropy_rotation = static_cast<float>(anisotropy["anisotropyRotation"].number(0)),
        .transmission = transmission["transmissionFactor"].clamped(0, 0, 1),
        .alpha_mode = static_cast<AlphaMode>(field["alphaMode"].choice({"OPAQUE", "MASK", "BLEND"}, 0)),
        .alpha_cutoff = field["alphaCutoff"].clamped(0.5F, 0, unbounded),
        .unlit = static_cast<bool>(extension("unlit")),
        .double_sided = field["doubleSided"].flag(false),
        .clearcoat_normal_scale = clearcoat["clearcoatNormalTexture"]["scale"].clamped(1, -unbounded, unbounded),
    };
    material.texture(TextureSlot::base_color) = texture(pbr["baseColorTexture"]);
    material.texture(TextureSlot::metallic_roughness) = texture(pbr["metallicRoughnessTexture"]);
    material.texture(TextureSlot::normal) = texture(field["normalTexture"]);
    material.texture(TextureSlot::occlusion) = texture(field["occlusionTexture"]);
    material.texture(TextureSlot::emissive) = texture(field["emissiveTexture"]);
    material.texture(TextureSlot::specular) = texture(specular["specularTexture"]);
    material.texture(TextureSlot::specular_color) = texture(specular["specularColorTexture"]);
    material.texture(TextureSlot::clearcoat) = texture(clearcoat["clearcoatTexture"]);
    material.texture(TextureSlot::clearcoat_roughness) = texture(clearcoat["clearcoatRoughnessTexture"]);
    material.texture(TextureSlot::clearcoat_normal) = texture(clearcoat["clearcoatNormalTexture"]);
    material.texture(TextureSlot::sheen_color) = texture(sheen["sheenColorTexture"]);
    material.texture(TextureSlot::sheen_roughness) = texture(sheen["sheenRoughnessTexture"]);
    material.texture(TextureSlot::anisotropy) = texture(anisotropy["anisotropyTexture"]);
    material.texture(TextureSlot::transmission) = texture(transmission["transmissionTexture"]);

    if (glossy) read_specular_glossiness(glossy, material);
    return material;
}

std::shared_ptr<const Material> MaterialReader::material(const JsonField& index) {
    const JsonField field = index ? document_["materials"][index] : JsonField();
    std::shared_ptr<const Material>& known = materials_[field.path()];
    if (!known) known = std::make_shared<const Material>(read(field));
    return known;
}

} // namespace fold::gltf
