// Copies a finished picture with the overlay on it. Blending is on encoded values, as in other 2D drawing, where
// text keeps its weight on any background.
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(OverlayPush);

vec3 encode_srgb(vec3 linear) {
    return mix(linear * 12.92, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, greaterThan(linear, vec3(0.0031308)));
}

// The share of the pixel round a point that a quad covers.
float coverage(OverlayRecord quad, vec2 point) {
    vec2 overlap = clamp(min(point + 0.5, quad.area.zw) - max(point - 0.5, quad.area.xy), 0.0, 1.0);
    vec2 into_corner = max(quad.area.xy - point, point - quad.area.zw) + quad.corner_radius;
    bool in_corner = quad.corner_radius > 0.0 && all(greaterThan(into_corner, vec2(0)));
    float round_share = in_corner ? saturate(quad.corner_radius + 0.5 - length(into_corner)) : 1.0;
    return min(overlap.x * overlap.y, round_share);
}

// Bilinear. Each texel is weighed by its alpha, so that the colour of clear ones leaves no fringe.
vec4 filter_image(uint image, vec2 uv) {
    ivec2 size = textureSize(textures[image], 0);
    vec2 place = clamp(uv, 0.0, 1.0) * vec2(size) - 0.5;
    vec4 sum = vec4(0);
    for (int tap = 0; tap < 4; ++tap) {
        ivec2 offset = ivec2(tap % 2, tap / 2);
        vec2 shares = mix(1.0 - fract(place), fract(place), vec2(offset));
        vec4 texel = texelFetch(textures[image], clamp(ivec2(floor(place)) + offset, ivec2(0), size - 1), 0);
        sum += vec4(texel.rgb, 1) * texel.a * shares.x * shares.y;
    }
    return vec4(sum.rgb / max(sum.a, 1e-9), sum.a);
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, push.size))) return;
    vec2 point = vec2(pixel) + 0.5;
    vec3 shown = vec3(0);
    if (push.picture != none) shown = texelFetch(textures[push.picture], ivec2(pixel), 0).rgb;
    uvec2 tile = gl_WorkGroupID.xy * tile_side / overlay_tile;
    uint list = tile.y * ((push.size.x + overlay_tile - 1u) / overlay_tile) + tile.x;
    uint end = push.tiles.at[list + 1u];
    FOR(uint entry = push.tiles.at[list]; entry < end; ++entry) {
        OverlayRecord quad = push.quads.at[push.tiles.at[entry]];
        float covered = coverage(quad, point);
        if (covered > 0.0) {
            vec2 along = clamp((point - quad.area.xy) / (quad.area.zw - quad.area.xy), 0.0, 1.0);
            vec4 color = quad.color;
            if (quad.image != none) color *= filter_image(quad.image, mix(quad.uvs.xy, quad.uvs.zw, along));
            shown = mix(shown, encode_srgb(clamp(color.rgb, 0.0, 1.0)), saturate(color.a) * covered);
        }
    }
    imageStore(targets[push.target], ivec2(pixel), vec4(shown, 1));
}
