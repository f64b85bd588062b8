#include "render/world/materials.hpp"

#include "render/checks.hpp"
#include "render/common/changed.hpp"
#include "render/common/recipes.hpp"
#include "render/common/samplers.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fold::render {
namespace {

constexpr std::uint64_t lingering_updates = 1800;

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

Content content_of(TextureSlot slot) {
    if (slot == TextureSlot::normal || slot == TextureSlot::clearcoat_normal) return Content::normals;
    return holds_color(slot) ? Content::color : Content::data;
}

/// Visits the filled slots and then the graph's textures, which is their order in the shaders.
template <class Visit>
void for_each_texture(const Material& material, Visit visit) {
    for (std::size_t slot = 0; slot < texture_slot_count; ++slot)
        if (material.textures[slot].image) visit(material.textures[slot], content_of(static_cast<TextureSlot>(slot)));
    if (!material.graph) return;
    for (const auto& sampled : material.graph->textures)
        visit(sampled.texture, sampled.srgb ? std::optional(Content::color) : std::nullopt);
}

shader::TextureUse describe_use(const Texture& texture, const StoredTexture& stored) {
    const float sine = std::sin(texture.rotation);
    const float cosine = std::cos(texture.rotation);
    const bool anisotropic = texture.sampler.mipmaps && !texture.sampler.nearest;
    return {.u_from_uv = {cosine * texture.scale.x, sine * texture.scale.y, texture.offset.x},
            .image = stored.image.sampled(),
            .v_from_uv = {-sine * texture.scale.x, cosine * texture.scale.y, texture.offset.y},
            .sampler_and_flags = sampler_index(texture.sampler) |
                                 (texture.uv_set != 0 ? shader::texture_second_uvs : 0) |
                                 (anisotropic ? shader::texture_anisotropic : 0) |
                                 (stored.content == Content::normals ? shader::texture_lacks_z : 0)};
}

} // namespace

std::shared_ptr<Materials::Slot> Materials::remember(std::shared_ptr<Slot> slot) {
    slots_.resize(table_.ranges.end());
    slots_[slot->index] = slot;
    return slot;
}

std::shared_ptr<const Materials::Slot> Materials::named(const Recording& recording, const Scene& scene,
                                                        const std::string& name) {
    return remember(named_.get(
        name, [&] { return make_slot(recording, scene.material(name), table_.ranges.allocate(1)); },
        [this](const Slot& slot) { release(slot); }));
}

std::shared_ptr<const Materials::Slot> Materials::of_model(const Recording& recording,
                                                           const std::shared_ptr<const Material>& material) {
    return remember(of_models_.get(
        material.get(), [&] { return make_slot(recording, material, table_.ranges.allocate(1)); },
        [this](const Slot& slot) { release(slot); }));
}

std::optional<uint> Materials::refresh(const Recording& recording, const Scene& scene, const std::string& name) {
    const std::shared_ptr<Slot> slot = named_.find(name);
    return slot && remake(recording, *slot, scene.material(name)) ? std::optional(slot->index) : std::nullopt;
}

bool Materials::remake(const Recording& recording, Slot& slot, std::shared_ptr<const Material> source) {
    Slot fresh = make_slot(recording, std::move(source), slot.index);
    const bool casts_otherwise = fresh.record.flags != slot.record.flags || tests_fragments(fresh.record);
    release_content(slot);
    slot = std::move(fresh);
    return casts_otherwise;
}

std::set<uint> Materials::catch_up(const Recording& recording) {
    ++updates_;
    while (!lingering_.empty() && lingering_.front().since + lingering_updates < updates_) lingering_.pop_front();
    std::set<uint> recast;
    outdated_ |= changed(loaded_as_, loading_.textures);
    if (std::exchange(outdated_, false)) {
        for (const std::weak_ptr<Slot>& known : slots_) {
            const std::shared_ptr<Slot> slot = known.lock();
            const bool has_assets = slot && (!slot->textures.empty() || waiting_.contains(slot->index));
            if (has_assets && remake(recording, *slot, slot->source)) recast.insert(slot->index);
        }
    }
    for (const uint index : std::set(waiting_)) {
        Slot& slot = *slots_[index].lock();
        if (!load_assets(recording, slot, true)) continue;
        if (remake(recording, slot, slot.source)) recast.insert(index);
        if (!loading_.waits) ++late_arrivals_;
    }
    return recast;
}

