// Sums a dome's sharpest tile into fine patches of 4 by 4 texels, or those into coarse ones of 4 by 4 again.
#include "surroundings/dome.glsl"
layout(local_size_x = 64) in;
PUSH(PatchesPush);

Patch texel_patch(uvec2 texel) {
    vec3 direction = dome_direction(vec2(texel), int(dome_side));
    vec2 share = mix(vec2(1), vec2(0.5), equal(texel % (dome_side - 1u), uvec2(0)));
    float area = pow(dot(abs(direction), vec3(1)), 3.0) * share.x * share.y;
    return Patch(texelFetch(textures[push.source], ivec2(texel), 0).rgb * area, area, direction);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    uint parent = index / 16u;
    uint in_parent = index % 16u;
    uvec2 corner = uvec2(parent % 16u, parent / 16u) * 16u + uvec2(in_parent % 4u, in_parent / 4u) * 4u;
    Patch sum = Patch(vec3(0), 0.0, vec3(0));
    for (int part = 0; part < 16; ++part) {
        Patch one;
        if (push.coarse != 0u)
            one = push.patches.at[coarse_patches + index % coarse_patches * 16u + uint(part)];
        else
            one = texel_patch(corner + uvec2(part & 3, part >> 2));
        sum.flux += one.flux;
        sum.area += one.area;
        sum.direction += one.direction * (dot(one.flux, vec3(1)) + 1e-8 * one.area);
    }
    sum.direction = normalize(sum.direction);
    push.patches.at[push.coarse != 0u ? index : coarse_patches + index] = sum;
}
