// Whether the line between two points, of two views, goes through every opening that lies between those views. If not,
// they are neighbours in the picture alone.
bool joined(vec3 a, uint view_a, vec3 b, uint view_b) {
    const float plane_margin = 2e-3;   // metres
    const float outline_margin = 1.02; // half widths
    // With the eye nearer to the plane than this, in metres, floats cannot place the crossing.
    const float in_the_plane = 1e-4;
    bool through = true;
    WHILE(view_a != view_b && through) {
        // A view comes after its parent.
        uint view = max(view_a, view_b);
        uint parent = viewport.sights.at[view].parent;
        vec4 plane = point_plane(viewport.sights.at[view].nearness);
        float beyond_a = height_over(plane, a);
        float beyond_b = height_over(plane, b);
        float change = abs(beyond_a - beyond_b) > 1e-20 ? beyond_a - beyond_b : 1.0;
        vec3 crossing = mix(a, b, saturate(beyond_a / change));
        if (is_orthographic()) crossing.z = -1.0;
        vec2 across = abs(
            vec2(dot(viewport.sights.at[view].across_x, crossing), dot(viewport.sights.at[view].across_y, crossing)));
        float out_by = has(viewport.sights.at[view].flags, sight_ellipse) ? length(across) : max(across.x, across.y);
        bool reaches_plane = min(beyond_a, beyond_b) <= plane_margin * length(plane.xyz);
        through = reaches_plane && (out_by <= outline_margin || length(plane.xyz) * in_the_plane > 1.0);
        if (view == view_a)
            view_a = parent;
        else
            view_b = parent;
    }
    return through;
}
