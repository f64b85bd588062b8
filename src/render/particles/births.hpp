#pragma once

#include <foldspace/scene/effect_components.hpp>

namespace fold::render {

/// Particles that are born at even intervals. With the salt, a particle's number decides all that is random in it.
struct Brood {
    double first_time = 0;
    double interval = 0;
    std::int64_t count = 0;
    std::uint32_t first_number = 0;
    std::uint32_t salt = 0;
};

/// When one emitter's particles are born. However the time is divided between calls, they are the same.
class BirthClock {
public:
    /// For an emitter that has been running for ever, and whose bursts count from `origin`.
    static BirthClock running(const ParticleEmitter& emitter, double origin);
    /// For one that enters the world now.
    static BirthClock starting(double now);

    /// Those since the last call that may still be alive.
    std::vector<Brood> advance(const ParticleEmitter& emitter, double now);
    double origin() const { return origin_; }

private:
    /// How many the rate has given by a time.
    double count_at(double time) const { return base_count_ + (time - base_time_) * rate_; }
    void add_steady(double from, double now, std::vector<Brood>& broods) const;
    void add_burst(const Burst& burst, std::uint32_t salt, double from, double now, std::vector<Brood>& broods) const;
    void add_fired(const ParticleEmitter& emitter, double now, std::vector<Brood>& broods);

    double origin_ = 0;
    double until_ = -infinity;
    /// The rate has been this since `base_time_`.
    double rate_ = 0;
    double base_time_ = 0;
    double base_count_ = 0;
    Burst last_fired_{.time = -infinity, .count = 0};
};

} // namespace fold::render
