#include "render/world/materials.hpp"

#include "render/checks.hpp"
#include "render/common/samplers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace fold::render {
namespace {

bool blends_by_alpha(const Material& material) {
    return material.alpha_mode == AlphaMode::blend || material.alpha_mode == AlphaMode::add;
}

/// Whether no part of it can cast a shadow, whatever its textures hold.
bool is_shadowless(const Material& material) {
    if (blends_by_alpha(material)) return true;
    const bool varies = material.graph || material.texture(TextureSlot::base_color).image ||
                        material.texture(TextureSlot::metallic_roughness).image ||
                        material.texture(TextureSlot::transmission).image;
    const float tint = std::max({material.base_color.r, material.base_color.g, material.base_color.b});
    return !varies && material.transmission * (1 - material.metallic) * tint >= shader::least_clear_share;
}

/// Whether it is drawn, for the eye or for a light, with a test of each fragment.
bool tests_fragments(const shader::Material& record) {
    return (record.flags & (shader::material_masked | shader::material_blended)) != 0 &&
           (record.flags & shader::material_shadowless) == 0;
}

uint flags_of(const Material& material) {
    const bool blended = blends_by_alpha(material) || material.transmission > 0;
    const bool layered = material.clearcoat != 0 || material.sheen_color != vec3(0) || material.anisotropy != 0 ||
                         material.subsurface_color != vec3(0) || material.graph != nullptr;
    return (material.unlit ? shader::material_unlit : 0) | (material.double_sided ? shader::material_double_sided : 0) |
           (blended ? shader::material_blended : 0) | (layered ? shader::material_layered : 0) |
           (material.alpha_mode == AlphaMode::mask ? shader::material_masked : 0) |
           (is_shadowless(material) ? shader::material_shadowless : 0) |
           (material.alpha_mode == AlphaMode::add ? shader::material_additive : 0) |
           (blends_by_alpha(material) ? 0 : shader::material_solid);
}

shader::Material to_record(const Material& material) {
    return {.base_color = material.base_color,
            .emissive = material.emissive,
            .flags = flags_of(material),
            .metallic = material.metallic,
            .roughness = material.roughness,
            .specular = material.specular,
            .ior = material.ior,
            .specular_color = material.specular_color,
            .normal_scale = material.normal_scale,
            .sheen_color = material.sheen_color,
            .sheen_roughness = material.sheen_roughness,
            .subsurface_color = material.subsurface_color,
            .transmission = material.transmission,
            .clearcoat = material.clearcoat,
            .clearcoat_roughness = material.clearcoat_roughness,
            .anisotropy = material.anisotropy,
            .anisotropy_rotation = material.anisotropy_rotation,
            .occlusion_strength = material.occlusion_strength,
            .alpha_cutoff = material.alpha_cutoff,
            .clearcoat_normal_scale = material.clearcoat_normal_scale};
}

gpu::Image upload(const Recording& recording, const Image& image, bool srgb) {
    const uint side = std::max(image.width, image.height);
    const uint limit = recording.device().properties().limits.maxImageDimension2D;
    if (image.rgba.empty() || image.rgba.size() != std::size_t{image.width} * image.height * 4 || side > limit)
        throw Failure("bad-image", fmt::format("A texture of {} by {} pixels has {} bytes. It needs four a pixel, "
                                               "and from 1 to {} pixels each way.",
                                               image.width, image.height, image.rgba.size(), limit));
    gpu::Image made =
        recording.commands.make_image({.width = image.width,
                                       .height = image.height,
                                       .format = srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                                       .use = gpu::ImageUse::texture,
                                       .levels = static_cast<uint>(std::bit_width(side))});
    recording.commands.upload(made, std::as_bytes(std::span(image.rgba)));
    return made;
}

} // namespace

std::shared_ptr<const Materials::Slot> Materials::named(const Recording& recording, const Scene& scene,
                                                        const std::string& name) {
    return named_.get(
        name, [&] { return make_slot(recording, scene.material(name), table_.ranges.allocate(1)); },
        [this](const Slot& slot) { release(slot); });
}

std::shared_ptr<const Materials::Slot> Materials::of_model(const Recording& recording,
                                                           const std::shared_ptr<const Material>& material) {
    return of_models_.get(
        material.get(), [&] { return make_slot(recording, material, table_.ranges.allocate(1)); },
        [this](const Slot& slot) { release(slot); });
}

std::optional<uint> Materials::refresh(const Recording& recording, const Scene& scene, const std::string& name) {
    const std::shared_ptr<Slot> slot = named_.find(name);
    if (!slot) return std::nullopt;
    Slot fresh = make_slot(recording, scene.material(name), slot->index);
    const bool casts_otherwise = fresh.record.flags != slot->record.flags || tests_fragments(fresh.record);
    release_content(*slot);
    *slot = std::move(fresh);
    return casts_otherwise ? std::optional(slot->index) : std::nullopt;
}

