// The light cache's cells. The includer's `push` has the `cache`.
#include "lighting/reflectance.glsl"
#include "rays/random.glsl"
#include "rays/rays.glsl"

#define CELL(index) push.cache.cells.at[index]

// In frames. A cell that a pixel's ray ends in lives this long, and one that a cell's ray ends in lives less long than
// that cell. So the cache reaches some bounces beyond what is seen, and no further.
const uint cell_life = 64u;
const uint life_lost_in_a_bounce = 8u;
// Light that was found longer ago than this is not used.
const uint most_cell_age = 8u;
// A wall 10 cm thick cannot have both its sides in a cell of this level.
const int least_divided_level = -4;
// No ray is aimed at a sky, so diffuse rays see it blurred, which spreads the sun of an image.
const uint diffuse_sky_blur = 2u;

bool is_usable(uint cell) {
    uint updated = CELL(cell).updated;
    return updated != 0u && push.cache.now - updated <= most_cell_age && CELL(cell).divided == 0u;
}

vec3 light_of_cell(uint cell) {
    return unpack_light(CELL(cell).direct) + unpack_light(CELL(cell).bounced);
}

// A point in a cell, from 0 to 1 each way, and a normal there.
struct Spot {
    vec3 point;
    vec3 normal;
};

const uint spot_bits = 13u;
const float spot_steps = float(1 << spot_bits);
const float normal_steps = 31.0;

// From the top: a rank, the point's coordinates, and twelve bits of normal.
uint64_t pack_bid(Spot spot, float rank) {
    uvec3 point = uvec3(min(spot.point * spot_steps, spot_steps - 1.0));
    uvec2 normal = uvec2(round(fold_octahedron(spot.normal) * normal_steps) + normal_steps);
    uint64_t bits = uint64_t(1u + uint(rank * (spot_steps - 1.0)));
    for (int axis = 0; axis < 3; ++axis) bits = bits << spot_bits | point[axis];
    return bits << 12 | normal.x << 6 | normal.y;
}

Spot spot_of_bid(uint64_t bid) {
    uvec3 point = uvec3(bid >> 12u + 2u * spot_bits, bid >> 12u + spot_bits, bid >> 12u) & (1u << spot_bits) - 1u;
    vec2 normal = vec2(uvec2(uint(bid) >> 6, uint(bid)) & 63u) / normal_steps - 1.0;
    return Spot((vec3(point) + 0.5) / spot_steps, unfold_octahedron(normal));
}

// Which of six ways a normal faces most. The two sides of a wall never share a cell.
uint facing_of(vec3 normal) {
    // The weights keep a wall at 45 degrees from flickering between two.
    vec3 size = abs(normal) * vec3(1.0, 1.03, 1.06);
    int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    return uint(axis) * 2u + uint(normal[axis] < 0.0);
}

// Two hashes: one to place the cell, and one that is its key.
uvec2 hash_cell(ivec3 coordinates, uint home, int level, uint facing) {
    uvec2 hash = uvec2(scramble(home), scramble(~home + 0x68E31DA4u));
    uvec4 words = uvec4(coordinates, uint(level) * 8u + facing);
    for (int word = 0; word < 4; ++word)
        hash = uvec2(scramble(hash.x + words[word]), scramble(hash.y ^ words[word] * 0x9E3779B1u));
    return uvec2(hash.x, max(hash.y, 1u));
}

// The cell with that key, or none. `made` says whether this lane has just made it.
uint claim_cell(uvec2 hash, bool may_make, out bool made) {
    uint first = hash.x & (push.cache.capacity - 1u) & ~(cells_in_a_bucket - 1u);
    // Where a bucket is full, chance decides which cells are left out. So a still goes on into the buckets after it.
    const uint buckets_in_a_still = 16u;
    uint end = first + cells_in_a_bucket * (option(option_repeatable) ? buckets_in_a_still : 1u);
    uint last_cell = push.cache.capacity - 1u;
    uint found = none;
    made = false;
    FOR(uint place = first; place < end && found == none; ++place) {
        if (push.cache.keys.at[place & last_cell] == hash.y) found = place & last_cell;
    }
    FOR(uint place = first; place < end && found == none && may_make; ++place) {
        uint cell = place & last_cell;
        uint held = push.cache.keys.at[cell];
        if (held != 0u && held != hash.y) continue;
        uint key = atomicCompSwap(push.cache.keys.at[cell], 0u, hash.y);
        made = key == 0u;
        if (made || key == hash.y) found = cell;
    }
    return found;
}

// Asks for the cell to be updated, perhaps at this spot. The highest bids win, whatever their order.
void bid_for(uint cell, Spot spot) {
    uint64_t bid = pack_bid(spot, random());
    if (bid > CELL(cell).bid) atomicMax(CELL(cell).bid, bid);
}

