// Bounced light: the cache, and the noisy signals that are found for a grid of pixels.

const uint cells_in_a_bucket = 8u;
const uint home_is_group = 0x80000000u;

// The light that falls on the surfaces in a cube that face one way.
struct Cell {
    uint64_t bid;  // a random rank over a spot where a ray has landed since its update, or zero
    uint64_t spot; // the bid at which it was last updated
    ivec3 coordinates;
    uint home; // a space, or with `home_is_group` a group
    // Irradiances over pi, as `pack_light` gives them.
    uint direct;
    uint bounced;
    uint steady;  // a longer mean of `bounced`, for sharp reflections
    uint updated; // the frame, or zero
    uint expiry;
    uint far_bid; // of the rays that have landed, the one farthest from `spot`
    int level;    // its side is two to this power
    uint divided; // a wall runs through it, so smaller cells stand for it
};
FOLD_WIDE_ARRAY(Cells, Cell)

struct CacheCounts {
    uint live;
    uint urgent; // those that are wanted and have no usable light
    uint wanted;
    uint chosen;
};
FOLD_ARRAY(CacheCountsArray, CacheCounts)

struct CachePorts {
    Uints keys; // zero for a free cell
    Cells cells;
    uint capacity;
    uint now; // counts frames
};

// A cell's rays.
const uint cell_bounces = 4u;
const uint cell_aimed_ray = 4u;
const uint cell_shadow_ray = 5u;
const uint cell_first_probe = 6u;
const uint rays_of_a_cell = 8u;

struct CellUpdate {
    uint cell;
    uint expiry; // the cell's, before the update's rays prolong any
    vec3 direct;
    vec3 bounced;
    uint is_parted;
};
FOLD_ARRAY(CellUpdates, CellUpdate)

struct CachePush {
    RayPorts ports;
    CachePorts cache;
    CacheCountsArray counts;
    CellUpdates updates;
    uint budget; // of updates
    uint first_ray;
    uint turn;
    uint warming; // every cell is updated, and keeps nothing of its past
};

const uint signal_diffuse = 0u;
const uint signal_reflection = 1u;
const uint signal_fog = 2u;

// The surface that a texel of a signal stands for.
struct Guide {
    float depth; // zero for none
    uint normal;
    uint face_and_roughness; // bytes: the face's normal in two, then the roughness, then whether it is blended
    uint view_and_space;     // the view, under the low half of its space's slot
};
FOLD_WIDE_ARRAY(Guides, Guide)

// A signal has a texel for the middle pixel of each square of `stride` pixels.
struct Grid {
    Guides guides;
    uvec2 size;
    uint stride;
    uint signal;
};

// Where a texel's ray ended. It is kept where the texel's estimate will be.
struct Landing {
    uint gathered; // as `pack_light` gives it
    uint albedo;   // likewise: the share of the cell's light that it takes
    uint cell;     // or none
    uint way;      // a diffuse ray's direction, or the bits of a reflected ray's length
};
FOLD_WIDE_ARRAY(Landings, Landing)

// Halves.
struct Estimate {
    uvec2 radiance; // and its standard error. A raw sample has 1 in its place, or 0 if it is void.
    uvec2 tilt;     // toward where the light comes from, along the surface. A raw sample adds its echo: see blend.comp.
};
FOLD_WIDE_ARRAY(Estimates, Estimate)

struct SignalHistory {
    vec3 mean;
    float count;
    uvec2 tilt;
    float square; // the mean square of its luminance
    float recent; // its luminance over the last few frames
};
FOLD_WIDE_ARRAY(SignalHistories, SignalHistory)

struct GatherPush {
    RayPorts ports;
    CachePorts cache;
    Grid grid;
    Landings landings;
    Estimates samples;
    uint turn;
    uint has_fragments;
};

const uint history_cut = 0u;
const uint history_moves = 1u;
const uint history_stands = 2u;

struct DenoisePush {
    Grid grid;
    Guides old_guides;
    SignalHistories history;
    SignalHistories blended;
    Estimates source;
    Estimates target;
    uvec2 old_size;
    uint continuity;
    uint watches; // the scene has changed of late, so the light may be changing
    uint step;
};

struct SignalPorts {
    Grid grid;
    Estimates estimates;
};

struct ApplyPush {
    SignalPorts diffuse; // or the fog
    SignalPorts reflection;
    uint radiance_image;
    uint target; // the same image
    uint blended;
};
