// Follows each pixel's ray through the view tree's openings, and keeps the last view that it reaches.
LARGE_GROUPS;

// In pixels. Rounding differs between a triangle's edge and an opening's, so an exact opening would leave pinholes
// beside a rim that meets it. A plain picture grows only the eye's own openings: deep down, rims lie closer than pixels
// and the slivers add up.
float growth = 1.0 / 500.0;

bool passes(uint child, vec3 ray, float nearness, vec3 gradient) {
    vec3 across_x = viewport.sights.at[child].across_x;
    vec3 across_y = viewport.sights.at[child].across_y;
    vec2 across = vec2(dot(across_x, ray), dot(across_y, ray));
    float half_width = is_orthographic() ? 1.0 : nearness;
    vec2 half_width_slope = is_orthographic() ? vec2(0) : gradient.xy;
    if (has(viewport.sights.at[child].flags, sight_ellipse)) return length(across / half_width) <= 1.0;
    vec2 slope_x = abs(sign(across.x) * across_x.xy - half_width_slope);
    vec2 slope_y = abs(sign(across.y) * across_y.xy - half_width_slope);
    vec2 slack = vec2(slope_x.x + slope_x.y, slope_y.x + slope_y.y) * (growth / viewport.focal);
    return all(lessThanEqual(abs(across), half_width + slack));
}

// Where the list of a view's children starts for a pixel, or none.
uint cell_of(uint view, uvec2 pixel) {
    uint grid = viewport.sights.at[view].grid_size;
    if (grid == 0u) return none;
    vec4 mapping = viewport.sights.at[view].cell_from_pixel;
    uvec2 cell = uvec2(clamp((vec2(pixel) + 0.5) * mapping.xy + mapping.zw, 0.0, float(grid) - 0.5));
    return viewport.sights.at[view].first_cell + cell.y * grid + cell.x;
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, viewport.size))) return;
    vec3 ray = pixel_ray(pixel);
    uint view = 0u;
    float limit = is_orthographic() ? 0.0 : huge;
    WHILE(true) {
        if (option(option_counting)) atomicAdd(pass.view_counts.at[view].pixels, 1u);
        uint cell;
        uint nearest = none;
        WITH_ALIKE(parent, view) {
            cell = cell_of(parent, pixel);
        }
        if (cell == none) break;
        float best = is_orthographic() ? -huge : 0.0;
        WITH_ALIKE(list, cell) {
            uint end = viewport.cells.at[list + 1u];
            FOR(uint entry = viewport.cells.at[list]; entry < end; ++entry) {
                uint child = viewport.cells.at[entry];
                vec3 gradient = viewport.sights.at[child].nearness;
                float nearness = dot(gradient, ray);
                if (nearness > best && nearness <= limit && passes(child, ray, nearness, gradient)) {
                    nearest = child;
                    best = nearness;
                }
            }
        }
        if (nearest == none) break;
        view = nearest;
        limit = best;
        if (option(option_plain)) growth = 0.0;
    }
    pass.routes.at[pixel_index(pixel)] = view;
}
