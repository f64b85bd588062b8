#include "scene/values.hpp"

#include <foldspace/scene/animation.hpp>

#include <algorithm>

namespace fold {
namespace {

/// As "position" and "position.y" do.
bool keys_overlap(const std::string& one, const std::string& other) {
    return one == other || one.starts_with(other + ".") || other.starts_with(one + ".");
}

void drop_key(Tween& tween, const std::string& key) {
    for (const std::string& own : tween.to.keys()) {
        if (!key.empty() && !keys_overlap(own, key)) continue;
        tween.to.remove(own);
        if (tween.from.is_object()) tween.from.remove(own);
    }
}

Tweens tweens_of(const Scene& scene, ObjectId object) {
    const auto* held = scene.get<Tweens>(object);
    return held != nullptr ? *held : Tweens{};
}

Result<> store_tweens(Scene& scene, ObjectId object, Tweens all) {
    std::erase_if(all.tweens, [](const Tween& tween) { return tween.to.size() == 0; });
    return all.tweens.empty() ? scene.remove<Tweens>(object) : scene.set(object, all);
}

} // namespace

Result<> start_tween(Scene& scene, ObjectId object, Tween tween) {
    if (!tween.to.is_object() || tween.to.size() == 0)
        return fail("bad-value", "A tween needs values to go to, by key.");
    Tweens all = tweens_of(scene, object);
    for (Tween& other : all.tweens) {
        const bool has_same_subject = other.material == tween.material && other.environment == tween.environment;
        // One that waits is the next of a sequence, and acts after the others.
        if (!has_same_subject || tween.delay > 0) continue;
        for (const std::string& key : tween.to.keys()) drop_key(other, key);
    }
    tween.began = tween.began.value_or(scene.time());
    all.tweens.push_back(std::move(tween));
    return store_tweens(scene, object, std::move(all));
}

Result<> stop_tweens(Scene& scene, ObjectId object, const std::string& key) {
    Tweens all = tweens_of(scene, object);
    for (Tween& tween : all.tweens) drop_key(tween, key);
    return store_tweens(scene, object, std::move(all));
}

} // namespace fold
