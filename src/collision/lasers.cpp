#include "collision/lasers.hpp"

#include "scene/effects.hpp"

namespace fold::collision {

LaserShot shoot_laser(const CollisionWorld& world, const Scene& scene, ObjectId object, const Laser& laser) {
    const Pose pose = pose_through_openings(scene, object);
    LaserShot shot{.ray = {pose.place(), -glm::normalize(dvec3(pose.space_from_local[2]))},
                   .scale = uniform_scale_of(pose)};
    const QueryFilter filter{
        .traveller = Traveller::light, .layers = laser.layers, .ignore = object, .depth = laser_depth};
    shot.hit = world.cast_ray(shot.ray, laser.reach, filter);
    shot.length = shot.hit ? shot.hit->t : laser.reach;
    return shot;
}

} // namespace fold::collision
