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
const uint list_waiting_blocks = 11u;
const uint list_coatings = 12u;
const uint tally_rows_resolved = 13u;
const uint tally_occurrences = 14u;
const uint tally_triangles = 15u;
const uint tally_rasterised = 16u;
const uint tally_shared_pages = 17u; // that an earlier viewport of the frame read too
const uint tally_still_pages_drawn = 18u;
const uint tally_backdrops = 19u; // among the requests for pages
const uint list_sprites = 20u;
const uint list_segments = 21u;
const uint list_splat_regions = 22u;
const uint list_splat_entries = 23u;
const uint tally_splats_allotted = 24u;
// Each phase has its own of the lists below, at list_phases + phase * phase_lists + the list.
const uint list_phases = 25u;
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
const uint list_programs = list_phases + (shadow_phase + 1u) * phase_lists;
