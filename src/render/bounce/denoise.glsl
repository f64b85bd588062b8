// What the passes that denoise a signal share.
#include "bounce/guides.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(DenoisePush);

// Of `recent`, from one frame to the next.
const float recent_kept = 0.75;
// What that is worth in independent samples.
const float recent_samples = (1.0 + recent_kept) / (1.0 - recent_kept);

float level_of(vec3 radiance) {
    return dot(radiance, vec3(1.0 / 3.0));
}

const SignalHistory no_history = SignalHistory(vec3(0), 0.0, uvec2(0), 0.0, 0.0);
