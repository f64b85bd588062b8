// Particles and lines. Each becomes a splat for every view that sees it: a sprite, or a segment.

// How an emitter's particles or a line look.
const uint look_lit = 1u;
const uint look_additive = 2u;
const uint look_spins = 4u;
const uint look_any_frame = 8u; // each particle keeps one frame, chosen at random
const uint look_laser = 16u;
const uint look_twisted = 32u;
const uint look_round = 64u;     // it is shaded as a tube
const uint look_hairline = 128u; // its radius is in pixels
const uint look_moving = 256u;

// Particles.

// Its position is `anchor + offset`, and the offset is small.
struct Particle {
    vec3 anchor;
    uint space; // none once it is dead
    vec3 offset;
    float age; // until it is first moved, minus the seconds that it has been alive for
    vec3 velocity;
    float life;
    vec3 travelled; // since its birth, in its emitter's axes and as if openings were holes
    float scale;
    uvec2 turn; // a quaternion: from its emitter's axes at its birth to its space's
    uint seed;
};
FOLD_ARRAY(ParticleArray, Particle)

const uint particles_in_a_page = 256u;

// Particles of one emitter.
struct ParticlePage {
    uint first;
    uint count;
    uint emitter;
};
FOLD_ARRAY(ParticlePages, ParticlePage)

// ParticleEmitter::Region's values.
const uint region_sphere = 0u;
const uint region_box = 1u;
const uint region_disc = 2u;
const uint region_ring = 3u;

struct EmitterRecord {
    uint region;
    vec2 life;
    vec2 speed;
    float spread_cosine;
    float gravity;
    vec3 acceleration;
    float drag;
    vec3 wind;
    float turbulence;
    float turbulence_size;

    uint flags;
    uvec2 widths; // the first key, and how many
    uvec2 colors;
    float width_variation;
    float brightness;
    uint material; // which holds its texture, or none
    uvec2 frames;
    float frame_rate;
    float spin;
    float stretch;
    float soft;
    float least_kept; // the share of its particles that are drawn however small they are
};
FOLD_ARRAY(EmitterRecords, EmitterRecord)

// Particles that are born at even intervals into one page, while their emitter moves from one pose to another.
struct Litter {
    vec3 anchor;
    uint space;
    vec3 offset;
    uint emitter;
    vec3 motion;
    float motion_seconds;
    vec4 first_turn;
    vec4 last_turn;
    vec3 half_size;
    float scale;
    vec3 velocity;
    uint salt;
    uint first;
    uint count;
    uint first_number;
    float first_age;
    float interval;
};
FOLD_ARRAY(Litters, Litter)

const uint hatch_ellipse = 1u;
const uint hatch_enterable = 2u;
const uint hatch_solid = 4u;

// An opening, as particles meet it.
struct Hatch {
    vec3 centre_hi;
    uint flags;
    vec3 centre_lo;
    uint partner;
    vec3 normal;
    uint space;
    vec3 across_x; // unit
    vec3 across_y;
    vec2 half_size;
    float scale; // with `turn`, the transition about the two centres
    vec4 turn;
    vec3 velocity;
    vec3 spin;
};
FOLD_ARRAY(Hatches, Hatch)

struct GravityBox {
    Affine box_from_offset; // to within 1 of zero
    vec3 centre_hi;
    vec3 centre_lo;
    vec3 gravity;
};
FOLD_ARRAY(GravityBoxes, GravityBox)

struct ParticleSpace {
    vec3 gravity;
    uint exists;
    uvec2 hatches; // the first, and the end
    uvec2 boxes;   // the smallest first
};
FOLD_ARRAY(ParticleSpaces, ParticleSpace)

// Lines.

// A laser's glow is this many times as wide as its core.
const float halo_widths = 5.0;

const uint knot_joins_next = 1u;
const uint knot_at_opening = 2u; // the line goes on in another stroke
const uint knot_is_dot = 4u;

