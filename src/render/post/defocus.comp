// Depth of field. A pixel is the mean of its own disc, under whatever nearer discs spread over it.
#include "post/blur.glsl"

const int taps = 24;
const float golden_angle = 2.39996323;

// Discs that differ by less than half a pixel and this share are of one surface.
const float same_surface = 0.1;

float disc_covers(float disc, float radius) {
    return saturate(abs(disc) - radius + 0.5);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, viewport.size))) return;
    vec4 result = fetch(push.source, pixel);
    float reach = fetch(push.reaches, pixel / push.tile).z;
    if (reach > 0.5) {
        float own = disc_at(pixel);
        float along = even_noise(pixel, push.turn);
        float angle = 2.0 * pi * white_noise(pixel, push.turn);
        // The pixel stands for the half pixel round its centre, and the taps for rings from there out. Areas omit pi.
        float ring = reach / float(taps);
        vec4 behind = vec4(result.rgb, 1) * 0.25;
        vec4 before = vec4(0);
        for (int tap = 0; tap < taps; ++tap) {
            float radius = 0.5 + (float(tap) + along) * ring;
            float area = 2.0 * radius * ring;
            ivec2 other = inside(pixel + ivec2(round(radius * vec2(cos(angle), sin(angle)))));
            vec4 color = vec4(fetch(push.source, other).rgb, 1) * area;
            float disc = disc_at(other);
            float nearer = saturate(disc - own - 0.5 - same_surface * abs(own));
            float is_blurred = ramp(0.5, 1.0, abs(own));
            behind += color * (1.0 - nearer) * disc_covers(own, radius) * is_blurred;
            before += color * nearer * disc_covers(disc, radius) / max(disc * disc, 1.0);
            angle += golden_angle;
        }
        result.rgb = mix(behind.rgb / behind.a, before.rgb / max(before.a, 1e-6), saturate(before.a));
    }
    imageStore(targets[push.target], pixel, result);
}
