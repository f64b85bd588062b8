#pragma once

#include "render/particles/births.hpp"
#include "render/particles/spaces.hpp"
#include "render/splats/splats.hpp"

namespace fold::render {

/// The scene's particles. They live in pages of one buffer, which only the GPU reads and writes. The CPU knows when
/// each is born and when a page's last one must have died, so it hands out the pages and reads nothing back.
///
/// While time stands still, as in an editor, an emitter that is changed starts again as if it had always been so.
class Particles {
public:
    void update(const Recording& recording, const Scene& scene, const Changes& changes, Materials& materials,
                const Tick& tick);
    /// Once after each update.
    void simulate(const Recording& recording);
    void add_sprites(const Recording& recording, const Binning& binning) const;

    /// No more are alive.
    std::size_t count() const { return count_; }
    bool any_lit() const { return any_lit_; }
    /// Whether some were lately not born for want of room.
    bool is_full() const { return is_full_; }

private:
    struct HeldPage {
        uint index = 0;
        uint count = 0;
        double expiry = 0;
    };
    /// An emitter, from when it enters the world until its last particle has died.
    struct Spring {
        ParticleEmitter emitter;
        Pose pose;
        BirthClock clock;
        std::uint32_t salt = 0;
        SplatImage image;
        std::vector<HeldPage> pages;
    };

    void retire(const Scene& scene, const Tick& tick);
    void follow(const Recording& recording, const Scene& scene, ObjectId object, Materials& materials, bool edited,
                bool unsettled, const Tick& tick);
    /// Takes back the pages whose particles have all died by a time.
    void free_pages(Spring& spring, double now);
    /// `litter` has the emitter's place and motion.
    void give_birth(Spring& spring, Brood brood, shader::Litter litter, double now);
    void describe(const Spring& spring);
    shader::ParticleTables tables_for(Pass& pass) const;

    std::map<ObjectId, Spring> springs_;
    std::vector<Spring> retired_; ///< Their objects have left the world.
    std::uint64_t version_ = 0;
    ParticleWorld world_;
    std::shared_ptr<const Image> puffs_;

    uint page_count_ = 0;
    std::vector<uint> free_pages_;
    std::size_t count_ = 0;
    bool any_lit_ = false;
    bool is_full_ = false;
    double full_until_ = -infinity;

    // What the last update leaves for the GPU.
    double seconds_ = 0;
    std::vector<shader::Litter> litters_;
    std::vector<shader::ParticlePage> pages_;
    std::vector<shader::EmitterRecord> records_;
    std::vector<vec4> keys_;
    Store particle_store_;
    Store litter_store_;
    Store page_store_;
    Store record_store_;
    Store key_store_;
};

} // namespace fold::render
