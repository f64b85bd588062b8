// Paints a panorama of the Earth's air for a sun of one lux that stands over -Z. Light scatters once off molecules and
// dust, and a fitted term stands for the rest. Lengths are kilometres, and vectors hold molecules, dust and ozone.
#include "surroundings/panorama.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(AtmospherePush);

const float earth = 6360.0;
const float eye_height = 0.3;
const vec3 scale_heights = vec3(8, 1.2, 25);
const vec3 molecules = vec3(5.8, 13.6, 33.1) * 1e-3;
const vec3 ozone = vec3(0.65, 1.7, 0.085) * 0.55e-3;
const float clear_dust = 0.012;
const float dust_extinction = 1.1; // for each unit that it scatters
const float top_of_the_air = 70.0;
const int steps = 24;

vec3 extinction(vec3 amounts) {
    return molecules * amounts.x + dust_extinction * clear_dust * push.haze * amounts.y + ozone * amounts.z;
}

// The share of light that reaches a height from a direction, by an approximation of Chapman's function.
vec3 transmittance(float height, float up) {
    vec3 x = (earth + height) / scale_heights;
    vec3 level = sqrt(0.5 * pi * x);
    vec3 column = level / ((level - 1.0) * abs(up) + 1.0) * exp(-height / scale_heights);
    float lowest = (earth + height) * sqrt(saturate(1.0 - up * up)) - earth;
    if (up < 0.0) column = 2.0 * level * exp(min(-lowest / scale_heights, 20.0)) - column;
    return exp(-extinction(column * scale_heights));
}

// A fit to the light that arrives after scattering more than once. `up` is the sine of the sun's elevation there.
vec3 scattered_before(float height, float up) {
    const vec3 tint = vec3(0.8, 0.85, 1);
    float strength = mix(0.012, 0.057, saturate(1.6 * up));
    // It comes from higher up, where the sun sets later.
    vec3 sunlight = transmittance(height + 10.0, up + 0.07);
    float twilight = exp(15.0 * min(up, 0.0));
    return tint * strength * sunlight * twilight;
}

vec3 scattered(vec3 ray, vec3 sun) {
    float cosine = dot(ray, sun);
    float radius = earth + eye_height;
    float off_molecules = 3.0 / (16.0 * pi) * (1.0 + cosine * cosine);
    const float g = 0.76; // Henyey and Greenstein's asymmetry
    const float halo_strength = 0.6;
    float off_dust = halo_strength * (1.0 - g * g) / (4.0 * pi * pow(1.0 + g * g - 2.0 * g * cosine, 1.5));
    float span = sqrt(square(radius * ray.y) + top_of_the_air * (2.0 * radius + top_of_the_air)) - radius * ray.y;
    vec3 radiance = vec3(0);
    vec3 through = vec3(1);
    for (int index = 0; index < steps; ++index) {
        float middle = (float(index) + 0.5) / float(steps);
        vec3 point = vec3(0, radius, 0) + ray * span * middle * middle;
        float height = max(length(point) - earth, 0.0);
        float up = dot(normalize(point), sun);
        vec3 density = exp(-height / scale_heights);
        vec3 loss = extinction(density);
        vec3 gas = molecules * density.x;
        vec3 dust = vec3(clear_dust * push.haze * density.y);
        vec3 again = scattered_before(height, up);
        vec3 gained = transmittance(height, up) * (gas * off_molecules + dust * off_dust) + again * (gas + dust);
        vec3 kept = exp(-loss * span * 2.0 * middle / float(steps));
        radiance += through * gained * (1.0 - kept) / loss;
        through *= kept;
    }
    // A light's intensity is what reaches the ground, so a low sun was stronger above the air.
    float above_the_air = mix(4.2, 2.4, smoothstep(0.0, 0.6, sun.y));
    float adaptation_to_twilight = exp(clamp(-15.0 * sun.y, 0.0, 1.6));
    return radiance * above_the_air * adaptation_to_twilight;
}

void main() {
    vec3 ray = panorama_direction((vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(push.size));
    vec3 sun = vec3(0, sin(push.elevation), -cos(push.elevation));
    const vec3 night = vec3(0.0016, 0.0027, 0.006);
    const float least_rise = 0.012;
    vec3 above_ground = normalize(vec3(ray.x, max(ray.y, least_rise), ray.z));
    vec3 radiance = scattered(above_ground, sun) + night * (2.0 - saturate(ray.y));
    if (ray.y < 0.0) {
        const vec3 day_sky = vec3(0.04, 0.06, 0.1);
        const float horizon_sharpness = 14.0;
        float daylight = square(smoothstep(-0.2, 0.25, sun.y));
        vec3 lit = saturate(sun.y) / pi + day_sky * daylight + night;
        radiance = mix(push.ground_color * lit, radiance, exp(horizon_sharpness * ray.y));
    }
    imageStore(targets[push.target], ivec2(gl_GlobalInvocationID.xy), vec4(radiance, 1));
}
