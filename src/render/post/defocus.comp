// Depth of field. A pixel is the mean of its own disc, under whatever nearer discs spread over it.
#include "post/blur.glsl"

const int taps = 24;
const float golden_angle = 2.39996323;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, frame.size))) return;
    vec4 result = fetch(source, pixel);
    float reach = fetch(reaches, pixel / tile).z;
    if (reach > 0.5) {
        float own = disc_at(pixel), along = even_noise(pixel, turn), angle = 2.0 * pi * white_noise(pixel, turn);
        // The pixel stands for the half pixel round its centre, and the taps for rings from there out. Areas omit pi.
        float ring = reach / float(taps);
        vec4 behind = vec4(result.rgb, 1) * 0.25, before = vec4(0);
        for (int tap = 0; tap < taps; ++tap, angle += golden_angle) {
            float radius = 0.5 + (float(tap) + along) * ring, area = 2.0 * radius * ring;
            ivec2 other = inside(pixel + ivec2(round(radius * vec2(cos(angle), sin(angle)))));
            vec4 color = vec4(fetch(source, other).rgb, 1);
            float disc = disc_at(other), nearer = saturate(disc - own - 0.5 - 0.1 * abs(own));
            behind += color * area * (1.0 - nearer) * saturate(abs(own) - radius + 0.5) * saturate(2.0 * abs(own) - 1.0);
            before += color * area * nearer * saturate(abs(disc) - radius + 0.5) / max(disc * disc, 1.0);
        }
        result.rgb = mix(behind.rgb / behind.a, before.rgb / max(before.a, 1e-6), saturate(before.a));
    }
    imageStore(targets[target], pixel, result);
}
