// Light.

// The part of a space round some eye, with coordinates of its own so that floats suffice.
struct Zone {
    vec3 anchor; // its origin in the space, rounded
    uint space;
    vec3 background;
    uint first_group;
    vec3 ambient;
    uint group_count;
    uint tests; // its beams and their blockers
    vec3 fog_color;
    float fog_density;
    float fog_ceiling; // how far above the eye a ray that hits nothing leaves the fog
};
FOLD_ARRAY(Zones, Zone)

const uint dome_side = 256u; // of its sharpest tile, and its image's height
const uint dome_width = 384u;
const uint dome_levels = 6u;

// The light from all round that a probe gives inside its box. A sky is one whose box has no end.
struct Dome {
    Affine dome_from_zone;
    vec3 half_size;
    float blend;
    float intensity;
    float presence; // the share that it takes of what the domes before it have left
    uint image;
    uint padding;
};
FOLD_WIDE_ARRAY(Domes, Dome)

// The rest of a zone, at the same index: its domes, and the sky that is seen from it.
struct Outlook {
    uint first_dome;
    uint dome_count;
    uint panorama; // or none
    float intensity;
    vec2 turn; // the cosine and sine of the panorama's turn about +Y
    vec3 toward_sun;
    vec3 sun; // the disc's radiance
    float starlight;
};
FOLD_ARRAY(Outlooks, Outlook)

// A piece of a dome. A list has the coarse ones, then 16 fine ones for each of those.
struct Patch {
    vec3 flux;
    float area;
    vec3 direction; // where its light is centred
};
FOLD_ARRAY(Patches, Patch)
const uint coarse_patches = 256u;

const uint beam_parallel = 1u;
const uint beam_shadows = 2u;

// A light as it arrives in a zone by one route, in the zone's units. Its own coordinates have the light's axes.
struct Beam {
    vec3 position;
    float range;
    vec3 x_axis;
    float cone_scale;
    vec3 y_axis;
    float cone_offset;
    vec3 z_axis;
    uint flags;
    vec3 intensity;
    uint identity; // changes with anything that its shadow pages depend on, but the casters
    uint first_gate;
    uint hops; // so many gates, then the blockers
    uint blocker_count;
    uint first_stretch; // a Projection for each space on the way, into the beam's coordinates
};
FOLD_WIDE_ARRAY(Beams, Beam)

struct BeamGroup {
    vec4 ball;
    uint first_beam;
    uint count;
};
FOLD_ARRAY(BeamGroups, BeamGroup)

// An opening that a beam must pass, or as a blocker must miss. The planes take a lit point of the zone.
struct Gate {
    vec4 earliness; // positive when the light met the plane on its way, and greater the sooner it did
    vec4 across_x;  // where it did, in half widths; for a lamp, times (earliness + 1)
    vec4 across_y;
    uint ellipse;
    uint stretch;  // a blocker's
    uint coplanar; // how many blockers from this one on share its plane; zero starts the last, which share none
    uint padding;
};
FOLD_WIDE_ARRAY(Gates, Gate)

const uint page_size = 128u;
const uint page_texels = page_size * page_size;
const uint page_border = 4u;
const uint page_inner = page_size - 2u * page_border;
const uint page_table_size = 32768u;

struct PageKey {
    ivec3 cell;
    int level;
    uint face;
};

// Marks the entry of a backdrop that would be worth drawing, if its page is asked for.
const uint casters_wished = 3u;

struct PageEntry {
    uint tag;  // zero when free
    uint slot; // its page plus one, or zero while it has none
    uint used;
    uint beam; // the rest only while it has no page
    PageKey key;
    uint casters;  // or `casters_wished`
    uint backdrop; // with `casters_restless`: the entry of the page that has the still ones
};
FOLD_ARRAY(PageEntries, PageEntry)

const uint max_stretches = 5u;

struct Page {
    uvec2 hash; // of what it holds, or zero
    uint entry;
    uint stretch_count;
    uint is_backdrop;
    uint read_stamp;
};
FOLD_ARRAY(Pages, Page)
