// What C++ and the shaders both read. Every struct has scalar layout. C++ includes this through layouts.hpp.

const uint none = 0xFFFFFFFFu;
const uint group_size = 64u;
const uint max_groups = 65535u;

FOLD_ARRAY(Uints, uint)
FOLD_ARRAY(Uvec2s, uvec2)
FOLD_ARRAY(Vec3s, vec3)
FOLD_ARRAY(Vec4s, vec4)

// The rows of an affine matrix.
struct Affine {
    vec4 x;
    vec4 y;
    vec4 z;
};

// Every entry is the sum of two floats, which gives about 48 bits.
struct Precise {
    Affine hi;
    Affine lo;
};
FOLD_ARRAY(Precises, Precise)

// The hierarchy. A stamp is the number of the update that last changed something.

struct Links {
    uint parent; // none at the top of a frame
    uint first_child;
    uint child_count;
    uint first_instance;
    uint instance_count;
    uint restructured_stamp;
};
FOLD_ARRAY(LinksArray, Links)

// A row in its rigid frame, or a frame in its space. `previous` holds only while the stamp is the current one.
struct Placement {
    Precise now;
    Affine previous;
    vec3 previous_translation_lo;
    uint stamp;
};
FOLD_ARRAY(Placements, Placement)

// Rows that wait to be resolved: some children of one parent.
struct Family {
    uint first_child;
    uint count;
    uint carry; // the transition that the rows have just crossed, or none
};
FOLD_ARRAY(Families, Family)

struct Generation {
    uint groups_x;
    uint groups_y;
    uint groups_z;
    uint first_family;
    uint family_count;
};
FOLD_ARRAY(Generations, Generation)

// Geometry.

struct Attributes {
    vec2 uv0;
    vec2 uv1;
    uvec2 color;  // halves
    uint normal;  // octahedral
    uint tangent; // octahedral, and the lowest bit is set for a negative bitangent
};
FOLD_ARRAY(AttributesArray, Attributes)

struct Cluster {
    vec3 centre;
    float radius;
    uint first_index;
    uint triangle_count;
};
FOLD_ARRAY(Clusters, Cluster)

struct Lod {
    uint first_cluster;
    uint cluster_count;
    float error;
};
FOLD_ARRAY(Lods, Lod)

// A mesh as it stands in an object.
struct Part {
    Affine object_from_mesh;
    Affine previous_object_from_mesh;
    vec3 centre;
    uint first_lod;
    vec3 half_size;
    uint lod_count;
    uint first_vertex;
    uint previous_first_vertex;
    uint deformed;
    uint stamp;
};
FOLD_ARRAY(Parts, Part)

struct Instance {
    vec3 size; // scales the part
    uint row;
    uint part;
    uint material;
    uint chunk;
    uint cut; // or none
};
FOLD_ARRAY(Instances, Instance)

// A plane of a space. What lies behind it is not drawn.
struct Cut {
    vec3 point_hi;
    vec3 point_lo;
    vec3 normal;
};
FOLD_ARRAY(Cuts, Cut)

const uint stand_in_bit = 0x80000000u;

// Up to `group_size` instances of one frame, near each other, which are culled together.
struct Chunk {
    uint frame; // with `stand_in_bit`, an index into the stand-ins
    uint space;
    uint count;
    uint stamp;
};
FOLD_ARRAY(Chunks, Chunk)

struct ChunkBounds {
    vec3 centre; // in its frame
    uint queued_stamp;
    vec3 half_size;
    uint unused;
};
FOLD_ARRAY(ChunkBoundsArray, ChunkBounds)

// A ball of a space in which a shadow caster has moved.
struct Disturbance {
    vec4 ball;
    uint space;
};
FOLD_ARRAY(Disturbances, Disturbance)

// Materials.

const uint material_unlit = 1u;
const uint material_double_sided = 2u;
const uint material_masked = 4u;
const uint material_blended = 8u;
const uint material_layered = 16u; // it may have a coat, sheen, anisotropy or subsurface colour
const uint material_solid = 32u;   // its alpha is ignored, even where transmission makes it blended

struct Material {
    vec4 base_color;
    vec3 emissive;
    uint flags;
    float metallic;
    float roughness;
    float specular;
    float ior;
    vec3 specular_color;
    float normal_scale;
    vec3 sheen_color;
    float sheen_roughness;
    vec3 subsurface_color;
    float transmission;
    float clearcoat;
    float clearcoat_roughness;
    float anisotropy;
    float anisotropy_rotation;
    float occlusion_strength;
    float alpha_cutoff;
    uint program;       // zero without a graph
    uint slots;         // a bit for each TextureSlot that is filled
    uint first_texture; // one for each of those bits, then the graph's
    uint first_parameter;
};
FOLD_ARRAY(Materials, Material)