Materials::Slot Materials::make_slot(const Recording& recording, std::shared_ptr<const Material> source, uint index) {
    Slot slot{.index = index, .source = source ? std::move(source) : std::make_shared<Material>()};
    const Material& material = *slot.source;
    slot.record = to_record(material);
    std::vector<shader::TextureUse> uses;
    for (std::size_t kind = 0; kind < texture_slot_count; ++kind) {
        if (!material.textures[kind].image) continue;
        slot.record.slots |= 1U << kind;
        uses.push_back(use(recording, material.textures[kind], holds_color(static_cast<TextureSlot>(kind)), slot));
    }
    std::vector<vec4> values;
    if (material.graph) {
        slot.program = program_for(*material.graph);
        slot.record.program = slot.program->index;
        for (const auto& sampled : material.graph->textures)
            uses.push_back(use(recording, sampled.texture, sampled.srgb, slot));
        for (const auto& parameter : material.graph->parameters) {
            const auto set = material.parameters.find(parameter.name);
            values.push_back(set == material.parameters.end() ? parameter.value : set->second);
        }
    }
    slot.texture_count = static_cast<uint>(uses.size());
    slot.parameter_count = static_cast<uint>(values.size());
    slot.record.first_texture = texture_uses_.add(uses);
    slot.record.first_parameter = parameters_.add(values);
    table_.set(index, slot.record);
    if ((slot.record.flags & shader::material_blended) != 0) ++blended_;
    if ((slot.record.flags & shader::material_layered) != 0) ++layered_;
    if (tests_fragments(slot.record)) ++programs_[slot.record.program]->masked_users;
    const bool reads_time = material.graph && material.graph->code.find(".time") != std::string::npos;
    slot.is_animated_mask = reads_time && tests_fragments(slot.record);
    if (slot.is_animated_mask) animated_masks_.insert(index);
    return slot;
}

void Materials::release(const Slot& slot) {
    table_.ranges.free(slot.index, 1);
    release_content(slot);
}

void Materials::release_content(const Slot& slot) {
    if (slot.is_animated_mask) animated_masks_.erase(animated_masks_.find(slot.index));
    texture_uses_.ranges.free(slot.record.first_texture, slot.texture_count);
    parameters_.ranges.free(slot.record.first_parameter, slot.parameter_count);
    if ((slot.record.flags & shader::material_blended) != 0) --blended_;
    if ((slot.record.flags & shader::material_layered) != 0) --layered_;
    if (tests_fragments(slot.record)) --programs_[slot.record.program]->masked_users;
}

shader::TextureUse Materials::use(const Recording& recording, const fold::Texture& texture, bool srgb, Slot& slot) {
    static const auto white = std::make_shared<const Image>(Image{1, 1, {255, 255, 255, 255}});
    const std::shared_ptr<const Image>& source = texture.image ? texture.image : white;
    slot.textures.push_back(textures_.get({source.get(), srgb}, [&] {
        return Texture{source, upload(recording, *source, srgb)};
    }));
    const float sine = std::sin(texture.rotation);
    const float cosine = std::cos(texture.rotation);
    return {.u_from_uv = {cosine * texture.scale.x, sine * texture.scale.y, texture.offset.x},
            .image = slot.textures.back()->image.sampled(),
            .v_from_uv = {-sine * texture.scale.x, cosine * texture.scale.y, texture.offset.y},
            .sampler_and_flags =
                sampler_index(texture.sampler) | (texture.uv_set != 0 ? shader::texture_second_uvs : 0) |
                (texture.sampler.mipmaps && !texture.sampler.nearest ? shader::texture_anisotropic : 0)};
}

std::shared_ptr<Materials::Program> Materials::program_for(const MaterialGraph& graph) {
    std::shared_ptr<Program> program = programs_by_code_.get(
        graph.code,
        [&] {
            const auto index =
                static_cast<uint>(std::find(programs_.begin(), programs_.end(), nullptr) - programs_.begin());
            if (index > max_programs)
                throw Failure("too-many-graphs", fmt::format("The scene has more than {} distinct material graphs. "
                                                             "Share graphs, and vary their parameters.",
                                                             max_programs));
            if (index == programs_.size()) programs_.push_back(nullptr);
            return Program{.index = index, .graph = {.code = graph.code}};
        },
        [this](const Program& dropped) { programs_[dropped.index] = nullptr; });
    programs_[program->index] = program.get();
    return program;
}

void Materials::replace(const Recording& recording, const Image& image, const gpu::Image& picture) const {
    for (const bool srgb : {false, true})
        if (const std::shared_ptr<Texture> texture = textures_.find({&image, srgb}))
            recording.commands.copy(picture, texture->image);
}

void Materials::flush(const Recording& recording, shader::SceneTables& tables, std::uint64_t& sent) {
    tables.materials = table_.flush(recording, sent);
    tables.texture_uses = texture_uses_.flush(recording, sent);
    tables.parameters = parameters_.flush(recording, sent);
}

} // namespace fold::render