void Materials::ask_for_assets(const Recording& recording, Slot& slot) {
    if (slot.source->graph) slot.program = program_for(*slot.source->graph);
    if (loading_.textures == Loading::Textures::undecided) return;
    for_each_texture(*slot.source, [&](const Texture& texture, std::optional<Content> content) {
        slot.textures.push_back(textures_.get(recording.device(), texture, content, loading_));
    });
}

bool Materials::load_assets(const Recording& recording, const Slot& slot, bool patient) {
    bool ready = true;
    if (slot.program) {
        const std::vector<Recipe> recipes = graph_recipes(
            {.samples = true, .fragment_tests = tests_fragments(slot.record), .rays = loading_.with_rays});
        ready = recording.programs.start(recipes, &slot.program->graph) == 0 || loading_.waits;
    }
    if (loading_.textures == Loading::Textures::undecided)
        for_each_texture(*slot.source, [&](auto&&...) { ready = false; });
    for (const std::shared_ptr<StoredTexture>& texture : slot.textures) {
        // Waiting is left until every new texture has been started, so that they are compressed side by side.
        const bool too_soon = !patient && texture->is_on_a_worker();
        ready &= !too_soon && texture->load(recording, loading_);
    }
    return ready;
}

void Materials::use_assets(Slot& slot) {
    const Material& material = *slot.source;
    for (std::size_t kind = 0; kind < texture_slot_count; ++kind)
        if (material.textures[kind].image) slot.record.slots |= 1U << kind;
    std::vector<shader::TextureUse> uses;
    for_each_texture(material, [&](const Texture& texture, std::optional<Content>) {
        uses.push_back(describe_use(texture, *slot.textures[uses.size()]));
    });
    std::vector<vec4> values;
    if (material.graph) {
        slot.record.program = slot.program->index;
        for (const auto& parameter : material.graph->parameters) {
            const auto set = material.parameters.find(parameter.name);
            values.push_back(set == material.parameters.end() ? parameter.value : set->second);
        }
        slot.is_animated_mask = material.graph->code.find(".time") != std::string::npos && tests_fragments(slot.record);
    }
    slot.texture_count = static_cast<uint>(uses.size());
    slot.parameter_count = static_cast<uint>(values.size());
    slot.record.first_texture = texture_uses_.add(uses);
    slot.record.first_parameter = parameters_.add(values);
}

Materials::Slot Materials::make_slot(const Recording& recording, std::shared_ptr<const Material> source, uint index) {
    Slot slot{.index = index, .source = source ? std::move(source) : std::make_shared<Material>()};
    slot.record = to_record(*slot.source);
    ask_for_assets(recording, slot);
    if (load_assets(recording, slot, false)) {
        use_assets(slot);
        waiting_.erase(index);
    } else {
        waiting_.insert(index);
    }
    table_.set(index, slot.record);
    ++version_;
    if ((slot.record.flags & shader::material_blended) != 0) ++blended_;
    ++programs_[slot.record.program]->users;
    if (tests_fragments(slot.record)) ++programs_[slot.record.program]->masked_users;
    if (slot.is_animated_mask) animated_masks_.insert(index);
    return slot;
}

void Materials::release(const Slot& slot) {
    table_.ranges.free(slot.index, 1);
    waiting_.erase(slot.index);
    release_content(slot);
    if (!loading_.waits && (slot.program || !slot.textures.empty()))
        lingering_.push_back({updates_, slot.textures, slot.program});
}

void Materials::release_content(const Slot& slot) {
    if (slot.is_animated_mask) animated_masks_.erase(animated_masks_.find(slot.index));
    texture_uses_.ranges.free(slot.record.first_texture, slot.texture_count);
    parameters_.ranges.free(slot.record.first_parameter, slot.parameter_count);
    if ((slot.record.flags & shader::material_blended) != 0) --blended_;
    --programs_[slot.record.program]->users;
    if (tests_fragments(slot.record)) --programs_[slot.record.program]->masked_users;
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

float Materials::glow_of(uint material) const {
    const std::shared_ptr<Slot> slot = slots_[material].lock();
    if (!slot || (slot->record.flags & shader::material_blended) != 0) return 0;
    const bool unlit = (slot->record.flags & shader::material_unlit) != 0;
    const vec3 glow = glm::max(unlit ? vec3(slot->record.base_color) : slot->record.emissive, 0.0F);
    return (glow.r + glow.g + glow.b) / 3;
}

void Materials::flush(const Recording& recording, shader::SceneTables& tables, std::uint64_t& sent) {
    tables.materials = table_.flush(recording, sent);
    tables.texture_uses = texture_uses_.flush(recording, sent);
    tables.parameters = parameters_.flush(recording, sent);
}

} // namespace fold::render
