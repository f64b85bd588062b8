#include "common/samples.glsl"

// A sample where it really stands: in its zone's coordinates.
struct Receiver {
    uint view;
    uint flags;
    uint zone;
    vec3 position;
    vec3 normal;
    vec3 face_normal;
    vec3 toward_eye;
    float footprint; // the width of a pixel there
    bool lit;
};
Receiver receiver;

vec3 to_zone(vec3 direction) {
    return normalize(map_vector(viewport.sights.at[receiver.view].zone_from_eye, direction));
}

void load_receiver(Sample at, uint flags) {
    receiver.flags = flags;
    receiver.view = view_in(flags);
    receiver.lit = !has(flags, surface_empty | surface_unlit);
    Affine zone_from_eye;
    float scale;
    WITH_ALIKE(view, receiver.view) {
        receiver.zone = viewport.sights.at[view].zone;
        zone_from_eye = viewport.sights.at[view].zone_from_eye;
        scale = viewport.sights.at[view].scale;
    }
    vec3 ray = pixel_ray(at.pixel);
    receiver.toward_eye = -normalize(map_vector(zone_from_eye, direction_of(ray)));
    receiver.position = receiver.normal = receiver.face_normal = vec3(0);
    if (!receiver.lit) return;
    float depth = SURFACE(at.index).depth;
    receiver.position = map_point(zone_from_eye, point_on(ray, depth));
    vec3 normal = unpack_direction(SURFACE(at.index).normal);
    vec3 face_normal = unpack_direction(SURFACE(at.index).face_normal);
    receiver.normal = normalize(map_vector(zone_from_eye, normal));
    receiver.face_normal = normalize(map_vector(zone_from_eye, face_normal));
    receiver.footprint = spread_at(depth) * scale / viewport.focal;
}
