// Blurs a dome for one roughness. It sums over every patch and draws no samples, so a small bright light gives a smooth
// highlight and keeps its energy.
#include "surroundings/dome.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(DomeBlurPush);

vec3 direction;
float a2;

// GGX, seen head on.
vec4 weigh(Patch one) {
    float cosine = saturate(dot(one.direction, direction));
    return vec4(one.flux, one.area) * (cosine / square(0.5 * (1.0 - cosine) * (1.0 - a2) + a2));
}

void main() {
    ivec3 tile = dome_tile(push.level);
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    direction = dome_direction(vec2(texel), tile.z);
    a2 = square(square(dome_roughness(push.level)));
    // The sharper levels take the fine patches near their direction. No cosine reaches 2.
    const int first_coarse_level = 3;
    float near = push.level < first_coarse_level ? cos(radians(28.0)) : 2.0;
    vec4 sum = vec4(0);
    for (int index = 0; index < int(coarse_patches); ++index) {
        Patch whole = push.patches.at[index];
        if (dot(whole.direction, direction) > near) {
            for (int part = 0; part < 16; ++part)
                sum += weigh(push.patches.at[int(coarse_patches) + index * 16 + part]);
        } else {
            sum += weigh(whole);
        }
    }
    imageStore(targets[push.target], tile.xy + texel, vec4(sum.rgb / sum.a, 1));
}
