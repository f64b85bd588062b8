#include "physics/character_touches.hpp"

namespace fold::physics {

using namespace collision;

ObjectId whole_of(const CollisionWorld& world, ObjectId object) {
    const std::optional<Traits> traits = traits_of(world, object);
    return traits && traits->in_body ? traits->carrier : object;
}

dvec3 velocity_at(const CollisionWorld& world, ObjectId object, std::uint32_t part, const dvec3& point,
                  const Opening* through) {
    const dvec3 velocity = velocity_of(world, object, part).at(point);
    if (through == nullptr) return velocity;
    const Opening& exit = world.topology()[through->partner];
    return Passage{&exit, velocity_of(world, exit.portal), velocity_of(world, through->portal), point}.map_velocity(
        velocity);
}

Obstacle obstacle_of(const CollisionWorld& world, const RoutedTouch& touch) {
    const Patch::Point& point = touch.patch.deepest();
    const double scale = touch.through != nullptr ? touch.through->scale : 1;
    dvec3 normal = touch.patch.normal;
    if (touch.through != nullptr) normal = normal * dmat3(touch.through->exit_from_entry) / scale;
    const std::optional<Traits> traits = traits_of(world, touch.object);
    return {.object = touch.object,
            .part = touch.part,
            .normal = normal,
            .depth = -point.distance / scale,
            .velocity = velocity_at(world, touch.object, touch.part, point.position, touch.through),
            .is_body = traits && traits->in_body};
}

} // namespace fold::physics
