// The ray structure, and the rays that are traced in it. A point is the sum of `hi` and `lo`, so it is exact anywhere.

// A child of a node is a kind in the top three bits, and an index. One to three triangles are the kinds from 4 to 6.
const uint child_index_bits = 29u;
const uint child_node = 0u;
const uint child_instance = 1u;
const uint child_group = 2u;
const uint child_opening = 3u;
const uint child_triangles = 4u;
const uint max_leaf_triangles = 3u;

// The most nodes from a root to a leaf, which bound a ray's stack.
const uint max_scene_tree_depth = 13u;
const uint max_mesh_tree_depth = 14u;

// Each word of `lows` and `highs` has a byte for each child: where its box lies in the node's, along one axis.
struct RayNode {
    vec3 corner;
    vec3 size;
    uvec3 lows;
    uvec3 highs;
    uvec4 children; // or none
};
FOLD_WIDE_ARRAY(RayNodes, RayNode)

struct RayTriangle {
    vec3 a;
    uint first_index; // in its mesh
    vec3 ab;
    float share_so_far; // of the mesh's area, in this triangle and those before it
    vec3 ac;
    float share;
};
FOLD_WIDE_ARRAY(RayTriangles, RayTriangle)

// Where a tree stands in the one above it.
struct RayPlacement {
    Affine local_from_offset; // takes a point minus the origin. In place of a translation it has the origin's low part.
    vec3 origin;
    uint root;
};

struct RayInstance {
    RayPlacement placement;
    uint material;
    uint is_cut;
    uint drawn;       // among the scene's instances
    uint first_index; // of its mesh
    vec4 cut;         // in the mesh's coordinates. What lies behind it is not there.
    uint group;       // or none
    float power;      // its weight among the things that glow
    uint first_triangle;
    uint triangle_count;
};
FOLD_WIDE_ARRAY(RayInstances, RayInstance)

// The instances of a rigid frame that lie near each other.
struct RayGroup {
    RayPlacement placement;
    uint space;
};
FOLD_ARRAY(RayGroups, RayGroup)

const uint opening_admits_sight = 1u;
const uint opening_admits_light = 2u;
const uint opening_ellipse = 4u;

struct RayOpening {
    vec3 centre_hi;
    uint exit;
    vec3 centre_lo;
    uint flags;
    vec3 normal;
    uint space;
    vec3 across_x; // from an offset to half widths
    float scale;
    vec3 across_y;
    Affine exit_from_entry; // for directions: it keeps lengths
};
FOLD_ARRAY(RayOpenings, RayOpening)

struct RaySpace {
    uint root;
    vec3 background;
    vec3 ambient;
    vec3 fog_color;
    float fog_density;
    float fog_ceiling;
    uint fog_lit;
    float fog_forward;
};
FOLD_ARRAY(RaySpaces, RaySpace)

struct RaySky {
    Outlook outlook;
    uint dome;
};
FOLD_ARRAY(RaySkies, RaySky)

// A beam, in the space that it reaches.
struct RayBeam {
    vec3 position_hi;
    float range;
    vec3 position_lo;
    float cone_scale;
    vec3 axis; // against the way that it shines
    float cone_offset;
    vec3 intensity;
    uint flags;
    uvec4 route; // the openings that lead back to the light, then none
};
FOLD_WIDE_ARRAY(RayBeams, RayBeam)

// One of several to choose from by weight. The last has a `share_so_far` of 1.
struct Choice {
    float share_so_far;
    uint index;
};
FOLD_ARRAY(Choices, Choice)

// What glows in a space, and the ways to what glows: each is an opening, or none for the space itself.
struct SpaceGlows {
    uvec2 instances; // a first choice, and a count
    uvec2 ways;
    float power; // of all the ways
};
FOLD_ARRAY(SpaceGlowsArray, SpaceGlows)

// `rays`: what rays are traced in. It is null in a frame that traces none.
struct RayTables {
    RayNodes scene_nodes; // of the spaces' and the groups' trees
    RayNodes mesh_nodes;
    RayTriangles triangles;
    RayInstances instances;
    RayGroups groups;
    RayOpenings openings;
    RayBeams beams;
    BeamGroups beam_groups;
    Choices choices;
    // By a space's slot.
    RaySpaces spaces;
    RaySkies skies;
    Uvec2s space_beams; // a first group, and a count
    SpaceGlowsArray glows;
};

