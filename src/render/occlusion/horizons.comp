// Finds each surface's horizon on both sides of two lines across the picture, and integrates the cosine between them,
// as in ground-truth ambient occlusion (Jimenez and others, 2016). The nine cells of any 3 by 3 block take different
// lines.
#include "occlusion/occlusion.glsl"

const float radius_in_space = 0.9; // metres
const float widest = 0.3;          // of the focal length, or of an orthographic picture's height
const int slices = 2;
const int steps = 3;

uint view;
vec3 position;
vec3 normal;
vec3 toward_eye;
float radius;

// How much a point counts as an occluder. It lies `span` away along the unit vector `way`, on a face with this normal.
float occluder_weight(vec3 way, float span, vec3 its_normal) {
    // In radii.
    const float counts_fully_to = 2.0 / 3.0;
    const float counts_to = 4.0 / 3.0;
    // What is all but level does not count, so that a curved mesh's facets do not. These are sines.
    const float level_to = 1.0 / 16.0;
    const float risen_from = 3.0 / 16.0;
    // Nor does a face that is turned away, which this surface cannot see: it would leave a halo.
    const float turned_away = 1.0 / 3.0;
    float near = ramp(counts_to, counts_fully_to, span / radius);
    float risen = ramp(level_to, risen_from, dot(way, normal));
    return near * risen * ramp(turned_away, 0.0, dot(way, its_normal));
}

// The cosine from the eye's direction to the horizon, which starts at `level`. `reach` is in cells.
float horizon_toward(ivec2 cell, vec2 reach, float along, float level) {
    float horizon = level;
    for (int step = 0; step < steps; ++step) {
        float share = square((float(step) + along) / float(steps));
        ivec2 other = nearest_cell(cell + ivec2(round(normalize(reach) + reach * share)));
        uvec2 found = push.guides.at[cell_index(other)];
        vec3 point = position_of(other, found);
        float span = max(distance(point, position), 1e-20);
        vec3 way = (point - position) / span;
        float weight = occluder_weight(way, span, normal_of(found));
        float height = mix(level, dot(way, toward_eye), found.x == 0u ? 0.0 : weight);
        if (height > horizon && joined(position, view, point, view_in(found.y))) horizon = height;
    }
    return min(horizon, 1.0);
}

// Four times the integral from the eye's direction to a horizon. `lean` is the normal's cosine and sine from that
// direction, toward the horizon's side.
float arc(float horizon, vec2 lean) {
    float sine = sqrt(saturate(1.0 - horizon * horizon));
    return 2.0 * (lean.x * sine * sine + lean.y * (acos(horizon) - sine * horizon));
}

float open_share(ivec2 cell, uvec2 guide) {
    view = view_in(guide.y);
    position = position_of(cell, guide);
    normal = normal_of(guide);
    toward_eye = normalize(-direction_of(position));
    float most = widest * (is_orthographic() ? float(viewport.size.y) / viewport.focal : -position.z);
    radius = min(radius_in_space / viewport.sights.at[view].scale, most);
    float cells = radius * viewport.focal / (2.0 * spread_at(-position.z));
    int place = cell.x % 3 + cell.y % 3 * 3;
    // The fractions of the golden ratio and of the root of two.
    vec2 drift = vec2(fraction_of(0x9E3779B9u * push.turn), fraction_of(0x6A09E667u * push.turn));
    float angle = fract(float(place * 4 % 9) / 9.0 + drift.x) * pi / float(slices);
    float along = fract((float(place * 2 + place / 3 * 3) + 0.5) / 9.0 + drift.y);
    vec2 heading = vec2(cos(angle), sin(angle));
    vec2 sum = vec2(1e-6);
    for (int slice = 0; slice < slices; ++slice) {
        vec3 aside = vec3(heading.x, -heading.y, 0);
        aside = normalize(aside - toward_eye * dot(aside, toward_eye));
        vec2 lean = vec2(max(dot(normal, toward_eye), 1e-3), dot(normal, aside));
        float start = fract(along + 0.5 * float(slice));
        for (int side = 0; side < 2; ++side) {
            float level = clamp(-lean.y / length(lean), -1.0, 1.0);
            float horizon = horizon_toward(cell, heading * cells, start, level);
            sum += vec2(arc(horizon, lean), arc(level, lean));
            lean.y = -lean.y;
            heading = -heading;
        }
        heading = vec2(-heading.y, heading.x);
    }
    return sum.x / sum.y;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(cell, cell_count()))) return;
    uvec2 guide = push.guides.at[cell_index(cell)];
    float open = 1.0;
    if (guide.x != 0u) open = open_share(cell, guide);
    push.results.at[cell_index(cell)] = uvec2(guide.x, packUnorm2x16(vec2(0, open)) | view_in(guide.y));
}
