// What players see, and what they can use.
#include "script/rules.hpp"

#include <foldspace/scene/interface_components.hpp>

#include <algorithm>

namespace fold::script {

Scene& Rules::editing() {
    sights_.clear();
    return level.scene();
}

const Actor* Rules::actor_of(ObjectId object) const {
    const auto found = std::ranges::find(actors, object, &Actor::object);
    return object && found != actors.end() ? &*found : nullptr;
}

Pose Rules::eye_of(const Actor& actor) const {
    return eye_pose(*actor.character, world.player(), *scene().topology());
}

Camera Rules::lens_of(const Actor& actor) const {
    const auto* own = scene().get<Camera>(actor.object);
    Camera chosen = own != nullptr ? *own : lens;
    if (const double degrees = actor.actions->view.y; degrees > 0) chosen.fov_degrees = degrees;
    return chosen;
}

bool Rules::is_seen(ObjectId object) {
    for (std::size_t index = sights_.size(); index < actors.size(); ++index) {
        const Actor& actor = actors[index];
        const Eye own{.pose = eye_of(actor), .camera = lens_of(actor), .avatar = actor.object};
        const Eye eye = scene().contains(camera) ? CameraFollower().follow(scene(), camera) : own;
        sights_.emplace_back(scene(), world.collision(), eye, actor.actions->view.x);
    }
    return std::ranges::any_of(sights_, [&](const Sight& sight) { return sight.sees(object); });
}

ObjectId Rules::usable_by(const Actor& actor) {
    const Pose eye = eye_of(actor);
    const Ray gaze{eye.place(), -dvec3(eye.space_from_local[2])};
    double reach = use_reach;
    // What is drawn comes first. An invisible wall or a trigger counts if it is no further.
    for (const Targets targets : {Targets::drawn, Targets::solid, Targets::triggers}) {
        const auto hit = world.collision().cast_ray(gaze, reach, {.targets = targets, .ignore = actor.object});
        if (!hit) continue;
        if (targets == Targets::drawn) reach = hit->t + flush_distance;
        for (ObjectId object = hit->object; object; object = scene().parent(object))
            if (const auto one = ruled(object); one && one->handles(Event::used)) return object;
    }
    return {};
}

void Rules::use_widget(const InputEntry& entry) {
    const ObjectId object = scene().find(entry.widget);
    const auto* found = scene().get<Widget>(object);
    if (found == nullptr || !found->enabled || !scene().in_world(object)) return;
    sandbox.begin_step();
    if (!entry.value) return fire(Event::clicked, object);
    Widget widget = *found;
    widget.value = *entry.value;
    if (!editing().set(object, widget)) return;
    fire(Event::adjusted, object, [&](lua_State* thread) {
        if (widget.type == Widget::Type::slider)
            lua_pushnumber(thread, widget.value);
        else
            lua_pushinteger(thread, std::llround(widget.value));
        return 1;
    });
}

Navigation& Rules::navigation() {
    return navigation_ ? *navigation_ : navigation_.emplace();
}

} // namespace fold::script