// A ray's kind.
const uint ray_of_sight = 0u; // from the eye
const uint ray_reflected = 1u;
const uint ray_bounced = 2u;
const uint ray_aimed = 3u;  // at a point of something that glows. It takes that point's light or nothing.
const uint ray_shadow = 4u; // back along a beam
const uint ray_probe = 5u;  // it lands only on a triangle that is large for its width
const uint ray_kind_mask = 7u;
// Its other flags.
const uint ray_of_path = 8u;        // it may land on a blended surface, and keeps the layers of what it lands on
const uint ray_unshadowed = 16u;    // only openings stop it
const uint ray_layered = 32u;       // what it landed on has a coating
const uint ray_two_sided = 64u;     // what it landed on has two sides
const uint ray_sky_blur_shift = 8u; // zero for the sharp sky, or a level of the dome
const uint ray_hops_shift = 16u;

const uint ray_idle = 0u; // it has ended, on nothing that reflects
const uint ray_queued = 1u;
const uint ray_met_triangle = 2u;
const uint ray_escaped = 3u;
const uint ray_landed = 4u;

// It is carried along as it is traced: through openings, fog and whatever it sees through, to where it lands.
struct TracedRay {
    vec3 hi;
    uint space;
    vec3 lo;
    float begin; // surfaces nearer than this are not there. Once it has landed: how far it is lifted off the surface.
    vec3 direction;
    float end;
    uint flags;
    uint state;
    uint left;     // the opening that it came out of, or none
    uint aim;      // a shadow ray's beam, or how many openings an aimed ray must cross
    vec3 gathered; // the radiance of what it has met, without what that reflects
    float odds;    // of its direction, times the power of its first space's glows
    uvec2 through; // halves: the share of light that gets from here to its start
    float width;
    float cone; // what each metre adds to the width
    uint instance;
    uint triangle;
    float reach; // to that triangle
    float travelled;
    // What it landed on.
    uint normal;
    uint face_normal;
    uvec2 finish; // its diffuse colour and roughness, then its f0 and f90, as `pack_color` gives them
};
FOLD_WIDE_ARRAY(TracedRays, TracedRay)

// A list of indices for each step of some work. It starts with the arguments of a dispatch.
struct QueueHead {
    uint groups_x;
    uint groups_y;
    uint groups_z;
    uint count;
};
FOLD_ARRAY(QueueHeads, QueueHead)

struct Queue {
    QueueHeads heads;
    Uints entries; // for even steps, then for odd ones
    uint capacity;
    uint step;
};

// What a pass needs to start rays and read their results.
struct RayPorts {
    TracedRays rays;
    Queue queue;
};

struct TracePush {
    RayPorts ports;
    uint is_last; // no ray may go on: blended surfaces are not there, and masked ones are whole
    uint sight_depth;
};

struct ShadePush {
    RayPorts ports;
    Queue graph_queue;
    Coatings coatings; // by ray, for paths
    DecalTables decals;
    uint is_last;
    uint program;
    uint turn;
};

// A posed mesh's tree is its resting one with new boxes.
struct PosedTreeJob {
    uint part;
    uint first_index;
    uint rest_node;
    uint first_node;
    uint rest_triangle;
    uint first_triangle;
    uint triangle_count;
    uint first_level; // where each level of the tree starts, and where the last ends
    uint level_count;
};
FOLD_ARRAY(PosedTreeJobs, PosedTreeJob)

struct PoseTreesPush {
    PosedTreeJobs jobs;
    Uints levels;
    uint count;
};

struct Path {
    vec3 throughput;
    uint bounces;
    vec3 aimed_weight; // of what its aimed ray gathers
    float least_roughness;
};
FOLD_WIDE_ARRAY(Paths, Path)

struct PathsPush {
    RayPorts ports;
    Queue path_queue;
    Paths paths;
    Coatings coatings;
    Vec4s sums; // by pixel
    uint first_pixel;
    uint count;
    uint turn;
};

struct PathMeansPush {
    Vec4s sums;
    uint target;
    float share;
};
