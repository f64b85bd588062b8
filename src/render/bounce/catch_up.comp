// Keeps the blended history, and measures its noise over each texel's neighbours. Where their last few frames differ
// from their history by more than that noise explains, the light has changed, and most of the history is dropped.
#include "bounce/denoise.glsl"

const float samples_after_a_change = 4.0;

struct Neighbourhood {
    vec3 mean;
    float square;
    float recent;
    float weight;
};

Neighbourhood survey(ivec2 texel, Site site) {
    Neighbourhood sum = Neighbourhood(vec3(0), 0.0, 0.0, 0.0);
    int reach = push.grid.signal == signal_reflection ? 1 : 2;
    int side = 2 * reach + 1;
    FOR(int tap = 0; tap < side * side; ++tap) {
        ivec2 other = texel + ivec2(tap % side, tap / side) - reach;
        float weight = likeness(push.grid.signal, site, site_at(push.grid, other));
        if (weight > 0.0) {
            SignalHistory past = push.blended.at[texel_index(push.grid, other)];
            weight *= min(past.count, 1.0);
            sum.mean += past.mean * weight;
            sum.square += past.square * weight;
            sum.recent += past.recent * weight;
            sum.weight += weight;
        }
    }
    float share = 1.0 / max(sum.weight, 1e-20);
    return Neighbourhood(sum.mean * share, sum.square * share, sum.recent * share, sum.weight);
}

void follow_change(Neighbourhood around, float deviation, inout SignalHistory past) {
    const float standard_errors = 3.0;
    const float least_share = 0.06;
    // However noisy it is, light that has all but gone has changed.
    const float most_times_brighter = 5.0;
    float level = level_of(around.mean);
    float leeway = standard_errors * deviation / sqrt(max(around.weight, 1.0) * recent_samples) + least_share * level;
    float most = min(around.recent + leeway, around.recent * most_times_brighter);
    if (level <= most && level >= around.recent - leeway) return;
    past.count = min(past.count, samples_after_a_change);
    if (level <= most) return;
    float dimming = most / level;
    past.mean *= dimming;
    past.tilt = pack_halves(unpack_halves(past.tilt) * dimming);
    past.square *= dimming * dimming;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in(push.grid.size, texel)) return;
    uint index = texel_index(push.grid, texel);
    Site site = site_at(push.grid, texel);
    SignalHistory past = push.blended.at[index];
    if (site.exists) {
        Neighbourhood around = survey(texel, site);
        float deviation = sqrt(max(around.square - square(level_of(around.mean)), 0.0));
        if (push.watches != 0u) follow_change(around, deviation, past);
        // A few samples may all have missed the light, and then say nothing of their own noise.
        const float samples_to_trust = 4.0;
        const float distrust = 8.0;
        float error =
            deviation / sqrt(max(past.count, 1.0)) * mix(distrust, 1.0, saturate(past.count / samples_to_trust));
        push.target.at[index] =
            Estimate(pack_halves(vec4(past.count > 0.0 ? past.mean : around.mean, error)), past.tilt);
    }
    push.history.at[index] = past;
    push.old_guides.at[index] = push.grid.guides.at[index];
}