struct Knot {
    vec3 position;
    float radius;
    uvec2 color; // halves
    float along; // in repeats of the texture
    uint flags;
};
FOLD_ARRAY(Knots, Knot)

// Lines and dots in one space.
struct StrokeRecord {
    Knots knots;
    Affine offset_from_local;
    vec3 anchor_hi;
    uint space;
    vec3 anchor_lo;
    uint count;
    vec4 cut; // only what is in front of this plane of the local coordinates is drawn
    vec4 tint;
    uint flags;
    uint material; // which holds its texture, or none
    float feather;
    uint order;
};
FOLD_ARRAY(StrokeRecords, StrokeRecord)

// Splats.

const uint splat_waiting = 0x1000u; // for a shadow page; these flags follow the look's
const uint splat_open_start = 0x2000u;
const uint splat_open_end = 0x4000u;
const uint splat_has_before = 0x8000u;
const uint splat_has_after = 0x10000u;

// A rectangle that faces the eye. Its own coordinates run from -1 to 1.
struct Sprite {
    vec2 centre; // pixels
    float depth;
    uint view;
    vec4 own_from_pixel; // two rows
    vec3 cut;            // of (x, y, 1): the height over the opening that it is half-way through
    float share_beyond;  // of its alpha, where that is negative
    uvec2 color;         // halves
    uint flags;
    uint order;  // among splats of one depth
    float soft;  // the depth over which it fades before a surface
    uint image;  // or none
    uint frames; // as `pack_pixel` gives them
    float frame;
    float level;  // of its image
    uvec4 lights; // at the middle of each quarter
};
FOLD_ARRAY(Sprites, Sprite)

// A straight piece of a line, in the eye's coordinates.
struct Segment {
    vec3 start;
    uint view;
    vec3 end;
    uint flags;
    vec3 before; // the knots on either side
    uint order;
    vec3 after;
    uint image; // or none
    vec2 radii;
    vec2 along;
    uvec4 colors; // halves
    float feather;
    float fleeting;
    uvec4 lights; // on each side of the start, then of the end
};
FOLD_ARRAY(Segments, Segment)

// A splat is a sprite's index, or this plus a segment's.
const uint first_segment = 0x80000000u;

// Up to 8 by 8 tiles of a large splat. Each corner is as `pack_pixel` gives it.
struct SplatRegion {
    uint splat;
    uint first;
    uint last;
};
FOLD_ARRAY(SplatRegions, SplatRegion)

// A splat in a tile.
struct SplatEntry {
    uint splat;
    uint tile; // see splats/entries.glsl
    float depth;
    uint rank; // its place among the tile's as they came, and once they are gathered the splat's `order`
};
FOLD_ARRAY(SplatEntries, SplatEntry)

// Push constants.

struct ParticleTables {
    ParticleArray particles;
    ParticlePages pages;
    EmitterRecords emitters;
    Vec4s keys;
    ParticleSpaces spaces;
    Hatches hatches;
    GravityBoxes boxes;
};

// Where splats are put, and the views of each space.
struct SplatTargets {
    SplatRegions regions;
    Uints views; // for each space where its list starts, one more for the end, and those lists
    uint space_count;
    uint most_views; // of any one space
};

struct BirthPush {
    ParticleTables tables;
    Litters litters;
};

struct AdvancePush {
    ParticleTables tables;
    float seconds;
    uint space_count;
};

struct SpritesPush {
    ParticleTables tables;
    SplatTargets targets;
};

struct SegmentsPush {
    StrokeRecords strokes;
    Uvec2s batches; // a stroke, and the first of up to `group_size` of its knots
    SplatTargets targets;
    uint batch_count;
};

struct SpreadPush {
    SplatRegions regions;
};

struct SortPush {
    SplatEntries sorted;
    uint run;    // so many entries at a time are in order already
    uint merged; // and so many will be
};
