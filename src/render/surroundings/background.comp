// Shows each space's sky in the pixels whose rays hit nothing.
#include "common/samples.glsl"
#include "surroundings/sky.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(BackgroundPush);

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, viewport.size))) return;
    uint flags = pass.surfaces.at[sample_of_pixel(pixel)].view_and_flags;
    uint view = view_in(flags);
    if ((flags & (surface_empty | surface_closed)) != surface_empty) return;
    Outlook outlook = lights.outlooks.at[viewport.sights.at[view].zone];
    if (outlook.panorama == none) return;
    vec3 direction = normalize(map_vector(viewport.sights.at[view].zone_from_eye, direction_of(pixel_ray(pixel))));
    imageStore(targets[push.radiance_target], ivec2(pixel), vec4(min(sky_as_seen(outlook, direction), max_half), 0));
}
