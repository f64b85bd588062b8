#include "render/particles/births.hpp"

#include "scene/effects.hpp"

#include <algorithm>
#include <bit>

namespace fold::render {
namespace {

/// A burst that would come again sooner comes at this interval.
constexpr double shortest_repeat = 0.01;

/// The low bits of a whole number of any size.
std::uint32_t wrapped_number(double number) {
    constexpr double period = 4294967296.0;
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(std::fmod(number, period)));
}

std::uint32_t salt_of_time(double time) {
    const auto bits = std::bit_cast<std::uint64_t>(time);
    return static_cast<std::uint32_t>(bits >> 32) * 0x9E3779B1U + static_cast<std::uint32_t>(bits);
}

double steady_rate(const ParticleEmitter& emitter) {
    return emitter.emitting ? emitter.rate : 0;
}

} // namespace

BirthClock BirthClock::running(const ParticleEmitter& emitter, double origin) {
    BirthClock clock;
    clock.origin_ = origin;
    clock.rate_ = steady_rate(emitter);
    return clock;
}

BirthClock BirthClock::starting(double now) {
    BirthClock clock;
    clock.origin_ = clock.base_time_ = now;
    clock.until_ = std::nextafter(now, -infinity);
    return clock;
}

void BirthClock::add_steady(double from, double now, std::vector<Brood>& broods) const {
    const double first = std::floor(count_at(from)) + 1;
    const double count = std::floor(count_at(now)) + 1 - first;
    if (!(rate_ > 0 && count > 0)) return;
    broods.push_back({.first_time = base_time_ + (first - base_count_) / rate_,
                      .interval = 1 / rate_,
                      .count = static_cast<std::int64_t>(count),
                      .first_number = wrapped_number(first)});
}

void BirthClock::add_burst(const Burst& burst, std::uint32_t salt, double from, double now,
                           std::vector<Brood>& broods) const {
    const double start = origin_ + burst.time;
    const double every = std::max(burst.every, shortest_repeat);
    const auto turns_by = [&](double time) {
        if (time < start) return std::int64_t{0};
        return burst.every > 0 ? static_cast<std::int64_t>((time - start) / every) + 1 : 1;
    };
    for (std::int64_t turn = turns_by(from); turn < turns_by(now); ++turn) {
        const double time = start + static_cast<double>(turn) * every;
        broods.push_back({.first_time = time, .count = burst.count, .salt = salt_of_time(time) + salt});
    }
}

void BirthClock::add_fired(const ParticleEmitter& emitter, double now, std::vector<Brood>& broods) {
    for (const Burst& burst : emitter.fired) {
        if (burst.time < last_fired_.time || burst.time > now) continue;
        // More may have been fired at an instant that has been drawn already.
        const int seen = burst.time == last_fired_.time ? last_fired_.count : 0;
        if (burst.count <= seen) continue;
        last_fired_ = burst;
        if (burst.time + longest_life(emitter) < now) continue;
        broods.push_back({.first_time = burst.time,
                          .count = burst.count - seen,
                          .first_number = static_cast<std::uint32_t>(seen),
                          .salt = ~salt_of_time(burst.time)});
    }
}

std::vector<Brood> BirthClock::advance(const ParticleEmitter& emitter, double now) {
    if (steady_rate(emitter) != rate_) {
        base_count_ = count_at(std::max(until_, base_time_));
        base_time_ = std::max(until_, base_time_);
        rate_ = steady_rate(emitter);
    }
    const double from = std::max(until_, now - longest_life(emitter));
    until_ = now;
    std::vector<Brood> broods;
    add_steady(from, now, broods);
    for (std::uint32_t index = 0; emitter.emitting && index < emitter.bursts.size(); ++index)
        add_burst(emitter.bursts[index], index + 1, from, now, broods);
    add_fired(emitter, now, broods);
    return broods;
}

} // namespace fold::render
