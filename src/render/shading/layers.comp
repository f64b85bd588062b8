// Gathers what each pixel's ray reached, for the CPU.
#include "common/samples.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(LayersPush);

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, viewport.size))) return;
    Surface surface = pass.surfaces.at[sample_of_pixel(pixel)];
    uint view = view_in(surface.view_and_flags);
    vec3 color = texelFetch(textures[push.radiance], ivec2(pixel), 0).rgb;
    vec2 velocity = velocity_at(ivec2(pixel));
    LayerPixel layers = LayerPixel(color, surface.depth, vec3(0), none, velocity, viewport.sights.at[view].hops);
    if (has(surface.view_and_flags, surface_closed)) {
        layers.row = viewport.sights.at[view].portal_row;
        layers.normal = -normalize(point_plane(viewport.sights.at[view].nearness).xyz);
        --layers.hops;
    } else if (!has(surface.view_and_flags, surface_empty)) {
        uint occurrence = pass.items.at[triangle_at(pixel) / triangles_in_an_item].x;
        layers.row = scene.instances.at[pass.occurrences.at[occurrence].instance].row;
        layers.normal = unpack_direction(surface.normal);
    }
    uvec2 in_picture = push.corner + pixel;
    push.pixels.at[in_picture.y * push.picture_width + in_picture.x] = layers;
}
