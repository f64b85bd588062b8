// Shading. A sample is a pixel's opaque surface, or a blended fragment. A block is 64 of either.

const uint surface_empty = 0x10000u;
const uint surface_closed = 0x20000u;
const uint surface_unlit = 0x40000u;
const uint surface_layered = 0x80000u;
const uint surface_waiting = 0x100000u; // for a shadow page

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
    uint pixel; // as `pack_pixel` gives it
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

const uint sampler_linear = 0u;   // it clamps
const uint sampler_panorama = 5u; // the materials' sampler that repeats across and clamps down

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
    Placements rigid_frames;
    Placements stand_ins;
    Cuts cuts;
    Vec3s positions;
    AttributesArray attributes;
    Uints indices;
    Clusters clusters;
    Lods lods;
    Parts parts;
    Instances instances;
    Vec4s instance_balls; // in their rigid frames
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

    Projections views;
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
    Uints waiting_blocks; // a flag for each block, then a list of blocks
    Uints program_blocks; // the same for each program

    Zones zones;
    Outlooks outlooks;
    Domes domes;
    BeamGroups beam_groups;
    Beams beams;
    Gates gates;
    Projections stretches;
    Projections shadow_views;
    Uints atlas; // the bits of depths, page after page
    PageEntries page_table;
    Pages pages;
    Projections page_views; // `max_stretches` for each page: what it was drawn from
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
