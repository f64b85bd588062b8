// Ambient occlusion is found for one pixel of each 2 by 2 cell.
#include "common/samples.glsl"
#include "views/joined.glsl"
LARGE_GROUPS;
PUSH(OcclusionPush);

ivec2 cell_count() {
    return ivec2(viewport.size + 1u) / 2;
}
int cell_index(ivec2 cell) {
    return cell.y * cell_count().x + cell.x;
}
ivec2 nearest_cell(ivec2 cell) {
    return clamp(cell, ivec2(0), cell_count() - 1);
}
uvec2 pixel_of_cell(ivec2 cell) {
    return min(uvec2(cell) * 2u + (uvec2(push.turn, push.turn + push.turn / 2u) & 1u), viewport.size - 1u);
}
vec3 position_of(ivec2 cell, uvec2 record) {
    return point_on(pixel_ray(pixel_of_cell(cell)), uintBitsToFloat(record.x));
}
vec3 normal_of(uvec2 guide) {
    return unfold_octahedron(unpackSnorm4x8(guide.y).zw);
}
