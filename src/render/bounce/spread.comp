// One step of an à-trous filter: each texel takes from those neighbours whose surface is like its own, and whose light
// differs by no more than their noise explains.
#include "bounce/denoise.glsl"

// How much a tap at this step counts. A sharp reflection takes none.
float reach_of(Site site) {
    if (push.grid.signal != signal_reflection) return 1.0;
    const float share_of_the_lobe = 0.25;
    float pixels = share_of_the_lobe * square(site.roughness) * float(viewport.size.y);
    return exp(-square(float(push.step * push.grid.stride) / max(pixels, 1e-3)));
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    Site site = site_at(push.grid, texel);
    if (!site.exists) return;
    uint index = texel_index(push.grid, texel);
    vec4 own = unpack_halves(push.source.at[index].radiance);
    vec3 radiance = own.rgb;
    vec3 tilt = unpack_halves(push.source.at[index].tilt).xyz;
    float variance = square(own.a);
    float total = 1.0;

    const float least_reach = 0.01;
    float reach = reach_of(site);
    FOR(int tap = 0; tap < (reach > least_reach ? 8 : 0); ++tap) {
        int place = tap < 4 ? tap : tap + 1;
        ivec2 offset = ivec2(place % 3, place / 3) - 1;
        ivec2 other = texel + offset * int(push.step);
        float weight = likeness(push.grid.signal, site, site_at(push.grid, other));
        if (weight > 0.0) {
            Estimate estimate = push.source.at[texel_index(push.grid, other)];
            vec4 its = unpack_halves(estimate.radiance);
            // The geometric mean is the same both ways, so no light is lost, and is small beside a dark, quiet room.
            const float standard_errors = 5.0;
            float leeway = standard_errors * sqrt(own.a * its.a) + 1e-9;
            weight *= reach * exp(-abs(level_of(its.rgb - own.rgb)) / leeway);
            weight *= offset.x != 0 && offset.y != 0 ? 0.5 : 0.7;
            radiance += its.rgb * weight;
            tilt += unpack_halves(estimate.tilt).xyz * weight;
            variance += square(its.a * weight);
            total += weight;
        }
    }
    push.target.at[index] =
        Estimate(pack_halves(vec4(radiance, sqrt(variance)) / total), pack_halves(vec4(tilt / total, 0)));
}
