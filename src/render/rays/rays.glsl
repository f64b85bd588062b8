// Starting rays, and reading what they found. The includer's `push` has the `ports`.
#include "common/finishes.glsl"

#define RAY(index) push.ports.rays.at[index]

// A record that is moved whole goes as quads, which a GPU loads and stores in one step each.
layout(buffer_reference, scalar, buffer_reference_align = 16) buffer Quads {
    uvec4 at[];
};

uvec4 quad_of(vec3 vector, uint word) {
    return uvec4(floatBitsToUint(vector), word);
}
uvec4 quad_of(vec3 vector, float number) {
    return floatBitsToUint(vec4(vector, number));
}

const uint quads_in_a_ray = 8u;

void store_ray(uint index, TracedRay ray) {
    Quads quads = Quads(push.ports.rays);
    uint first = index * quads_in_a_ray;
    quads.at[first] = quad_of(ray.hi, ray.space);
    quads.at[first + 1u] = quad_of(ray.lo, ray.begin);
    quads.at[first + 2u] = quad_of(ray.direction, ray.end);
    quads.at[first + 3u] = uvec4(ray.flags, ray.state, ray.left, ray.aim);
    quads.at[first + 4u] = quad_of(ray.gathered, ray.odds);
    quads.at[first + 5u] = uvec4(ray.through, floatBitsToUint(vec2(ray.width, ray.cone)));
    quads.at[first + 6u] = uvec4(ray.instance, ray.triangle, floatBitsToUint(vec2(ray.reach, ray.travelled)));
    quads.at[first + 7u] = uvec4(ray.normal, ray.face_normal, ray.finish);
}

TracedRay load_ray(uint index) {
    uvec4 words[quads_in_a_ray];
    vec4 numbers[quads_in_a_ray];
    for (int quad = 0; quad < quads_in_a_ray; ++quad) {
        words[quad] = Quads(push.ports.rays).at[index * quads_in_a_ray + quad];
        numbers[quad] = uintBitsToFloat(words[quad]);
    }
    return TracedRay(numbers[0].xyz, words[0].w, numbers[1].xyz, numbers[1].w, numbers[2].xyz, numbers[2].w, words[3].x,
                     words[3].y, words[3].z, words[3].w, numbers[4].xyz, numbers[4].w, words[5].xy, numbers[5].z,
                     numbers[5].w, words[6].x, words[6].y, numbers[6].z, numbers[6].w, words[7].x, words[7].y,
                     words[7].zw);
}

// Any lanes may call it. `later` is 0 for the queue's own step, and 1 for the next.
void enqueue(Queue queue, uint later, uint entry) {
    uint step = queue.step + later;
    uint place = atomicAdd(queue.heads.at[step].count, 1u);
    if (place % group_size == 0u) atomicAdd(queue.heads.at[step].groups_x, 1u);
    queue.entries.at[step % 2u * queue.capacity + place] = entry;
}

// This lane's entry, or none.
uint own_entry(Queue queue) {
    uint place = gl_GlobalInvocationID.x;
    if (place >= queue.heads.at[queue.step].count) return none;
    return queue.entries.at[queue.step % 2u * queue.capacity + place];
}

struct Place {
    vec3 hi;
    vec3 lo;
    uint space;
};

// The same place, with as little as can be in `lo`.
Place settled(Place place) {
    precise vec3 hi = place.hi + place.lo;
    precise vec3 taken = hi - place.hi;
    precise vec3 lo = (place.hi - (hi - taken)) + (place.lo - taken);
    return Place(hi, lo, place.space);
}

vec3 offset_from(vec3 hi, vec3 lo, vec3 point_hi, vec3 point_lo) {
    precise vec3 offset = (point_hi - hi) + (point_lo - lo);
    return offset;
}

Place place_of_ray(uint index) {
    return Place(RAY(index).hi, RAY(index).lo, RAY(index).space);
}

const float endless = 1e30;
// The odds of a ray that has no aimed ray to share what glows with.
const float sure = 1e30;
// An aimed ray has met its point if it stops within this share of its length from it.
const float aim_leeway = 1e-3;
const uvec2 all_through = uvec2(0x3C003C00u);

