// Where the receiver falls in a beam's shadow map.
#include "lighting/pages.glsl"

struct Spot {
    PageKey key;
    vec2 texel; // within the page, past its border
    float depth;
    vec2 slope; // of the receiver's plane, in depth for each texel
};

const float least_texel = 2e-5; // metres
const int max_lamp_level = 12;
// A receiver's plane counts as turned no further from the light than this.
const float least_cosine = 0.1;

// A texel spans at least `texel_pixels` of the picture.
Spot find_spot(uint beam, vec3 toward, float texel_pixels) {
    mat3 axes = mat3(lights.beams.at[beam].x_axis, lights.beams.at[beam].y_axis, lights.beams.at[beam].z_axis);
    vec3 point = (receiver.position - lights.beams.at[beam].position) * axes;
    // Light that shines through a thin surface is judged on the side that it falls on.
    bool lit_from_behind = dot(toward, receiver.face_normal) < 0.0 &&
                           (dot(toward, receiver.normal) <= 0.0 || has(receiver.flags, surface_two_sided));
    vec3 normal = receiver.face_normal * axes * (lit_from_behind ? -1.0 : 1.0);
    float finest = 2.0 * rounding * max3(abs(receiver.position)) + least_texel;
    float wanted = max(receiver.footprint * texel_pixels, finest);
    const float lift = 1.25; // texels
    Spot spot;
    vec2 texels;
    if (has(lights.beams.at[beam].flags, beam_parallel)) {
        spot.key.level = int(ceil(log2(wanted)));
        spot.key.face = 0u;
        float size = exp2(float(spot.key.level));
        point = point / size + normal * lift;
        texels = point.xy;
        spot.key.cell.z = int(floor(point.z / slab_texels));
        // A page's depths span its slab and half a slab on each side.
        float in_slab = point.z / slab_texels - float(spot.key.cell.z);
        spot.depth = (in_slab + 0.5) / 2.0;
        spot.slope = -normal.xy / max(normal.z, least_cosine) * (0.5 / slab_texels);
    } else {
        float away = max(max3(abs(point)), lamp_near);
        spot.key.level = clamp(int(floor(log2(away / (wanted * half_face(0))))), 0, max_lamp_level);
        float size = half_face(spot.key.level);
        point += normal * (lift * away / size);
        vec3 extent = abs(point);
        int axis = extent.z >= max(extent.x, extent.y) ? 2 : extent.y >= extent.x ? 1 : 0;
        spot.key.face = uint(axis) * 2u + uint(point[axis] < 0.0);
        point = to_face(spot.key.face, point);
        normal = to_face(spot.key.face, normal);
        const float inside_the_face = 0.05; // texels
        texels = min((point.xy / -point.z + 1.0) * size, 2.0 * size - inside_the_face);
        spot.key.cell.z = 0;
        spot.depth = lamp_near / -point.z;
        spot.slope = lamp_near * normal.xy / (min(dot(normal, point), least_cosine * point.z) * size);
    }
    spot.key.cell.xy = ivec2(floor(texels / float(page_inner)));
    spot.texel = texels - vec2(spot.key.cell.xy) * float(page_inner);
    return spot;
}
