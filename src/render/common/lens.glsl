// The eye's rays, in its own coordinates. A ray is (x, y, -1). For a perspective lens that is its direction from the
// origin. For an orthographic one, it starts at (x, y, 0) and runs along -Z. Its parameter is the depth.

bool is_orthographic() {
    return option(option_orthographic);
}

vec3 pixel_ray(uvec2 pixel) {
    return vec3((vec2(pixel) + 0.5 - viewport.centre) * vec2(1, -1) / viewport.focal, -1);
}
vec3 direction_of(vec3 ray) {
    return is_orthographic() ? vec3(0, 0, -1) : ray;
}
vec3 point_on(vec3 ray, float depth) {
    return is_orthographic() ? vec3(ray.xy, -depth) : ray * depth;
}

// What a point's X and Y are divided by to give its ray's.
float spread_at(float depth) {
    return is_orthographic() ? 1.0 : depth;
}

// A plane is kept as the vector whose product with a ray is the nearness of the point where they meet. Nearness is one
// over the depth, or for an orthographic lens minus the depth. Either way it is linear in the ray.
float depth_of(float nearness) {
    return is_orthographic() ? -nearness : 1.0 / nearness;
}

// The plane through a point, with a normal of any length and sign.
vec3 ray_plane(vec3 normal, vec3 point, bool parallel) {
    float offset = dot(normal, point);
    return parallel ? -vec3(normal.xy, offset) / normal.z : normal / offset;
}

// The same plane for `height_over`, which is positive beyond it. Its normal is not a unit vector.
vec4 point_plane(vec3 plane) {
    return is_orthographic() ? vec4(plane.xy, -1, -plane.z) : vec4(plane, -1);
}

// The height over such a plane of a point that is twice as deep as the plane, which is at about this depth.
float height_of_whole_depth(float depth) {
    return is_orthographic() ? depth : 1.0;
}
