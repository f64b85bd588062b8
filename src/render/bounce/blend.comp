// Blends each raw sample with the history of the same surface, from wherever that was in the last picture.
#include "bounce/denoise.glsl"

ivec2 texel;
Site site;

vec2 in_last_picture(vec3 point) {
    vec3 before = map_point(viewport.sights.at[site.view].previous_eye_from_eye, point);
    float depth = max(-before.z, 1e-6);
    return viewport.centre - viewport.centre_motion +
           before.xy * vec2(1, -1) * viewport.previous_focal / spread_at(depth);
}

// How sharply the surface bends, in radians a metre.
float curvature() {
    const int texels_apart = 2;
    float most = 0.0;
    FOR(int side = 0; side < 2; ++side) {
        Site other = site_at(push.grid, texel + ivec2(1 - side, side) * texels_apart);
        if (likeness(signal_diffuse, site, other) > 0.0)
            most = max(most, distance(site.normal, other.normal) / max(distance(site.point, other.point), 1e-6));
    }
    return most;
}

// Where the texel's light was in the last picture. Diffuse light goes with its surface. A reflection goes with its
// image, which lies up to its `echo` behind the surface, and lit fog with the air on the way there.
vec2 origin_of_light(float echo) {
    uvec2 pixel = pixel_of_texel(push.grid, texel);
    vec2 on_surface = vec2(pixel) + 0.5 - velocity_at(ivec2(pixel));
    if (push.grid.signal == signal_diffuse) return on_surface;
    if (push.grid.signal == signal_fog) {
        const float farthest_air = 8.0;
        return in_last_picture(point_on(pixel_ray(pixel), min(-site.point.z / 2.0, farthest_air)));
    }
    bool has_moved = !site.is_blended && distance(on_surface, in_last_picture(site.point)) > 1.0;
    if (has_moved) return on_surface;
    float behind = echo / (1.0 + 2.0 * curvature() * echo) * square(1.0 - site.roughness / roughest_reflection);
    return in_last_picture(site.point + normalize(direction_of(site.point)) * behind);
}

// Whether an old guide shows the same surface. `point` and `normal` are the site's, in the last eye's coordinates.
bool is_same_surface(Site old, vec3 point, vec3 normal) {
    const float depth_leeway = 0.04;
    const float least_cosine = 0.8;
    if (push.grid.signal == signal_fog) return old.exists && abs(log(old.point.z / point.z)) < 8.0 * depth_leeway;
    float leeway = depth_leeway * (is_orthographic() ? 1.0 : -point.z) + footprint_at(site) * float(push.grid.stride);
    return old.exists && old.space == site.space && dot(old.face_normal, normal) > least_cosine &&
           abs(dot(old.point - point, normal)) < leeway;
}

SignalHistory followed_history(float echo) {
    bool stands = push.continuity == history_stands;
    Affine previous_eye_from_eye = Affine(vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0));
    if (!stands) previous_eye_from_eye = viewport.sights.at[site.view].previous_eye_from_eye;
    vec3 point = map_point(previous_eye_from_eye, site.point);
    vec3 normal = normalize(map_vector(previous_eye_from_eye, site.face_normal));
    vec2 old_from_new = vec2(push.old_size) / vec2(push.grid.size);
    vec2 from = vec2(texel);
    if (!stands) from = (in_texels(push.grid, origin_of_light(echo)) + 0.5) * old_from_new - 0.5;
    from = clamp(from, vec2(-2), vec2(push.old_size) + 1.0);

    SignalHistory sum = no_history;
    vec3 tilt = vec3(0);
    float total = 0.0;
    FOR(int tap = 0; tap < 4; ++tap) {
        ivec2 old = ivec2(floor(from)) + ivec2(tap & 1, tap >> 1);
        if (is_in(push.old_size, old)) {
            uint index = uint(old.y) * push.old_size.x + uint(old.x);
            vec3 ray = pixel_ray(pixel_of_texel(push.grid, ivec2((vec2(old) + 0.5) / old_from_new)));
            // At an edge the nearest texel may show another surface, and then even a far one is better than none.
            const float least_nearness = 1e-3;
            vec2 nearness = max(1.0 - abs(vec2(old) - from), least_nearness);
            SignalHistory past = push.history.at[index];
            if (past.count > 0.0 && is_same_surface(site_of_guide(push.old_guides.at[index], ray), point, normal)) {
                float weight = nearness.x * nearness.y;
                sum.mean += past.mean * weight;
                sum.count += past.count * weight;
                sum.square += past.square * weight;
                sum.recent += past.recent * weight;
                tilt += unpack_halves(past.tilt).xyz * weight;
                total += weight;
            }
        }
    }
    if (total == 0.0) return no_history;
    // The transpose turns it back into this eye's axes.
    tilt = mat3(previous_eye_from_eye.x.xyz, previous_eye_from_eye.y.xyz, previous_eye_from_eye.z.xyz) * tilt / total;
    return SignalHistory(sum.mean / total, sum.count / total, pack_halves(vec4(tilt, 0)), sum.square / total,
                         sum.recent / total);
}

float most_samples() {
    const float in_a_still = 4096.0;
    const float in_calm = 64.0;
    const float amid_change = 32.0;
    const float in_a_mirror = 4.0;
    const float in_fog = 16.0;
    if (push.continuity == history_stands) return in_a_still;
    if (push.grid.signal == signal_fog) return in_fog;
    float most = push.watches != 0u ? amid_change : in_calm;
    return push.grid.signal == signal_diffuse ? most : mix(in_a_mirror, most, site.roughness / roughest_reflection);
}

void main() {
    texel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in(push.grid.size, texel)) return;
    uint index = texel_index(push.grid, texel);
    site = site_at(push.grid, texel);
    SignalHistory past = no_history;
    if (site.exists) {
        vec4 radiance = unpack_halves(push.source.at[index].radiance);
        vec4 tilt_and_echo = unpack_halves(push.source.at[index].tilt);
        if (push.continuity != history_cut) past = followed_history(tilt_and_echo.w);
        if (radiance.a > 0.0) {
            float count = min(past.count + 1.0, most_samples());
            float level = level_of(radiance.rgb);
            vec3 tilt = mix(unpack_halves(past.tilt).xyz, tilt_and_echo.xyz, 1.0 / count);
            past = SignalHistory(mix(past.mean, radiance.rgb, 1.0 / count), count, pack_halves(vec4(tilt, 0)),
                                 mix(past.square, level * level, 1.0 / count),
                                 mix(past.recent, level, max(1.0 / count, 1.0 - recent_kept)));
        }
    }
    push.blended.at[index] = past;
}
