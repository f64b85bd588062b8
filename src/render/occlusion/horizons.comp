// Looks along a few directions of each surface for the highest thing nearby. The nine cells of any 3 by 3 block look
// in different directions.
#include "occlusion/occlusion.glsl"

const float radius_in_space = 0.8; // metres
const float widest = 0.3;          // of the focal length
const int directions = 4;
const int steps = 3;
// The sine below which nothing counts, so that a curved mesh's facets do not.
const float lowest = 0.1;

float open_share(ivec2 cell, uvec2 guide) {
    uint view = guide.y & 0xFFFFu;
    vec3 position = position_of(cell, guide), normal = normal_of(guide);
    float radius = min(radius_in_space / frame.sights.at[view].scale, widest * -position.z);
    vec3 tangent = normalize(cross(normal, vec3(0.36, 0.48, -0.8)) + vec3(1e-6, 0, 0)), bitangent = cross(normal, tangent);
    int place = cell.x % 3 + cell.y % 3 * 3;
    vec2 drift = vec2((uvec2(0x9E3779B9u, 0x6A09E667u) * turn) >> 8) / 16777216.0;
    float angle = fract(float(place * 4 % 9) / 9.0 + drift.x) * 2.0 * pi / float(directions);
    float along = fract((float(place * 2 % 9 + place / 3 * 3) + 0.5) / 9.0 + drift.y);
    vec2 heading = vec2(cos(angle), sin(angle));
    float least = 2.0 * -position.z / frame.focal, hidden = 0.0;

    for (int direction = 0; direction < directions; ++direction, heading = vec2(-heading.y, heading.x)) {
        vec3 way = tangent * heading.x + bitangent * heading.y;
        float horizon = 0.0;
        for (int step = 0; step < steps; ++step) {
            vec3 probe = position + way * (least + radius * square((float(step) + along) / float(steps)));
            ivec2 other = nearest_cell(ivec2((probe.xy * vec2(1, -1) * frame.focal / max(-probe.z, 1e-20) + frame.centre) / 2.0));
            uvec2 found = guides.at[cell_index(other)];
            vec3 point = position_of(other, found), offset = point - position;
            float span = max(length(offset), 1e-20);
            float height = square(saturate((dot(offset, normal) / span - lowest) / (1.0 - lowest))) * saturate(2.0 - span / radius);
            // A face that is turned away says nothing of what this surface sees. To count it would leave a halo.
            height *= found.x == 0u ? 0.0 : saturate(1.0 - 6.0 * dot(offset, normal_of(found)) / span);
            if (height > horizon && joined(position, view, point, found.y & 0xFFFFu)) horizon = height;
        }
        hidden += horizon;
    }
    return 1.0 - hidden / float(directions);
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(cell, cell_count()))) return;
    uvec2 guide = guides.at[cell_index(cell)];
    float open = 1.0;
    if (guide.x != 0u) open = open_share(cell, guide);
    results.at[cell_index(cell)] = uvec2(guide.x, packUnorm2x16(vec2(0, open)) | (guide.y & 0xFFFFu));
}
