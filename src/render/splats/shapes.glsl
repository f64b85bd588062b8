// Where splats are in the picture.

vec2 pixel_at(vec3 point) {
    return point.xy * vec2(1, -1) * (viewport.focal / spread_at(-point.z)) + viewport.centre;
}
vec3 ray_at(vec2 pixel) {
    return vec3((pixel - viewport.centre) * vec2(1, -1) / viewport.focal, -1);
}

// From a ray to a point, across the eye's axis.
vec2 aside_of(vec3 point, vec3 ray) {
    return point.xy - ray.xy * spread_at(-point.z);
}

// How far from one point to another the line through them comes nearest to a ray.
float nearest_share(vec3 start, vec3 end, vec3 ray) {
    vec2 from = aside_of(start, ray);
    vec2 along = aside_of(end, ray) - from;
    return -dot(from, along) / max(dot(along, along), 1e-30);
}

// A line that is thinner than this many pixels from its middle to its edge is drawn so, and fainter.
float least_half_width(uint flags) {
    const float least = 0.65;
    return has(flags, look_laser) ? least * halo_widths : least;
}

// The radius in pixels of a segment at a depth, before that.
float half_width_at(uint flags, float radius, float depth) {
    return has(flags, look_hairline) ? radius : radius * viewport.focal / spread_at(depth);
}

// The pixels from a segment's middle past which it adds nothing.
float reach_at(uint flags, float radius, float depth) {
    return max(half_width_at(flags, radius, depth), least_half_width(flags)) + 1.0;
}