struct TextureUse {
    vec3 u_from_uv;
    uint image;
    vec3 v_from_uv;
    uint sampler_and_uv_set; // the set is bit 8
};
FOLD_ARRAY(TextureUses, TextureUse)

// Views. An eye's coordinates are unfolded: every view of one eye shares them.

// How one space projects into a target: the camera's picture, or a page of shadow.
struct View {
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
};
FOLD_ARRAY(Views, View)

const uint sight_closed = 1u;
const uint sight_ellipse = 2u;

// The rest of a camera's view, at the same index. The first three vectors are its Aperture.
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
};
FOLD_ARRAY(Sights, Sight)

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
};
FOLD_ARRAY(Occurrences, Occurrence)

// In the eye's coordinates. Its id is its item, which is an occurrence's cluster, times 64, plus its place in that.
struct Triangle {
    vec3 a;
    uint id;
    vec3 b;
    uint view;
    vec3 c;
    uint occurrence;
};
FOLD_ARRAY(Triangles, Triangle)

// Some pixels of a large triangle. Each corner is y << 16 | x.
struct Region {
    uint triangle;
    uint first;
    uint last;
};
FOLD_ARRAY(Regions, Region)

// A list that the GPU fills. Its count goes on past the capacity, so that the CPU learns how much room it needs.
struct List {
    uint groups_x;
    uint groups_y;
    uint groups_z;
    uint count;
    uint vertex_count;
    uint instance_count;
    uint first_vertex;
    uint first_instance;
    uint capacity;
};
FOLD_ARRAY(Lists, List)

const uint list_dirty_chunks = 0u;
const uint list_disturbances = 1u;
const uint list_occurrences = 2u;
const uint list_items = 3u;
const uint list_blended = 4u;
const uint list_fragments = 5u;
const uint list_page_requests = 6u;
const uint list_missing_pages = 7u;
const uint list_empty_pages = 8u;
const uint list_stale_pages = 9u;
const uint list_shadow_views = 10u;
const uint tally_rows_resolved = 11u;
const uint tally_occurrences = 12u;
const uint tally_triangles = 13u;
const uint tally_rasterised = 14u;
// Each phase has its own of the lists below, at list_phases + phase * phase_lists + the list.
const uint list_phases = 15u;
const uint phase_chunks = 0u;
const uint phase_candidates = 1u;
const uint phase_work = 2u;
const uint phase_large = 3u;
const uint phase_regions = 4u;
const uint phase_masked = 5u;
const uint phase_lists = 6u;
const uint early_phase = 0u;
const uint late_phase = 1u;
const uint shadow_phase = 2u;
// Then each material program has a list of the blocks that show it.
const uint list_programs = 33u;

// Light.

// The part of a space round some eye, with coordinates of its own so that floats suffice.
struct Zone {
    vec3 anchor; // its origin in the space, rounded
    uint space;
    vec3 background;
    uint first_group;
    vec3 ambient;
    uint group_count; // those that cast shadows come first
    vec3 fog_color;
    float fog_density;
    uint shadowed_group_count;
    float fog_ceiling; // how far above the eye a ray that hits nothing leaves the fog
};
FOLD_ARRAY(Zones, Zone)

const uint dome_side = 256u; // of its sharpest tile, and its image's height
const uint dome_width = 384u;
const uint dome_levels = 6u;

// The light from all round that a probe gives inside its box. A sky is one whose box has no end.
struct Dome {
    Affine local_from_zone;
    vec3 half_size;
    float blend;
    float intensity;
    float presence; // the share that it takes of what the domes before it have left
    uint image;
};
FOLD_ARRAY(Domes, Dome)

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
    uint first_stretch; // a View for each space on the way, into the beam's coordinates
};
FOLD_ARRAY(Beams, Beam)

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
};
FOLD_ARRAY(Gates, Gate)

const uint page_size = 128u;
const uint page_texels = page_size * page_size;
const uint page_border = 4u;
const uint page_inner = 120u;
const uint page_table_size = 32768u;

struct PageKey {
    ivec3 cell;
    int level;
    uint face;
};

struct PageEntry {
    uint tag; // zero when free
    uint page;
    uint beam;
    PageKey key;
};
FOLD_ARRAY(PageEntries, PageEntry)

// Shading. A sample is a pixel's opaque surface, or a blended fragment. A block is 64 of either.

const uint surface_empty = 0x10000u;
const uint surface_closed = 0x20000u;
const uint surface_unlit = 0x40000u;
const uint surface_layered = 0x80000u;

