// Makes a segment of each knot and the next, for every view that sees them.
#include "splats/binning.glsl"
#include "splats/images.glsl"
layout(local_size_x = 64) in;
PUSH(SegmentsPush);

StrokeRecord stroke;

// One end of a segment.
struct End {
    vec3 position;
    float radius;
    vec4 color;
    float along;
    bool is_open;
    bool goes_on;
};

End end_at(uint index, bool goes_on) {
    Knot knot = stroke.knots.at[index];
    return End(knot.position, knot.radius, unpack_halves(knot.color) * stroke.tint, knot.along,
               has(knot.flags, knot_at_opening), goes_on);
}

End end_between(End a, End b, float share) {
    return End(mix(a.position, b.position, share), mix(a.radius, b.radius, share), mix(a.color, b.color, share),
               mix(a.along, b.along, share), true, false);
}

// Keeps what is in front of a plane. Returns false if nothing is.
bool clip(vec4 plane, inout End start, inout End end) {
    vec2 heights = vec2(height_over(plane, start.position), height_over(plane, end.position));
    if (heights.x < 0.0 && heights.y < 0.0) return false;
    if (heights.x < 0.0) start = end_between(end, start, heights.y / (heights.y - heights.x));
    if (heights.y < 0.0) end = end_between(start, end, heights.x / (heights.x - heights.y));
    return true;
}

Affine eye_from_stroke(uint view) {
    precise vec3 origin =
        (stroke.anchor_hi - viewport.views.at[view].anchor_hi) + (stroke.anchor_lo - viewport.views.at[view].anchor_lo);
    return compose(viewport.views.at[view].eye_from_offset, with_translation(stroke.offset_from_local, origin));
}

// A line has no velocity of its own, so it keeps a history only while it and the eye stand still.
float fleeting_at(uint view, vec3 point) {
    float moved = distance(map_point(viewport.sights.at[view].previous_eye_from_eye, point), point);
    return has(stroke.flags, look_moving) ? 1.0 : saturate(moved * viewport.focal / spread_at(-point.z));
}

// Returns false if the view does not show it.
bool make_segment(uint index, uint view, out Segment segment, out uvec4 pixels) {
    uint last = has(stroke.knots.at[index].flags, knot_joins_next) ? index + 1u : index;
    End start = end_at(index, index > 0u && has(stroke.knots.at[max(index, 1u) - 1u].flags, knot_joins_next));
    End end = end_at(last, has(stroke.knots.at[last].flags, knot_joins_next));
    if (!clip(stroke.cut, start, end)) return false;
    Affine eye_from_local = eye_from_stroke(view);
    start.position = map_point(eye_from_local, start.position);
    end.position = map_point(eye_from_local, end.position);
    if (!clip(vec4(0, 0, -1, -viewport.near), start, end)) return false;

    bool hairline = has(stroke.flags, look_hairline);
    segment.radii = vec2(start.radius, end.radius) / (hairline ? 1.0 : viewport.sights.at[view].scale);
    vec2 depths = -vec2(start.position.z, end.position.z);
    float radius = max(segment.radii.x, segment.radii.y);
    vec2 reaches = vec2(reach_at(stroke.flags, radius, depths.x), reach_at(stroke.flags, radius, depths.y));
    vec2 from = pixel_at(start.position);
    vec2 to = pixel_at(end.position);
    vec2 nearest = depths - 2.0 * reaches * vec2(spread_at(depths.x), spread_at(depths.y)) / viewport.focal;
    if (!find_pixels(view, min(from - reaches.x, to - reaches.y), max(from + reaches.x, to + reaches.y),
                     min(nearest.x, nearest.y), pixels))
        return false;

    segment.start = start.position;
    segment.end = end.position;
    segment.before = map_point(eye_from_local, stroke.knots.at[index - uint(start.goes_on)].position);
    segment.after = map_point(eye_from_local, stroke.knots.at[last + uint(end.goes_on)].position);
    segment.view = view;
    segment.flags = stroke.flags | (start.is_open ? splat_open_start : 0u) | (end.is_open ? splat_open_end : 0u) |
                    (start.goes_on ? splat_has_before : 0u) | (end.goes_on ? splat_has_after : 0u);
    segment.order = stroke.order + index;
    segment.image = image_of(stroke.material);
    segment.along = vec2(start.along, end.along);
    segment.colors = uvec4(pack_halves(start.color), pack_halves(end.color));
    segment.feather = stroke.feather;
    segment.fleeting = fleeting_at(view, (start.position + end.position) / 2.0);
    segment.lights = uvec4(0);
    return true;
}

void add_batch(uvec2 batch) {
    stroke = push.strokes.at[batch.x];
    uint index = batch.y + gl_LocalInvocationIndex;
    bool draws = index < stroke.count && has(stroke.knots.at[index].flags, knot_joins_next | knot_is_dot);
    uvec2 views = views_of(push.targets, stroke.space);
    FOR(uint listed = views.x; listed < views.y; ++listed) {
        Segment segment;
        uvec4 pixels = uvec4(0);
        bool shown = false;
        if (draws) shown = make_segment(index, push.targets.views.at[listed], segment, pixels);
        uint place = append(list_segments, shown, group_size, 0u);
        if (place != none) pass.segments.at[place] = segment;
        bin_splat(push.targets, place == none ? none : first_segment + place, pixels,
                  -(segment.start.z + segment.end.z) / 2.0);
    }
}

void main() {
    FOR(uint batch = gl_WorkGroupID.x; batch < push.batch_count; batch += gl_NumWorkGroups.x)
        add_batch(push.batches.at[batch]);
}
