#pragma once

#include "render/common/tables.hpp"
#include "render/world/textures.hpp"

#include <foldspace/scene/scene.hpp>

#include <deque>
#include <set>

namespace fold::render {

/// Materials, their textures and their graphs' programs on the GPU, each kept for as long as something uses it.
/// A material has only its plain values until its textures and its graph are all ready.
class Materials {
public:
    struct Program {
        uint index = 0;
        GraphProgram graph;
        uint users = 0;
        uint masked_users = 0; ///< With those whose transmission shapes their shadows.
    };
    struct Slot {
        uint index = 0;
        std::shared_ptr<const Material> source;
        shader::Material record{};
        uint texture_count = 0;
        uint parameter_count = 0;
        bool is_animated_mask = false;
        std::vector<std::shared_ptr<StoredTexture>> textures;
        std::shared_ptr<Program> program;
    };

    /// It must outlast them, and says how the current update loads.
    explicit Materials(Loading& loading) : loading_(loading) {}

    /// One of the scene's, which `refresh` keeps current.
    std::shared_ptr<const Slot> named(const Recording& recording, const Scene& scene, const std::string& name);
    std::shared_ptr<const Slot> of_model(const Recording& recording, const std::shared_ptr<const Material>& material);
    /// Returns the material's index if the change could alter a shadow.
    std::optional<uint> refresh(const Recording& recording, const Scene& scene, const std::string& name);
    /// From the next `catch_up` on, `Textures::replace` works for this image.
    void make_screen(const std::shared_ptr<const Image>& image) { outdated_ |= textures_.make_screen(image); }
    /// Once an update, after the rest. Completes the materials whose assets are ready, and returns those whose shadows
    /// may change by it.
    std::set<uint> catch_up(const Recording& recording);
    std::size_t pending() const { return waiting_.size(); }
    /// How many times one has been completed by an update that did not wait.
    std::uint64_t late_arrivals() const { return late_arrivals_; }
    const Textures& textures() const { return textures_; }
    void flush(const Recording& recording, shader::SceneTables& tables, std::uint64_t& sent);

    /// By index. The first stands for materials with no graph, and a free index is null.
    std::span<Program* const> programs() const { return programs_; }
    /// Roughly how bright it is by itself, leaving out its textures and its graph. A blended one counts as dark.
    float glow_of(uint material) const;
    /// It goes up whenever one is made or changed.
    std::uint64_t version() const { return version_; }
    bool any_blended() const { return blended_ > 0; }
    /// The masked materials whose graphs read the time, and so may cast other shadows as it passes.
    std::set<uint> animated_masks() const { return {animated_masks_.begin(), animated_masks_.end()}; }

private:
    Slot make_slot(const Recording& recording, std::shared_ptr<const Material> source, uint index);
    void release(const Slot& slot);
    /// All but its index.
    void release_content(const Slot& slot);
    std::shared_ptr<Slot> remember(std::shared_ptr<Slot> slot);
    /// Returns whether the change could alter a shadow.
    bool remake(const Recording& recording, Slot& slot, std::shared_ptr<const Material> source);
    void ask_for_assets(const Recording& recording, Slot& slot);
    /// Returns whether they are all ready. With `patient`, it waits for them if this update does.
    bool load_assets(const Recording& recording, const Slot& slot, bool patient);
    void use_assets(Slot& slot);
    std::shared_ptr<Program> program_for(const MaterialGraph& graph);

    /// What a material let go of in a live frame. It is kept for a while, since things that are spawned come back.
    struct Lingering {
        std::uint64_t since = 0;
        std::vector<std::shared_ptr<StoredTexture>> textures;
        std::shared_ptr<Program> program;
    };

    Loading& loading_;
    Table<shader::Material> table_;
    Table<shader::TextureUse> texture_uses_;
    Table<vec4> parameters_;
    Program plain_;
    std::vector<Program*> programs_{&plain_};
    std::multiset<uint> animated_masks_; ///< A slot that is being refreshed is here twice.
    uint blended_ = 0;
    Textures textures_;
    SharedCache<std::string, Program> programs_by_code_;
    SharedCache<std::string, Slot> named_;
    SharedCache<const Material*, Slot> of_models_;
    std::vector<std::weak_ptr<Slot>> slots_; ///< By index.
    std::set<uint> waiting_;
    Loading::Textures loaded_as_ = Loading::Textures::undecided;
    bool outdated_ = false; ///< Some textures must be loaded in another form.
    std::uint64_t updates_ = 0;
    std::uint64_t version_ = 0;
    std::uint64_t late_arrivals_ = 0;
    std::deque<Lingering> lingering_;
};

} // namespace fold::render
