// Every shader starts with this.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#ifdef COMPUTE
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#endif

#ifdef VERTEX
#define FOLD_BUFFER readonly buffer
#else
#define FOLD_BUFFER buffer
#endif
#define FOLD_ALIGNED_ARRAY(name, element, bytes)                                                                       \
    layout(buffer_reference, scalar, buffer_reference_align = bytes) FOLD_BUFFER name {                                \
        element at[];                                                                                                  \
    };
#define FOLD_ARRAY(name, element) FOLD_ALIGNED_ARRAY(name, element, 4)
// For records of a multiple of 8 bytes, or of 16, which a GPU then loads in wider pieces.
#define FOLD_PAIR_ARRAY(name, element) FOLD_ALIGNED_ARRAY(name, element, 8)
#define FOLD_WIDE_ARRAY(name, element) FOLD_ALIGNED_ARRAY(name, element, 16)
// Each uses those before it.
#include "layouts/world.h"

#include "layouts/views.h"

#include "layouts/lists.h"

#include "layouts/light.h"

#include "layouts/decals.h"
#include "layouts/deform.h"
#include "layouts/effects.h"
#include "layouts/overlay.h"
#include "layouts/samples.h"

#include "layouts/rays.h"

#include "layouts/bounce.h"
#include "layouts/constants.h"
#include "layouts/push.h"

layout(set = 0, binding = 0) uniform texture2D textures[];
layout(set = 0, binding = 2) uniform sampler samplers[];
#ifdef COMPUTE
layout(set = 0, binding = 1) writeonly uniform image2D targets[];
#endif
layout(set = 1, binding = 0, scalar) uniform ConstantsBlock {
    SceneTables scene;
    LightTables lights;
    RayTables rays;
    ViewportConstants viewport;
    PassBuffers pass;
};
#define PUSH(Type)                                                                                                     \
    layout(push_constant, scalar) uniform PushBlock {                                                                  \
        Type push;                                                                                                     \
    }

// For a pass that does little with each pixel. A large GPU takes longer to start a small group than to run it.
#define LARGE_GROUPS layout(local_size_x = 8, local_size_y = 16) in

const float pi = 3.14159265359;
const float huge = 3e38;
const float max_half = 65000.0;
// A bound on the relative error of a few operations on floats.
const float rounding = 1e-6;
#define infinity uintBitsToFloat(0x7F800000u)

// Loops whose bounds are not constant. Mesa's software driver runs a body once more after the last lane has left, and
// does not mask a load whose address is the same in every lane, so it would read past the end of a list. It does skip a
// branch that no lane takes. So there the body is under a condition that always holds, and that differs from loop to
// loop so that none is folded away. An `else` after such a loop would belong to that condition: use braces.
#ifdef SOFTWARE
#define IF_ANY_LANE if (viewport.debug_view != FILE_NUMBER * 10000 + __LINE__)
#else
#define IF_ANY_LANE
#endif
// clang-format off
#define FOR(header) for (header) IF_ANY_LANE
#define WHILE(condition) while (condition) IF_ANY_LANE
// clang-format on

// Runs the next statement with `name` equal to `value`. A CPU pays for each lane of a load unless it can tell that they
// share an address, so there the statement runs once for each distinct value, in the lanes that hold it.
// Inside it, ALIKE marks another value that those lanes share.
#ifdef SOFTWARE
#ifdef COMPUTE
bool takes_turn(uint value, out uint alike, out bool waits) {
    alike = subgroupBroadcastFirst(value);
    waits = alike != value;
    return !waits;
}
#endif
#define WITH_ALIKE(name, value)                                                                                        \
    uint name;                                                                                                         \
    FOR(bool waits = true; waits;)                                                                                     \
        if (takes_turn(value, name, waits))
#define ALIKE(value) subgroupBroadcastFirst(value)
#else
#define ALIKE(value) (value)
#define WITH_ALIKE(name, value) uint name = value;
#endif

bool has(uint flags, uint flag) {
    return (flags & flag) != 0u;
}
bool option(uint flag) {
    return has(viewport.options, flag);
}
float max3(vec3 v) {
    return max(v.x, max(v.y, v.z));
}
float min3(vec3 v) {
    return min(v.x, min(v.y, v.z));
}
float saturate(float x) {
    return clamp(x, 0.0, 1.0);
}
// From 0 at one value to 1 at another, in a straight line.
float ramp(float at_0, float at_1, float x) {
    return saturate((x - at_0) * (1.0 / (at_1 - at_0)));
}
float square(float x) {
    return x * x;
}
vec3 unit_or(vec3 v, vec3 fallback) {
    float largest = max3(abs(v));
    return largest > 1e-35 ? normalize(v / largest) : fallback;
}

