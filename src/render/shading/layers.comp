// Gathers what each pixel's ray reached, for the CPU.
#include "common/samples.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant, scalar) uniform Push {
    LayerPixels pixels;
    uint radiance;
};

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, frame.size))) return;
    Surface surface = frame.surfaces.at[sample_of_pixel(pixel)];
    uint view = view_in(surface.view_and_flags);
    LayerPixel layers = LayerPixel(texelFetch(textures[radiance], ivec2(pixel), 0).rgb, surface.depth, vec3(0), none,
                                   texelFetch(textures[frame.velocity_image], ivec2(pixel), 0).xy, frame.sights.at[view].hops);
    if (has(surface.view_and_flags, surface_closed)) {
        layers.row = frame.sights.at[view].portal_row;
        layers.normal = -normalize(frame.sights.at[view].nearness);
        --layers.hops;
    } else if (!has(surface.view_and_flags, surface_empty)) {
        uint id = triangle_at(pixel);
        layers.row = frame.instances.at[frame.occurrences.at[frame.items.at[id / triangles_in_an_item].x].instance].row;
        layers.normal = unpack_direction(surface.normal);
    }
    pixels.at[pixel_index(pixel)] = layers;
}
