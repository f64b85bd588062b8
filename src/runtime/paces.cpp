#include "runtime/paces.hpp"

#include <foldspace/level/fields.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace fold {
namespace {

/// Each change is an edit, which a server sends. So a speed must differ by this share, or this many metres a second.
constexpr double least_pace_change = 0.03;

bool goes_by_speed(const AnimationBlend& blend) {
    return blend.by == AnimationBlend::Source::speed;
}

} // namespace

double pace_of(const Character& character) {
    const dvec3 level = character.velocity - character.up * glm::dot(character.velocity, character.up);
    return glm::length(level) / character.scale;
}

const std::vector<ObjectId>& Paces::followers(const Scene& scene) {
    if (std::exchange(listed_version_, scene.version<Animator>()) == scene.version<Animator>()) return followers_;
    followers_.clear();
    for (const ObjectId object : scene.with<Animator>())
        if (std::ranges::any_of(scene.get<Animator>(object)->blends, goes_by_speed)) followers_.push_back(object);
    std::erase_if(steered_, [&](const auto& entry) { return !scene.contains(entry.first); });
    return followers_;
}

void Paces::steer(Scene& scene, ObjectId object, const std::function<void()>& edit) {
    const Animator now = *scene.get<Animator>(object);
    Steered& steered = steered_[object];
    if (steered.after != now) steered.before = now;
    edit();
    steered.after = *scene.get<Animator>(object);
}

void Paces::follow(Scene& scene, ObjectId object, double speed) {
    if (speed < least_pace_change) speed = 0;
    for (std::size_t index = 0; index < scene.get<Animator>(object)->blends.size(); ++index) {
        const AnimationBlend& blend = scene.get<Animator>(object)->blends[index];
        const bool is_near = std::abs(speed - blend.value) < least_pace_change * std::max(speed, 1.0);
        if (!goes_by_speed(blend) || is_near) continue;
        steer(scene, object, [&, name = blend.name] { (void)set_blend(scene, object, name, speed); });
    }
}

void Paces::put_back(Scene& scene) {
    for (const auto& [object, steered] : std::exchange(steered_, {}))
        if (const auto* now = scene.get<Animator>(object); now != nullptr && *now == steered.after)
            (void)scene.set(object, steered.before);
}

Json Paces::save(const Scene& scene) {
    Json saved = Json::object();
    for (const ObjectId object : followers(scene))
        (void)parse_json(component_json(scene, object, "animator").value_or("{}"), saved[scene.id(object)]);
    return saved;
}

std::function<void(Paces&, Scene&)> Paces::read(const JsonField& saved) {
    std::map<std::string, std::string> animators;
    for (const auto& [id, animator] : saved.members()) animators[id] = animator.dump();
    return [animators = std::move(animators)](Paces& paces, Scene& scene) {
        for (const auto& entry : animators) {
            const ObjectId object = scene.find(entry.first);
            if (scene.get<Animator>(object) == nullptr) continue;
            paces.steer(scene, object, [&] { (void)set_component_json(scene, object, "animator", entry.second); });
        }
    };
}

} // namespace fold