vec3 map_vector(Affine m, vec3 v) {
    return vec3(dot(m.x.xyz, v), dot(m.y.xyz, v), dot(m.z.xyz, v));
}
vec3 translation(Affine m) {
    return vec3(m.x.w, m.y.w, m.z.w);
}
vec3 map_point(Affine m, vec3 p) {
    return map_vector(m, p) + translation(m);
}
vec3 map_half_size(Affine m, vec3 h) {
    return vec3(dot(abs(m.x.xyz), h), dot(abs(m.y.xyz), h), dot(abs(m.z.xyz), h));
}
float determinant_of(Affine m) {
    return dot(m.x.xyz, cross(m.y.xyz, m.z.xyz));
}
vec4 compose_row(vec4 row, Affine m) {
    return row.x * m.x + row.y * m.y + row.z * m.z + vec4(0, 0, 0, row.w);
}
Affine compose(Affine a, Affine b) {
    return Affine(compose_row(a.x, b), compose_row(a.y, b), compose_row(a.z, b));
}
Affine with_translation(Affine m, vec3 t) {
    return Affine(vec4(m.x.xyz, t.x), vec4(m.y.xyz, t.y), vec4(m.z.xyz, t.z));
}
float height_over(vec4 plane, vec3 p) {
    return dot(plane.xyz, p) + plane.w;
}

// A direction of any length as a point of a square, from -1 to 1 each way.
vec2 fold_octahedron(vec3 direction) {
    vec3 n = direction / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    vec2 signs = vec2(n.x >= 0.0 ? 1.0 : -1.0, n.y >= 0.0 ? 1.0 : -1.0);
    return n.z >= 0.0 ? n.xy : (1.0 - abs(n.yx)) * signs;
}

vec3 unfold_octahedron(vec2 e) {
    vec3 n = vec3(e, 1.0 - abs(e.x) - abs(e.y));
    float fold = max(-n.z, 0.0);
    return normalize(n + vec3(n.x >= 0.0 ? -fold : fold, n.y >= 0.0 ? -fold : fold, 0));
}

uint pack_direction(vec3 direction) {
    return packSnorm2x16(fold_octahedron(direction));
}
vec3 unpack_direction(uint bits) {
    return unfold_octahedron(unpackSnorm2x16(bits));
}
uvec2 pack_halves(vec4 v) {
    v = clamp(v, -max_half, max_half);
    return uvec2(packHalf2x16(v.xy), packHalf2x16(v.zw));
}
vec4 unpack_halves(uvec2 bits) {
    return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
}

uint scramble(uint x) {
    x = (x ^ (x >> 16)) * 0x7FEB352Du;
    x = (x ^ (x >> 15)) * 0x846CA68Bu;
    return x ^ (x >> 16);
}

// From 0 to 1, by the top 24 bits.
float fraction_of(uint bits) {
    return float(bits >> 8) / float(1 << 24);
}

#include "common/lens.glsl"

uint pixel_index(uvec2 pixel) {
    return pixel.y * viewport.size.x + pixel.x;
}
uint pack_pixel(uvec2 pixel) {
    return pixel.y << 16 | pixel.x;
}
uvec2 unpack_pixel(uint bits) {
    return uvec2(bits & 0xFFFFu, bits >> 16);
}
uint atlas_index(uint page, uvec2 texel) {
    return page * page_texels + texel.y * page_size + texel.x;
}

// Added to the stored depth of what the eye holds, which puts it in front of all else.
const float held_depth_lead = 1.0;

// The near plane's distance over the opaque surface's, or zero. It may have `held_depth_lead`.
float depth_at(uvec2 pixel) {
    return uintBitsToFloat(pass.visible.at[pixel_index(pixel)].y);
}
// In pixels, since the frame before.
vec2 velocity_at(ivec2 pixel) {
    return unpackHalf2x16(pass.velocities.at[pixel_index(uvec2(clamp(pixel, ivec2(0), ivec2(viewport.size) - 1)))]);
}
uint triangle_at(uvec2 pixel) {
    uvec2 visible = pass.visible.at[pixel_index(pixel)];
    return visible.y == 0u ? none : visible.x;
}
