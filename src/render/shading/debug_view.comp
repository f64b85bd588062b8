// Paints one of the debugging views, in display colours.
#include "common/samples.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(DebugViewPush);

vec3 hue(float turn) {
    return clamp(abs(fract(turn + vec3(0, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
}

// Neighbouring numbers get colours far apart.
vec3 label(uint number) {
    const float golden_ratio = 0.618034;
    const float first_hue = 0.55;
    const float saturation = 0.7;
    return mix(vec3(0.95), hue(float(number % 4096u) * golden_ratio + first_hue), saturation);
}

// Black for none, then blue through green to red at `most`, and white past it.
vec3 heat(float count, float most) {
    if (count < 0.5) return vec3(0);
    const float blue = 0.66;
    return count > most ? vec3(1) : hue(blue * (1.0 - log2(count) / log2(most)));
}

vec3 paint(uvec2 pixel) {
    uint index = sample_of_pixel(pixel);
    uint flags = pass.surfaces.at[index].view_and_flags;
    uint view = view_in(flags);
    bool empty = has(flags, surface_empty);
    vec3 normal = empty ? vec3(0) : unpack_direction(pass.surfaces.at[index].normal);
    // Some light from the upper right shows the shapes.
    const vec3 toward_light = normalize(vec3(0.4, 0.7, 0.6));
    float relief = empty ? 0.35 : mix(0.7, 1.0, dot(normal, toward_light));
    switch (viewport.debug_view) {
    case debug_spaces: return label(lights.zones.at[viewport.sights.at[view].zone].space) * relief;
    case debug_routes: return label(viewport.sights.at[view].route_hash) * relief;
    case debug_hops:
        return mix(vec3(0.9), heat(float(viewport.sights.at[view].hops), 16.0), view == 0u ? 0.0 : 0.8) * relief;
    case debug_depth: return vec3(8.0 / (8.0 + pass.surfaces.at[index].depth));
    case debug_velocity:
        vec2 velocity = velocity_at(ivec2(pixel));
        return vec3(0.5 + 0.5 * velocity / (2.0 + length(velocity)), 0.5);
    case debug_overdraw: return heat(float(pass.overdraw.at[pixel_index(pixel)]), 16.0);
    case debug_light_count: return heat(texelFetch(textures[push.radiance_image], ivec2(pixel), 0).x, 64.0) * relief;
    case debug_tangents: // each surface then holds its tangent as its normal
    case debug_normals: return empty ? vec3(0) : normal * 0.5 + 0.5;
    }
    return vec3(0);
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (all(lessThan(pixel, viewport.size)))
        imageStore(targets[push.target], ivec2(push.corner + pixel), vec4(paint(pixel), 1));
}
