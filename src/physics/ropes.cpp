#include "physics/ropes.hpp"

#include "physics/state.hpp"
#include "scene/effects.hpp"
#include "scene/loading.hpp"

namespace fold::physics {

void show_ropes(const Physics& physics, Scene& scene) {
    for (const ObjectId object : scene.with<Rope>()) {
        const Tie* tie = physics.state().find_tie(object);
        const auto* shown = scene.get<RopeRoute>(object);
        const Unrecorded unrecorded(scene);
        if (tie == nullptr || !(tie->tied || tie->broken)) {
            if (shown != nullptr) (void)scene.remove<RopeRoute>(object);
            continue;
        }
        const RopeRoute route{.broken = tie->broken,
                              .portals = tie->route,
                              .other = tie->has_other ? tie->other : ObjectId{},
                              .home = tie->home,
                              .far_anchor = tie->far_anchor,
                              .length = tie->def.length.value_or(tie->start_length)};
        if (shown == nullptr || *shown != route) (void)scene.set(object, route);
    }
}

} // namespace fold::physics