struct Surface {
    float depth;
    uint view_and_flags;
    uint normal; // octahedral, in the eye's axes
    uint face_normal;
    uvec2 diffuse_and_roughness; // halves
    uvec2 f0_and_f90;
    uvec2 emissive_and_occlusion; // lighting leaves a blended fragment's radiance here
    uvec2 transmittance_and_alpha;
    uint sheen_and_anisotropy; // bytes
    uint subsurface_and_sheen_roughness;
    uint coat_and_tangent;
    uint coat_normal;
};
FOLD_ARRAY(Surfaces, Surface)

struct Fragment {
    uint id;
    uint pixel; // y << 16 | x
    uint next;
};
FOLD_ARRAY(Fragments, Fragment)

struct LayerPixel {
    vec3 radiance;
    float depth;
    vec3 normal;
    uint row;
    vec2 velocity;
    uint hops;
};
FOLD_ARRAY(LayerPixels, LayerPixel)

// The frame.

const uint option_frustum_culling = 1u;
const uint option_occlusion_culling = 2u;
const uint option_route_culling = 4u;
const uint option_small_triangle_culling = 8u;
const uint option_light_culling = 16u;
const uint option_lods = 32u;
const uint option_plain = 64u;
const uint option_counting = 128u;
const uint option_capture = 256u; // a probe is looking
const uint option_compute_raster = 512u;

const uint sampler_nearest = 0u; // both clamp
const uint sampler_linear = 1u;
const uint sampler_panorama = 6u; // the materials' sampler that repeats across and clamps down

const uint pyramid_tile = 4u; // pixels in a texel of the first level

// DebugView's values.
const uint debug_spaces = 1u;
const uint debug_routes = 2u;
const uint debug_hops = 3u;
const uint debug_depth = 4u;
const uint debug_normals = 5u;
const uint debug_tangents = 6u;
const uint debug_velocity = 7u;
const uint debug_overdraw = 8u;
const uint debug_light_count = 9u;

struct Constants {
    Lists lists;

    Precises locals;
    LinksArray links;
    Uints children;
    Placements placements;
    Placements frames;
    Placements stand_ins;
    Cuts cuts;
    Vec3s positions;
    AttributesArray attributes;
    Uints indices;
    Clusters clusters;
    Lods lods;
    Parts parts;
    Instances instances;
    Vec4s instance_balls; // in their frames
    Chunks chunks;
    Uints chunk_members;
    ChunkBoundsArray chunk_bounds;
    Uints dirty_chunks;
    Disturbances disturbances;
    Uvec2s spaces; // by slot: a first index into `space_chunks`, and a count
    Uints space_chunks;
    Materials materials;
    TextureUses texture_uses;
    Vec4s parameters;

    Views views;
    Sights sights;
    Uints cells; // where each grid cell's list starts, and those lists
    ViewCountsArray view_counts;
    Uints routes; // each pixel's last view
    Uints route_pyramid;
    Uints old_depth_pyramid;
    Uints depth_pyramid;
    Uints overdraw;
    Uvec2s visible; // each pixel's triangle, and its depth's bits, which are zero where there is none

    Uvec2s visible_chunks;
    Occurrences occurrences;
    Uvec2s candidates;
    Uvec2s items;
    Uints work;
    Triangles large_triangles;
    Regions regions;
    Triangles masked_triangles;
    Triangles blended_triangles;
    Uints fragment_heads;
    Fragments fragments;
    Surfaces surfaces;
    Uints program_blocks; // for each program: a flag for each block, then a list of blocks

    Zones zones;
    Outlooks outlooks;
    Domes domes;
    BeamGroups beam_groups;
    Beams beams;
    Gates gates;
    Views stretches;
    Views shadow_views;
    Uints atlas; // the bits of depths, page after page
    PageEntries page_table;
    Uvec2s pages; // the hash of what each holds, or zero
    Uints missing_pages;
    Uints free_pages; // the empty ones, and from `page_count` on the stale ones

    uvec2 size;
    uvec2 tiles; // of 8 by 8 pixels
    vec2 centre; // with this sample's jitter
    float focal;
    float previous_focal;
    float near;
    float time;
    uint stamp;
    uint options;
    uint debug_view;
    uint view_count;
    uint block_capacity;
    uint page_count;

    float shadow_texel; // the least size of one, in pixels of the picture
    float texture_bias; // multiplies texture gradients
    uint sample_index;  // counts the pictures drawn, to vary noise

    uint radiance_image;
    uint radiance_target;
    uint velocity_image;
    uint velocity_target;
    uint occlusion_image; // or none

    uint pyramid_offsets[16];
};
