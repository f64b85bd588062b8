// Packs what the search needs of each cell, so that its scattered taps stay in the cache.
#include "occlusion/occlusion.glsl"

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(cell, cell_count()))) return;
    uint index = sample_of_pixel(pixel_of_cell(cell));
    uint flags = pass.surfaces.at[index].view_and_flags;
    uint normal = packSnorm4x8(vec4(0, 0, unpackSnorm2x16(pass.surfaces.at[index].face_normal)));
    uint depth = has(flags, surface_empty) ? 0u : floatBitsToUint(pass.surfaces.at[index].depth);
    push.guides.at[cell_index(cell)] = uvec2(depth, normal | view_in(flags));
}
