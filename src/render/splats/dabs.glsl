// What a splat leaves on one pixel.
#include "splats/images.glsl"
#include "splats/shapes.glsl"

struct Dab {
    float depth;
    vec4 color;     // its light, and how much it hides
    float fleeting; // how little of the history holds where it shows
};

// A pixel's ray, and the opaque surface that it ends at.
struct Sightline {
    vec2 pixel;
    vec3 ray;
    uint view;
    float depth;
};

float depth_of_exit(uint view, vec3 ray) {
    return view == 0u ? -huge : depth_of(dot(viewport.sights.at[view].nearness, ray));
}

// Whether the ray is in a view at a depth, give or take some slack.
bool is_in_view(Sightline line, uint view, float depth, float slack) {
    if (line.view < view || line.view >= viewport.sights.at[view].end) return false;
    if (depth + slack < depth_of_exit(view, line.ray)) return false;
    if (line.view == view) return true;
    uint next = line.view;
    FOR(uint parent = viewport.sights.at[next].parent; parent != view; parent = viewport.sights.at[next].parent)
        next = parent;
    return depth - slack < depth_of_exit(next, line.ray);
}

vec3 blend_lights(uvec4 corners, vec2 shares) {
    return mix(mix(unpack_light(corners.x), unpack_light(corners.y), shares.x),
               mix(unpack_light(corners.z), unpack_light(corners.w), shares.x), shares.y);
}

vec4 premultiplied(vec4 color, uint flags) {
    float alpha = saturate(color.a);
    return vec4(color.rgb * alpha, has(flags, look_additive) ? 0.0 : alpha);
}

#define SPRITE pass.sprites.at[index]

vec4 read_frame(uint index, uint frame, vec2 own) {
    uvec2 frames = unpack_pixel(SPRITE.frames);
    frame %= frames.x * frames.y;
    return read_image(SPRITE.image, (vec2(frame % frames.x, frame / frames.x) + own * 0.5 + 0.5) / vec2(frames),
                      SPRITE.level);
}

vec4 picture_of_sprite(uint index, vec2 own) {
    if (SPRITE.image == none) return vec4(1, 1, 1, square(saturate(1.0 - dot(own, own))));
    uint frame = uint(SPRITE.frame);
    float onward = fract(SPRITE.frame);
    vec4 color = read_frame(index, frame, own);
    if (onward == 0.0) return color;
    vec4 next = read_frame(index, frame + 1u, own);
    float alpha = mix(color.a, next.a, onward);
    return vec4(mix(color.rgb, next.rgb, onward * next.a / max(alpha, 1e-6)), alpha);
}

bool dab_of_sprite(uint index, Sightline line, out Dab dab) {
    vec4 rows = SPRITE.own_from_pixel;
    vec2 offset = line.pixel - SPRITE.centre;
    vec2 own = vec2(dot(rows.xy, offset), dot(rows.zw, offset));
    dab.depth = SPRITE.depth;
    if (max(abs(own.x), abs(own.y)) >= 1.0 || dab.depth >= line.depth) return false;
    if (viewport.view_count > 1u && !is_in_view(line, SPRITE.view, dab.depth, 0.0)) return false;

    vec4 color = unpack_halves(SPRITE.color) * picture_of_sprite(index, own);
    color.a *= smoothstep(0.0, 1.0, min(line.depth - dab.depth, SPRITE.soft) / SPRITE.soft);
    if (dot(SPRITE.cut, vec3(own, 1)) < 0.0) color.a *= SPRITE.share_beyond;
    if (color.a <= 0.0) return false;
    if (has(SPRITE.flags, look_lit)) color.rgb *= blend_lights(SPRITE.lights, smoothstep(-1.0, 1.0, own));
    dab.color = premultiplied(color, SPRITE.flags);
    // A large particle changes little from one frame to the next, and a small one is somewhere else.
    const float fleeting_radius = 6.0;
    dab.fleeting = saturate(fleeting_radius * length(rows.xy));
    return true;
}

// Of the segments that meet at a knot, only the nearest draws a pixel.
bool is_nearest_segment(Segment segment, vec3 ray, float share, float gap) {
    if (has(segment.flags, splat_has_after)) {
        if (share > 1.0) return false;
        float next = nearest_share(segment.end, segment.after, ray);
        if (next > 0.0 && length(aside_of(mix(segment.end, segment.after, min(next, 1.0)), ray)) < gap) return false;
    }
    if (!has(segment.flags, splat_has_before)) return true;
    float earlier = nearest_share(segment.before, segment.start, ray);
    if (earlier > 1.0) return true;
    return share > 0.0 && gap <= length(aside_of(mix(segment.before, segment.start, max(earlier, 0.0)), ray));
}