// Has the cell's next update look for a wall between its spot and this one, if no ray has landed farther off.
void note_landing(uint cell, Spot spot) {
    uint64_t last = CELL(cell).spot;
    float gap = distance(spot.point, last == 0u ? vec3(0.5) : spot_of_bid(last).point);
    uint far_bid = packUnorm4x8(vec4(spot.point, gap / sqrt(3.0)));
    if (far_bid > CELL(cell).far_bid) atomicMax(CELL(cell).far_bid, far_bid);
}

// The cell that a ray has landed in, of about that size, or none. It is kept until `expiry`, and bid for, unless that
// has passed.
uint cell_of_ray(uint index, float size, uint expiry, bool may_make) {
    // Stepping back keeps a rounded spot out of the next wall.
    const float share_stepped_back = 1.0 / 256.0;
    vec3 hi = RAY(index).hi;
    vec3 lo = RAY(index).lo - RAY(index).direction * min(size * share_stepped_back, RAY(index).reach / 2.0);
    vec3 normal = unpack_direction(RAY(index).face_normal);
    uint home = RAY(index).space;
    uint group = rays.instances.at[RAY(index).instance].group;
    if (group != none) {
        RayPlacement placement = rays.groups.at[group].placement;
        home = group | home_is_group;
        hi = to_local(placement, hi, lo);
        lo = vec3(0);
        normal = map_vector(placement.local_from_offset, normal);
        size *= length(normal);
        normal = normalize(normal);
    }

    // Sizes between two levels take either by chance. Coordinates must fit an integer.
    const float coordinate_bits = 26.0;
    int level = int(floor(max(log2(size) + random(), log2(max3(abs(hi)) + 1e-6) - coordinate_bits)));
    bool wants = expiry > push.cache.now;
    WHILE(true) {
        float cells_in_a_metre = uintBitsToFloat(uint(127 - level) << 23);
        vec3 whole = floor(hi * cells_in_a_metre);
        precise vec3 rest = (hi * cells_in_a_metre - whole) + lo * cells_in_a_metre;
        ivec3 coordinates = ivec3(whole) + ivec3(floor(rest));
        bool made;
        uint cell = claim_cell(hash_cell(coordinates, home, level, facing_of(normal)), wants && may_make, made);
        if (cell == none) return none;
        if (made) {
            CELL(cell).coordinates = coordinates;
            CELL(cell).home = home;
            CELL(cell).level = level;
        }
        if (wants && expiry > CELL(cell).expiry) atomicMax(CELL(cell).expiry, expiry);
        if (CELL(cell).divided == 0u) {
            Spot spot = Spot(fract(rest), normal);
            // A cell that another lane has just made may as well not be there yet.
            if (wants || CELL(cell).spot != 0u) note_landing(cell, spot);
            if (wants) bid_for(cell, spot);
            return cell;
        }
        --level;
    }
}

// The share of the light that falls where a ray has landed that gets to the ray's start. Gloss counts as diffuse.
vec3 albedo_of_ray(uint index) {
    vec4 diffuse_and_roughness = unpack_color(RAY(index).finish.x);
    vec4 f0_and_f90 = unpack_color(RAY(index).finish.y);
    float facing = saturate(-dot(RAY(index).direction, unpack_direction(RAY(index).normal)));
    vec3 specular = specular_albedo(f0_and_f90.rgb, f0_and_f90.a, diffuse_and_roughness.a, facing);
    // Among surfaces that reflect everything, light would grow without end.
    const float most_albedo = 0.98;
    return through_of(index) * min(diffuse_and_roughness.rgb * (1.0 - max3(specular)) + specular, most_albedo);
}

// A cell's cube, as it stands in its space now.
struct Cube {
    Place corner;
    mat3 edges;
};

Cube cube_of(uint cell) {
    float side = uintBitsToFloat(uint(127 + CELL(cell).level) << 23);
    ivec3 coordinates = CELL(cell).coordinates;
    const int low_bits = 255;
    vec3 hi = vec3(coordinates & ~low_bits) * side;
    vec3 lo = vec3(coordinates & low_bits) * side;
    uint home = CELL(cell).home;
    if (!has(home, home_is_group)) return Cube(settled(Place(hi, lo, home)), mat3(side));
    RayGroup group = rays.groups.at[home & ~home_is_group];
    Stance stance = stance_of(group.placement);
    Place corner = Place(stance.origin_hi, stance.origin_lo + stance.space_from_local * (hi + lo), group.space);
    return Cube(settled(corner), stance.space_from_local * side);
}

Place place_in(Cube cube, vec3 point) {
    return Place(cube.corner.hi, cube.corner.lo + cube.edges * point, cube.corner.space);
}

float side_of(Cube cube) {
    return length(cube.edges[0]);
}
