#pragma once

#include "render/common/shared_cache.hpp"
#include "render/common/tables.hpp"

#include <foldspace/scene/scene.hpp>

#include <set>

namespace fold::render {

/// Materials, their textures and their graphs' programs on the GPU, each kept for as long as something uses it.
class Materials {
public:
    struct Program {
        uint index = 0;
        GraphProgram graph;
        uint masked_users = 0; ///< With those whose transmission shapes their shadows.
    };
    struct Texture {
        std::shared_ptr<const Image> source;
        gpu::Image image;
    };
    struct Slot {
        uint index = 0;
        std::shared_ptr<const Material> source;
        shader::Material record{};
        uint texture_count = 0;
        uint parameter_count = 0;
        bool is_animated_mask = false;
        std::vector<std::shared_ptr<Texture>> textures;
        std::shared_ptr<Program> program;
    };

    /// One of the scene's, which `refresh` keeps current.
    std::shared_ptr<const Slot> named(const Recording& recording, const Scene& scene, const std::string& name);
    std::shared_ptr<const Slot> of_model(const Recording& recording, const std::shared_ptr<const Material>& material);
    /// Returns the material's index if the change could alter a shadow.
    std::optional<uint> refresh(const Recording& recording, const Scene& scene, const std::string& name);
    /// Shows a picture of the same size wherever an image is a texture.
    void replace(const Recording& recording, const Image& image, const gpu::Image& picture) const;
    void flush(const Recording& recording, shader::SceneTables& tables, std::uint64_t& sent);

    /// By index. The first stands for materials with no graph, and a free index is null.
    std::span<Program* const> programs() const { return programs_; }
    bool any_blended() const { return blended_ > 0; }
    bool any_layered() const { return layered_ > 0; }
    /// The masked materials whose graphs read the time, and so may cast other shadows as it passes.
    std::set<uint> animated_masks() const { return {animated_masks_.begin(), animated_masks_.end()}; }

private:
    Slot make_slot(const Recording& recording, std::shared_ptr<const Material> source, uint index);
    void release(const Slot& slot);
    /// All but its index.
    void release_content(const Slot& slot);
    shader::TextureUse use(const Recording& recording, const fold::Texture& texture, bool srgb, Slot& slot);
    std::shared_ptr<Program> program_for(const MaterialGraph& graph);

    Table<shader::Material> table_;
    Table<shader::TextureUse> texture_uses_;
    Table<vec4> parameters_;
    Program plain_;
    std::vector<Program*> programs_{&plain_};
    std::multiset<uint> animated_masks_; ///< A slot that is being refreshed is here twice.
    uint blended_ = 0;
    uint layered_ = 0;
    SharedCache<std::pair<const Image*, bool>, Texture> textures_;
    SharedCache<std::string, Program> programs_by_code_;
    SharedCache<std::string, Slot> named_;
    SharedCache<const Material*, Slot> of_models_;
};

} // namespace fold::render
