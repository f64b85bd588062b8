#pragma once

#include "script/keys.hpp"

#include <foldspace/scene/animation_components.hpp>

namespace fold::script {

/// From 0 at 0 to 1 at 1. Some easings go past 1 on the way.
double eased(Easing easing, double share);

/// Fails with "unknown-key" or "bad-tween" unless each key holds numbers now, and is given as many.
Result<> check_tween(const Scene& scene, ObjectId object, const Tween& tween);

} // namespace fold::script