// A white-hot core in a coloured glow. `across` is 1 at the glow's edge.
vec3 laser_light(vec3 color, float across) {
    const float halo_strength = 0.1;
    const float white_heat = 0.3;
    float core = exp(-2.0 * square(across * halo_widths));
    float fall = saturate(1.0 - across);
    return color * (core + halo_strength * fall * fall * fall) + max3(color) * white_heat * core * core;
}

// The strands of a rope, which fade as they grow too fine for the pixels.
float twist_shade(float along, float across, float half_width) {
    const float groove_darkness = 0.6;
    float groove = 1.0 - abs(sin(pi * along + asin(clamp(across, -1.0, 1.0))));
    const float mean_groove = 0.227; // of its square
    return 1.0 - groove_darkness * mix(mean_groove, groove * groove, ramp(1.0, 3.0, half_width));
}

// `across` runs from -1 to 1, and the half width is in pixels.
vec4 color_of_segment(Segment segment, float share, float across, float half_width) {
    vec4 color = mix(unpack_halves(segment.colors.xy), unpack_halves(segment.colors.zw), share);
    if (has(segment.flags, look_laser)) return vec4(laser_light(color.rgb, abs(across)), color.a);
    color.a *= saturate((1.0 - abs(across)) * half_width + 0.5);
    if (segment.feather > 0.0) color.a *= smoothstep(0.0, segment.feather, 1.0 - abs(across) + 0.5 / half_width);
    float along = mix(segment.along.x, segment.along.y, share);
    if (segment.image != none) {
        float level = level_for(segment.image, vec2(huge, 2.0 * half_width));
        color *= read_image(segment.image, vec2(fract(along), 0.5 - 0.5 * across), level);
    }
    if (has(segment.flags, look_twisted)) color.rgb *= twist_shade(along, across, half_width);
    const float rim_darkness = 0.5;
    if (has(segment.flags, look_round)) color.rgb *= 1.0 - rim_darkness * square(saturate(abs(across)));
    if (has(segment.flags, look_lit))
        color.rgb *= blend_lights(segment.lights, vec2(saturate(across * 0.5 + 0.5), share));
    return color;
}

bool dab_of_segment(Segment segment, Sightline line, out Dab dab) {
    float free_share = nearest_share(segment.start, segment.end, line.ray);
    float share = saturate(free_share);
    vec3 point = mix(segment.start, segment.end, share);
    vec2 aside = aside_of(point, line.ray);
    float pixel = spread_at(-point.z) / viewport.focal;
    float true_half_width = half_width_at(segment.flags, mix(segment.radii.x, segment.radii.y, share), -point.z);
    float half_width = max(true_half_width, least_half_width(segment.flags));
    float gap = length(aside);
    // Its near side decides what hides it, so one that lies on a surface is seen.
    float radius = half_width * pixel;
    dab.depth = -point.z;
    if (gap >= radius + 0.5 * pixel || dab.depth - 2.0 * radius >= line.depth) return false;
    if (!is_nearest_segment(segment, line.ray, free_share, gap)) return false;

    // At an opening the other side's segment takes over across the line, and not along the opening's plane.
    bool open_start = has(segment.flags, splat_open_start);
    bool open_end = has(segment.flags, splat_open_end);
    if ((open_start && free_share < 0.0) || (open_end && free_share >= 1.0)) return false;
    float to_opening =
        min(open_start ? distance(point, segment.start) : huge, open_end ? distance(point, segment.end) : huge);
    const float radii_of_slack = 8.0;
    float slack = to_opening < radii_of_slack * radius ? radii_of_slack * radius : 0.0;
    if (viewport.view_count > 1u && !is_in_view(line, segment.view, dab.depth, slack)) return false;

    vec2 heading = aside_of(segment.end, line.ray) - aside_of(segment.start, line.ray);
    float across = (heading.y * aside.x > heading.x * aside.y ? gap : -gap) / radius;
    vec4 color = color_of_segment(segment, share, across, half_width);
    color.a *= true_half_width / half_width;
    dab.color = premultiplied(color, segment.flags);
    dab.fleeting = segment.fleeting;
    return true;
}

// Returns false if the splat leaves nothing.
bool dab_of(uint splat, Sightline line, out Dab dab) {
    if (splat < first_segment) return dab_of_sprite(splat, line, dab);
    return dab_of_segment(pass.segments.at[splat - first_segment], line, dab);
}
