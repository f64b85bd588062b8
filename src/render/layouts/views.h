// Views. An eye's coordinates are unfolded: every view of one eye shares them.

// Which instances a page of shadow holds. One is restless once it has moved, or if it was spawned.
const uint casters_all = 0u;
const uint casters_still = 1u;
const uint casters_restless = 2u;

// How one space projects into a target: the camera's picture, or a page of shadow.
struct Projection {
    Affine eye_from_offset; // takes a point of the space minus the anchor
    vec3 anchor_hi;
    uint space; // none when the view is closed
    vec3 anchor_lo;
    uint parallel;
    vec4 enter_plane; // geometry counts in front of both planes
    vec4 leave_plane;
    vec4 bounds; // pixels
    vec2 scale;  // pixel = eye.xy * scale / w + centre, where w is -eye.z, or 1 when parallel
    vec2 centre;
    float depth_scale; // depth = depth_scale / w, or depth_scale * eye.z when parallel
    float reach;       // the least eye.z that matters
    uint page;
    uint casters;
};
FOLD_WIDE_ARRAY(Projections, Projection)

const uint sight_closed = 1u;
const uint sight_ellipse = 2u;

// The rest of a camera's view, at the same index. The first three vectors are its RayAperture.
struct Sight {
    vec3 nearness;
    uint parent;
    vec3 across_x;
    uint end;
    vec3 across_y;
    uint flags;
    vec4 cell_from_pixel; // scale and offset, into a grid that lists its children
    uint first_cell;
    uint grid_size; // zero with no children
    uint zone;
    float scale; // the length in its space of the eye's metre
    Affine zone_from_eye;
    Affine previous_eye_from_eye; // for a point that stands still in its space
    uint hops;
    uint portal_row;
    uint route_hash;
    uint padding;
};
FOLD_WIDE_ARRAY(Sights, Sight)

struct ViewCounts {
    uint pixels;
    uint candidates;
    uint occurrences;
    uint triangles;
    uint fragments_kept;
    uint fragments_rejected;
};
FOLD_ARRAY(ViewCountsArray, ViewCounts)

const uint occurrence_mirrored = 1u;
const uint occurrence_drawn_early = 2u;
const uint occurrence_has_cut = 4u;
const uint occurrence_deformed = 8u;
const uint occurrence_held = 16u;

struct Occurrence {
    Affine eye_from_mesh;
    Affine previous_eye_from_mesh;
    vec4 cut;
    uint view;
    uint instance;
    uint material;
    uint flags;
    uint first_vertex;
    uint previous_first_vertex;
    uvec2 padding;
};
FOLD_WIDE_ARRAY(Occurrences, Occurrence)

// An item is an occurrence's cluster.
const uint triangles_in_an_item = 64u;

// In the eye's coordinates. Its id is its item times `triangles_in_an_item`, plus its index in that.
struct Triangle {
    vec3 a;
    uint id;
    vec3 b;
    uint view;
    vec3 c;
    uint occurrence;
};
FOLD_WIDE_ARRAY(Triangles, Triangle)

// Some pixels of a large triangle. Each corner is as `pack_pixel` gives it.
struct Region {
    uint triangle;
    uint first;
    uint last;
};
FOLD_ARRAY(Regions, Region)