uint kind_of(uint flags) {
    return flags & ray_kind_mask;
}
uint hops_of(uint flags) {
    return flags >> ray_hops_shift;
}
uint with_sky_blur(uint flags, uint level) {
    return flags | level << ray_sky_blur_shift;
}

// A ray to adjust, and then to start.
TracedRay new_ray(Place from, vec3 direction, uint flags, float width, float cone) {
    return TracedRay(from.hi, from.space, from.lo, 0.0, direction, endless, flags, ray_queued, none, 0u, vec3(0), sure,
                     all_through, width, cone, none, 0u, 0.0, 0.0, 0u, 0u, uvec2(0));
}

void start_ray(uint index, TracedRay ray) {
    store_ray(index, ray);
    enqueue(push.ports.queue, 0u, index);
}

// It gathers nothing.
void skip_ray(uint index) {
    RAY(index).state = ray_idle;
    RAY(index).gathered = vec3(0);
    RAY(index).through = uvec2(0);
}

vec3 through_of(uint index) {
    return unpack_halves(RAY(index).through).rgb;
}

// What a shadow ray brings: it starts with its beam's light in `gathered`.
vec3 light_of_shadow_ray(uint index) {
    return RAY(index).gathered * through_of(index);
}

float brightness(vec3 color) {
    return dot(color, vec3(1.0 / 3.0));
}

// Placements.

vec3 to_local(RayPlacement placement, vec3 hi, vec3 lo) {
    return map_vector(placement.local_from_offset,
                      offset_from(placement.origin, translation(placement.local_from_offset), hi, lo));
}

mat3 linear_part(Affine m) {
    return transpose(mat3(m.x.xyz, m.y.xyz, m.z.xyz));
}

Affine affine_of(mat3 linear) {
    mat3 rows = transpose(linear);
    return Affine(vec4(rows[0], 0), vec4(rows[1], 0), vec4(rows[2], 0));
}

// A tree's coordinates, as they stand in a space.
struct Stance {
    mat3 space_from_local;
    vec3 origin_hi;
    vec3 origin_lo;
};

Stance stance_of(RayPlacement placement) {
    mat3 local_from_above = linear_part(placement.local_from_offset);
    // The determinant of a very large or very small thing's matrix would not fit a float.
    float size = max3(abs(local_from_above[0]) + abs(local_from_above[1]) + abs(local_from_above[2]));
    return Stance(inverse(local_from_above / size) / size, placement.origin, translation(placement.local_from_offset));
}

Stance stance_of_instance(uint instance) {
    Stance own = stance_of(rays.instances.at[instance].placement);
    uint group = rays.instances.at[instance].group;
    if (group == none) return own;
    Stance above = stance_of(rays.groups.at[group].placement);
    return Stance(above.space_from_local * own.space_from_local, above.origin_hi,
                  above.origin_lo + above.space_from_local * (own.origin_hi + own.origin_lo));
}

// Openings.

vec3 offset_from_opening(uint opening, vec3 hi, vec3 lo) {
    return offset_from(rays.openings.at[opening].centre_hi, rays.openings.at[opening].centre_lo, hi, lo);
}

bool outline_holds(uint opening, vec3 offset) {
    vec2 across =
        abs(vec2(dot(rays.openings.at[opening].across_x, offset), dot(rays.openings.at[opening].across_y, offset)));
    return (has(rays.openings.at[opening].flags, opening_ellipse) ? length(across) : max(across.x, across.y)) <= 1.0;
}

// How far along a ray it goes in at an opening's front, or `endless`.
float distance_into(uint opening, vec3 hi, vec3 lo, vec3 direction) {
    vec3 offset = offset_from_opening(opening, hi, lo);
    float approach = -dot(direction, rays.openings.at[opening].normal);
    float reach = dot(offset, rays.openings.at[opening].normal) / max(approach, 1e-20);
    return approach > 0.0 && reach >= 0.0 && outline_holds(opening, offset + reach * direction) ? reach : endless;
}

// How much of what lies `span` metres away shows through a space's fog. A ray that meets nothing may leave the fog.
float clearness_of(uint space, float span, vec3 direction) {
    if (span >= endless) span = min(rays.spaces.at[space].fog_ceiling / max(direction.y, 1e-6), endless);
    return exp(-rays.spaces.at[space].fog_density * span);
}
