// What shaders see in set 1, in parts with different lifetimes. rays.h has `rays`.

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
const uint option_orthographic = 1024u;
const uint option_repeatable = 2048u; // ties in depth are settled by rank

const uint sampler_linear = 0u;   // it clamps
const uint sampler_panorama = 5u; // the materials' sampler that repeats across and clamps down

const uint pyramid_tile = 4u; // pixels in a texel of the first level
const uint max_pyramid_levels = 8u;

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

// `scene`: what every viewport of a frame shares. world/ writes it once a frame.
struct SceneTables {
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
    Vec4s instance_balls; // in their rigid frames, or zero for one that has not been fitted; see chunks.glsl
    Chunks chunks;
    Uints chunk_members;
    ChunkBoundsArray chunk_bounds;
    Uints dirty_chunks;
    Uvec2s spaces; // by slot: a first index into `space_chunks`, and a count
    Uints space_chunks;
    Materials materials;
    TextureUses texture_uses;
    Vec4s parameters;

    float time;
    uint stamp;
};

// `lights`: the light in the zones that viewports look from. It is kept for as long as it holds.
struct LightTables {
    Zones zones;
    BeamGroups beam_groups;
    Beams beams;
    Gates gates;
    Projections stretches;
    Outlooks outlooks;
    Domes domes;
};

// An eye's avatar, or what it holds.
struct Belonging {
    uint row;        // or none
    uint portal_row; // while it is half-way through an opening: the end at which the eye is
};

// `viewport`: one eye's lens, settings and views. It is complete before the eye's first pass.
struct ViewportConstants {
    Projections views;
    Sights sights;
    Uints cells; // where each grid cell's list starts, and those lists
    uint view_count;
    uint block_capacity;
    Belonging avatar;
    Belonging held;

    uvec2 size;
    uvec2 tiles; // of `tile_side` pixels
    vec2 centre; // with this sample's jitter
    vec2 jitter;
    vec2 centre_motion; // since the previous frame, without jitter
    float focal;        // pixels for each unit of slope, or if orthographic for each metre
    float previous_focal;
    float near;
    uint options;
    uint debug_view;
    float texture_bias; // multiplies texture gradients
    uint sample_index;  // counts the pictures drawn, to vary noise
    uint pyramid_offsets[max_pyramid_levels + 1u];
};

// `pass`: the buffers that passes hand on to each other. A pass sees only those that it says it reads or writes, and
// the others are null.
struct PassBuffers {
    Lists lists;
    Disturbances disturbances;

    Uints routes; // each pixel's last view
    Uints route_pyramid;
    Uints old_depth_pyramid;
    Uints depth_pyramid;
    Uvec2s visible; // each pixel's triangle, and its depth's bits, which are zero where there is none
    ViewCountsArray view_counts;
    Uints overdraw;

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
    Surfaces surfaces; // of the pixels
    Uints finishes;
    Uints velocities;          // two halves for each pixel
    Surfaces blended_surfaces; // of the fragments
    Uints blended_finishes;
    Coatings coatings;
    Uints waiting_blocks; // a flag for each block, then a list of blocks
    Uints program_blocks; // the same for each program

    Sprites sprites;
    Segments segments;
    SplatEntries splat_entries;
    Uvec2s splat_tiles; // each one's first entry, and how many it has

    Uints atlas; // the bits of depths, page after page
    Pages pages;
    Projections page_views; // `max_stretches` for each page: what it was drawn from
    PageEntries page_table;
    Uints missing_pages;
    Uints free_pages; // the empty ones, and from the atlas's page count on the stale ones
    Projections shadow_views;
};
