// Lights each splat at four points, or a small one at one. A splat that finds a shadow page missing asks for it, and is
// lit `again` once that is drawn.
#include "bounce/guides.glsl"
#include "common/finishes.glsl"
#include "lighting/beams.glsl"
#include "lighting/environment.glsl"
#include "splats/shapes.glsl"
#ifdef SHADOWS
#include "lighting/shadow_filter.glsl"
#endif
layout(local_size_x = 64) in;
PUSH(SplatLightPush);

// Where a splat is lit, in the eye's coordinates.
struct LightPoint {
    vec3 position;
    vec3 normal;
    float blur; // the width of the shadows' texels there, at least
};

vec3 light;
bool waiting;

// Light wraps round a cloud, and most of all shines through it toward the eye.
float cloud_response(vec3 toward) {
    const float even = 0.55;
    const float from_the_lit_side = 0.35;
    const float from_behind = 0.7;
    float behind = saturate(-dot(toward, receiver.toward_eye));
    return even + from_the_lit_side * dot(toward, receiver.normal) + from_behind * square(square(behind));
}

void visit_beam(uint beam, vec3 toward, float strength) {
#ifdef SHADOWS
    if (has(lights.beams.at[beam].flags, beam_shadows)) {
        receiver.face_normal = toward;
        Spot spot = find_spot(beam, toward, push.shadow_texel);
        receiver.face_normal = vec3(0);
        uint page = find_page(beam, spot.key);
        waiting = waiting || (page == none && push.again == 0u);
        if (page != none && !waiting) strength *= unshadowed(spot, page);
    }
#endif
    const float wrap = 0.25;
    float response = push.of_segments != 0u ? ramp(-wrap, 1.0, dot(toward, receiver.normal)) : cloud_response(toward);
    light += lights.beams.at[beam].intensity * (strength * response / pi);
}

// With bounced light it takes that of the surface behind it, if that is in its own space.
vec3 light_from_all_round(vec3 position) {
    Grid grid = push.bounced.grid;
    if (grid.stride != 0u) {
        vec2 pixel = viewport.centre + position.xy * vec2(1, -1) * viewport.focal / spread_at(max(-position.z, 1e-6));
        ivec2 texel = ivec2(clamp(round(in_texels(grid, pixel)), vec2(0), vec2(grid.size) - 1.0));
        Site behind = site_at(grid, texel);
        if (behind.exists && behind.space == (lights.zones.at[receiver.zone].space & 0xFFFFu))
            return unpack_halves(push.bounced.estimates.at[texel_index(grid, texel)].radiance).rgb;
    }
    return ambience_at(receiver.zone, receiver.position, receiver.normal, vec4(receiver.normal, 1), vec4(-1)).diffuse;
}

uint light_at(uint view, LightPoint point) {
    Affine zone_from_eye = viewport.sights.at[view].zone_from_eye;
    receiver.view = view;
    receiver.flags = surface_layered; // light from behind counts
    receiver.zone = viewport.sights.at[view].zone;
    receiver.position = map_point(zone_from_eye, point.position);
    receiver.normal = to_zone(point.normal);
    receiver.face_normal = vec3(0);
    receiver.toward_eye = -to_zone(direction_of(point.position));
    receiver.footprint =
        max(spread_at(-point.position.z) / viewport.focal, point.blur) * viewport.sights.at[view].scale;
    receiver.lit = true;
    light = vec3(0);
    visit_beams();
    light += light_from_all_round(point.position);
    return pack_light(any(isnan(light)) ? vec3(0) : light);
}

mat2 axes_of(Sprite sprite) {
    return inverse(transpose(mat2(sprite.own_from_pixel)));
}

bool is_small(Sprite sprite) {
    const float pixels = 4.0;
    return length(axes_of(sprite)[1]) < pixels;
}

// A sprite is lit as a ball, and on its own side of an opening that it is half-way through.
LightPoint point_of(Sprite sprite, uint corner) {
    const float clear_of_the_opening = 5e-3; // metres
    const float texels_in_a_radius = 8.0;
    vec2 own = is_small(sprite) ? vec2(0) : vec2(corner & 1u, corner >> 1) - 0.5;
    mat2 axes = axes_of(sprite);
    float radius = length(axes[0]);
    vec3 normal = normalize(vec3(axes * own * vec2(1, -1), radius / 2.0));
    float shortfall = clear_of_the_opening - dot(sprite.cut, vec3(own, 1));
    float steepness = dot(sprite.cut.xy, sprite.cut.xy);
    if (shortfall > 0.0 && steepness > 0.0) own = clamp(own + sprite.cut.xy * shortfall / steepness, -1.0, 1.0);
    float blur = radius * spread_at(sprite.depth) / (viewport.focal * texels_in_a_radius);
    return LightPoint(point_on(ray_at(sprite.centre + axes * own), sprite.depth), normal, blur);
}

LightPoint point_of(Segment segment, uint corner) {
    const float inside_the_ends = 0.02;
    const float tube_side = 1.2; // the slope of the normal at which a tube is lit
    vec3 position = mix(segment.start, segment.end, corner < 2u ? inside_the_ends : 1.0 - inside_the_ends);
    vec3 toward_eye = -normalize(direction_of(position));
    vec3 side = unit_or(cross(toward_eye, segment.end - segment.start), vec3(0)) * ((corner & 1u) == 0u ? -1.0 : 1.0);
    float radius = has(segment.flags, look_hairline) ? 0.0 : segment.radii[corner >> 1];
    return LightPoint(position + toward_eye * radius * 0.5, normalize(toward_eye + side * tube_side), radius);
}

bool wants_light(uint flags) {
    return has(flags, push.again != 0u ? splat_waiting : look_lit);
}

void light_splat(uint index) {
    bool is_segment = push.of_segments != 0u;
    uint flags = is_segment ? pass.segments.at[index].flags : pass.sprites.at[index].flags;
    if (!wants_light(flags)) return;
    uint view = is_segment ? pass.segments.at[index].view : pass.sprites.at[index].view;
    uint corners = !is_segment && is_small(pass.sprites.at[index]) ? 1u : 4u;
    waiting = false;
    uvec4 lights_found = uvec4(0);
    FOR(uint corner = 0u; corner < corners; ++corner) {
        uint found = light_at(view, is_segment ? point_of(pass.segments.at[index], corner)
                                               : point_of(pass.sprites.at[index], corner));
        lights_found = mix(lights_found, uvec4(found), greaterThanEqual(uvec4(0, 1, 2, 3), uvec4(corner)));
    }
    if (waiting) flags |= splat_waiting;
    if (is_segment) {
        pass.segments.at[index].lights = lights_found;
        pass.segments.at[index].flags = flags;
    } else {
        pass.sprites.at[index].lights = lights_found;
        pass.sprites.at[index].flags = flags;
    }
}

void main() {
    uint end = list_length(push.of_segments != 0u ? list_segments : list_sprites);
    FOR(uint index = gl_GlobalInvocationID.x; index < end; index += gl_NumWorkGroups.x * group_size) light_splat(index);
}
