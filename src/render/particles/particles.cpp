#include "render/particles/particles.hpp"

#include "render/common/changed.hpp"
#include "render/particles/puffs.hpp"
#include "render/splats/ways.hpp"
#include "scene/effects.hpp"

#include <xxhash.h>

#include <utility>

namespace fold::render {
namespace {

using shader::particles_in_a_page;

constexpr uint max_particle_pages = max_particles / particles_in_a_page;
constexpr uint groups_in_a_particle_page = particles_in_a_page / shader::group_size;
/// However far away an emitter is, about so many of its particles are drawn.
constexpr float particles_always_drawn = 4096;
static_assert(sizeof(shader::Particle) == 76 && max_particle_pages <= shader::max_groups);

/// The emitter's part of each litter that is born while it moves from one pose to another.
shader::Litter litter_between(const Topology& topology, const Pose& before, const Pose& now, double seconds,
                              const ParticleEmitter& emitter) {
    const std::optional<ShortWay> way =
        seconds > 0 ? way_between(topology, before.place(), now.place(), seconds) : std::nullopt;
    const Pose& first = way ? before : now;
    const dmat4 last = way ? way->start_from_end * now.space_from_local : now.space_from_local;
    const dvec3 start = first.place().position;
    const dvec3 motion = dvec3(last[3]) - start;
    const dquat first_turn = glm::quat_cast(rigid_pose(first.space_from_local));
    const dquat last_turn = glm::quat_cast(rigid_pose(last));
    const dvec3 scales(glm::length(last[0]), glm::length(last[1]), glm::length(last[2]));
    return {.anchor = start,
            .space = first.space.slot,
            .offset = shader::low_part(start),
            .motion = motion,
            .motion_seconds = static_cast<float>(seconds),
            .first_turn = to_shader_turn(first_turn),
            .last_turn = to_shader_turn(glm::dot(first_turn, last_turn) < 0 ? -last_turn : last_turn),
            .half_size = emitter.size * scales / 2.0,
            .scale = static_cast<float>(uniform_scale_of({last})),
            .velocity = way ? motion * (emitter.inherit / seconds) : dvec3(0)};
}

bool shows_puffs(const ParticleEmitter& emitter) {
    return !emitter.pixels && emitter.sprite == ParticleEmitter::Picture::puff;
}

/// All but its keys, its image and its count.
shader::EmitterRecord record_of_emitter(const ParticleEmitter& emitter) {
    const bool puffs = shows_puffs(emitter);
    const uvec2 own_frames = emitter.pixels ? uvec2(emitter.columns, emitter.rows) : uvec2(1);
    return {.region = static_cast<uint>(emitter.shape),
            .life = emitter.life,
            .speed = emitter.speed,
            .spread_cosine = static_cast<float>(std::cos(glm::radians(emitter.spread_degrees))),
            .gravity = static_cast<float>(emitter.gravity),
            .acceleration = emitter.acceleration,
            .drag = static_cast<float>(emitter.drag),
            .wind = emitter.wind,
            .turbulence = static_cast<float>(emitter.turbulence),
            .turbulence_size = static_cast<float>(emitter.turbulence_size),
            .flags = look_flags(emitter.glow, emitter.additive) | (puffs ? shader::look_any_frame : 0) |
                     (puffs || emitter.spin_degrees ? shader::look_spins : 0),
            .width_variation = static_cast<float>(emitter.width_variation),
            .brightness = brightness_of(emitter.glow),
            .frames = puffs ? uvec2(puffs_across) : own_frames,
            .frame_rate = static_cast<float>(emitter.frame_rate),
            .spin = static_cast<float>(glm::radians(emitter.spin_degrees.value_or(0))),
            .stretch = static_cast<float>(std::max(emitter.stretch, 0.0)),
            .soft = static_cast<float>(emitter.soft)};
}

/// Returns the first, and how many.
template <class T>
uvec2 add_keys(const std::vector<T>& values, const T& if_empty, std::vector<vec4>& keys) {
    const std::size_t first = keys.size();
    for (const T& value : values) keys.emplace_back(value);
    if (values.empty()) keys.emplace_back(if_empty);
    return {first, keys.size() - first};
}

/// Whether two differ in more than the bursts that have been fired.
bool differ_in_keys(ParticleEmitter one, const ParticleEmitter& other) {
    one.fired = other.fired;
    return one != other;
}

} // namespace

void Particles::free_pages(Spring& spring, double now) {
    std::erase_if(spring.pages, [&](const HeldPage& page) {
        if (page.expiry <= now) free_pages_.push_back(page.index);
        return page.expiry <= now;
    });
}

void Particles::retire(const Scene& scene, const Tick& tick) {
    for (auto entry = springs_.begin(); entry != springs_.end();) {
        const bool stays = scene.get<ParticleEmitter>(entry->first) != nullptr && scene.in_world(entry->first);
        if (stays && !tick.restarts) {
            ++entry;
            continue;
        }
        if (tick.seconds == 0) free_pages(entry->second, infinity);
        retired_.push_back(std::move(entry->second));
        entry = springs_.erase(entry);
    }
    for (Spring& spring : retired_) free_pages(spring, tick.restarts ? infinity : tick.now);
}

void Particles::give_birth(Spring& spring, Brood brood, shader::Litter litter, double now) {
    const double life = longest_life(spring.emitter);
    litter.emitter = static_cast<uint>(records_.size());
    litter.salt = brood.salt + spring.salt;
    litter.interval = static_cast<float>(brood.interval);
    while (brood.count > 0) {
        const bool needs_page = spring.pages.empty() || spring.pages.back().count == particles_in_a_page;
        if (needs_page && free_pages_.empty() && page_count_ < max_particle_pages) free_pages_.push_back(page_count_++);
        if ((needs_page && free_pages_.empty()) || litters_.size() == shader::max_groups) {
            full_until_ = now + life;
            return;
        }
        if (needs_page) {
            spring.pages.push_back({.index = free_pages_.back(), .expiry = now});
            free_pages_.pop_back();
        }
        HeldPage& page = spring.pages.back();
        litter.first = page.index * particles_in_a_page + page.count;
        litter.count = static_cast<uint>(std::min<std::int64_t>(brood.count, particles_in_a_page - page.count));
        litter.first_number = brood.first_number;
        litter.first_age = static_cast<float>(now - brood.first_time);
        litters_.push_back(litter);
        page.count += litter.count;
        page.expiry = std::max(page.expiry, brood.first_time + (litter.count - 1) * brood.interval + life);
        brood.first_time += litter.count * brood.interval;
        brood.first_number += litter.count;
        brood.count -= litter.count;
    }
}

void Particles::describe(const Spring& spring) {
    if (spring.pages.empty()) return;
    std::size_t count = 0;
    for (const HeldPage& page : spring.pages) {
        pages_.push_back({page.index * particles_in_a_page, page.count, static_cast<uint>(records_.size())});
        count += page.count;
    }
    count_ += count;
    shader::EmitterRecord& record = records_.emplace_back(record_of_emitter(spring.emitter));
    record.widths = add_keys(spring.emitter.widths, 0.0, keys_);
    record.colors = add_keys(spring.emitter.colors, vec4(1), keys_);
    record.material = spring.image.material();
    record.least_kept = std::min(particles_always_drawn / static_cast<float>(count), 1.0F);
    any_lit_ |= (record.flags & shader::look_lit) != 0;
}

void Particles::follow(const Recording& recording, const Scene& scene, ObjectId object, Materials& materials,
                       bool edited, bool unsettled, const Tick& tick) {
    const ParticleEmitter& emitter = *scene.get<ParticleEmitter>(object);
    const Pose pose = pose_through_openings(scene, object);
    const auto [entry, is_new] = springs_.try_emplace(object);
    Spring& spring = entry->second;
    const Pose before = is_new ? pose : spring.pose;
    const bool was_changed =
        is_new || unsettled || pose != before || (edited && differ_in_keys(emitter, spring.emitter));
    if (tick.seconds == 0 && was_changed) {
        free_pages(spring, infinity);
        spring.clock = BirthClock::running(emitter, spring.clock.origin());
    } else if (is_new) {
        spring.clock = BirthClock::starting(tick.now);
    }
    spring.pose = pose;
    if (is_new || edited) {
        spring.emitter = emitter;
        spring.salt = XXH32(scene.id(object).data(), scene.id(object).size(), emitter.seed);
        if (shows_puffs(emitter) && !puffs_) puffs_ = make_puffs();
        spring.image.set(recording, materials, shows_puffs(emitter) ? puffs_ : emitter.pixels);
    }
    free_pages(spring, tick.now);
    const std::vector<Brood> broods = spring.clock.advance(emitter, tick.now);
    if (!broods.empty()) {
        const shader::Litter litter = litter_between(*scene.topology(), before, pose, tick.seconds, emitter);
        for (const Brood& brood : broods) give_birth(spring, brood, litter, tick.now);
    }
    describe(spring);
}

void Particles::update(const Recording& recording, const Scene& scene, const Changes& changes, Materials& materials,
                       const Tick& tick) {
    if (tick.seconds == 0 && !tick.restarts && changes.empty()) return;
    if (tick.seconds == 0) full_until_ = -infinity;
    retire(scene, tick);
    litters_.clear();
    pages_.clear();
    records_.clear();
    keys_.clear();
    count_ = 0;
    any_lit_ = is_full_ = false;
    if (retired_.empty() && scene.with<ParticleEmitter>().empty()) {
        if (page_count_ > 0) *this = {};
        return world_.forget();
    }

    const bool unsettled = world_.update(recording, scene, changes, tick);
    const bool edited = changed(version_, scene.version<ParticleEmitter>());
    for (const ObjectId object : scene.with<ParticleEmitter>())
        if (scene.in_world(object)) follow(recording, scene, object, materials, edited, unsettled, tick);
    std::erase_if(retired_, [](const Spring& spring) { return spring.pages.empty(); });
    for (const Spring& spring : retired_) describe(spring);
    is_full_ = tick.now < full_until_;
    seconds_ = tick.seconds;
    if (count_ == 0) return;

    particle_store_.grow(recording, std::size_t{page_count_} * particles_in_a_page * sizeof(shader::Particle));
    litter_store_.assign(recording, litters_);
    page_store_.assign(recording, pages_);
    record_store_.assign(recording, records_);
    key_store_.assign(recording, keys_);
}

shader::ParticleTables Particles::tables_for(Pass& pass) const {
    shader::ParticleTables tables{.particles = pass.input(particle_store_.buffer()),
                                  .pages = pass.input(page_store_.buffer()),
                                  .emitters = pass.input(record_store_.buffer()),
                                  .keys = pass.input(key_store_.buffer())};
    world_.fill(pass, tables);
    return tables;
}

void Particles::simulate(const Recording& recording) {
    const auto seconds = static_cast<float>(std::exchange(seconds_, 0));
    const auto litter_count = static_cast<uint>(litters_.size());
    litters_.clear();
    if (count_ == 0 || (seconds == 0 && litter_count == 0)) return;
    recording.commands.mark("particles");
    if (litter_count > 0) {
        Pass births = Pass(recording).changes_tables();
        const shader::BirthPush push{tables_for(births), births.input(litter_store_.buffer())};
        births.run(recording.programs.compute("particles/birth.comp"), push, litter_count, groups_in_a_particle_page);
    }
    Pass advance = Pass(recording).changes_tables();
    const shader::AdvancePush push{tables_for(advance), seconds, world_.space_count()};
    advance.run(recording.programs.compute("particles/advance.comp"), push, static_cast<uint>(pages_.size()),
                groups_in_a_particle_page);
}

void Particles::add_sprites(const Recording& recording, const Binning& binning) const {
    if (count_ == 0) return;
    Pass pass(recording);
    const shader::SpritesPush push{tables_for(pass), binning.targets_for(pass)};
    pass.run(recording.programs.compute("particles/sprites.comp"), push, static_cast<uint>(pages_.size()),
             groups_in_a_particle_page);
}

} // namespace fold::render
