// Starts a path at the eye for each pixel of a batch, through a point of the pixel that differs from turn to turn.
layout(local_size_x = 64) in;
PUSH(PathsPush);
#include "rays/random.glsl"
#include "rays/rays.glsl"

void main() {
    uint path = gl_GlobalInvocationID.x;
    if (path >= push.count) return;
    uint index = push.first_pixel + path;
    uvec2 pixel = uvec2(index % viewport.size.x, index / viewport.size.x);
    if (push.turn == 0u) push.sums.at[index] = vec4(0);

    vec2 in_pixel = even_point(pixel.yx, push.turn) - 0.5;
    vec3 ray = pixel_ray(pixel) + vec3(in_pixel / viewport.focal, 0);
    Affine zone_from_eye = viewport.sights.at[0].zone_from_eye;
    uint zone = viewport.sights.at[0].zone;
    Place eye =
        Place(lights.zones.at[zone].anchor, map_point(zone_from_eye, point_on(ray, 0.0)), lights.zones.at[zone].space);
    vec3 direction = map_vector(zone_from_eye, direction_of(ray));
    // The paths of a pixel filter its textures between them, so each needs only a part of its width.
    float width = 0.5 / viewport.focal;
    TracedRay traced = is_orthographic()
                           ? new_ray(eye, normalize(direction), ray_of_path, width * viewport.sights.at[0].scale, 0.0)
                           : new_ray(eye, normalize(direction), ray_of_path, 0.0, width);
    traced.begin = viewport.near * length(direction);
    start_ray(path, traced);
    skip_ray(push.count + path);
    skip_ray(2u * push.count + path);
    push.paths.at[path] = Path(vec3(1), 0u, vec3(0), 0.0);
    enqueue(push.path_queue, 0u, path);
}
