// Reads a beam's shadow at the receiver.
#include "lighting/shadow_spot.glsl"

// The weighted share of four texels that is lit. `corner` is the point where they meet, relative to the receiver's.
float lit_share(Spot spot, vec2 point, vec2 corner, vec2 weights_x, vec2 weights_y) {
    vec4 casters = textureGather(sampler2D(textures[frame.atlas_image], samplers[sampler_nearest]), (point + corner) / float(frame.atlas_pages * page_size));
    // Each texel is compared with the receiver's plane under it, but never with less than the receiver: in a corner
    // that plane goes on inside the wall.
    vec4 rise = dot(corner, spot.slope) + vec4(-0.5, 0.5, 0.5, -0.5) * spot.slope.x + vec4(0.5, 0.5, -0.5, -0.5) * spot.slope.y;
    return dot(step(casters, spot.depth + max(rise, 0.0)), weights_x.xyyx * weights_y.yyxx);
}

vec4 spline_weights(float t) {
    float s = 1.0 - t;
    return vec4(s * s * s, 4.0 + t * t * (3.0 * t - 6.0), 4.0 + s * s * (3.0 * s - 6.0), t * t * t) / 6.0;
}

float unshadowed(uint beam, vec3 toward) {
    Spot spot = find_spot(beam, toward);
    uint entry = find_entry(hash_page(frame.beams.at[beam].identity, spot.key));
    uint page = entry == none ? none : frame.page_table.at[entry].page;
    if (page == none) return 1.0;
    vec2 point = page_origin(page) + float(page_border) + spot.texel;
    vec2 t = fract(spot.texel - 0.5), corner = 0.5 - t;
    if (option(option_plain)) return lit_share(spot, point, corner, vec2(1.0 - t.x, t.x), vec2(1.0 - t.y, t.y));
    vec4 x = spline_weights(t.x), y = spline_weights(t.y);
    float share = 0.0;
    for (int quarter = 0; quarter < 4; ++quarter) {
        bvec2 far = bvec2(quarter & 1, quarter & 2);
        share += lit_share(spot, point, corner + vec2(far) * 2.0 - 1.0, far.x ? x.zw : x.xy, far.y ? y.zw : y.xy);
    }
    return share;
}
