// Each pass's own constants, which its shaders see as `push`. Addresses come first, since they are aligned to 8 bytes.
// An image is an index: one that is read into `textures`, and one that is written into `targets`.

struct ScatterPush {
    Uints table;
    Uints indices;
    Uints records;
    uint words_each;
    uint words;
};

struct PyramidPush {
    uint level;
    uint level_count;
};

struct ResolvePush {
    Uvec2s roots; // a row and the transition that it has just crossed, or none
    Precises transitions;
    Generations generations;
    Families families;
    uint root_count;
    uint generation;
};

struct VacatePush {
    Uints instances;
    uint count;
};

struct SurveyPush {
    uint chunk_count;
};

struct CullPush {
    uint phase;
};

struct DrawPush {
    Triangles triangles;
    uint program;
};

struct SurfacesPush {
    uint blended;
    uint program;
};

struct DecalsPush {
    DecalTables decals;
};

struct OcclusionPush {
    Uvec2s guides;  // depth, or zero where nothing is hit, and the face's normal << 16 | the view
    Uvec2s results; // the same, with the share that is open in place of the normal
    uint target;
    uint turn;
};

struct LightPush {
    uint blended;
    uint again;
    uint occlusion_image; // or none
    uint radiance_target;
    float shadow_texel; // the least size of one, in pixels of the picture
    uint bounces;       // a later pass adds the light from all round
};

struct SplatLightPush {
    SignalPorts bounced; // the diffuse light, or with no stride none
    uint of_segments;
    uint again;
    float shadow_texel;
};

struct PagesPush {
    uint page_count;
};

struct CompositePush {
    uint radiance_image;
    uint target; // the same image
    uint has_fragments;
};

struct DebugViewPush {
    uint radiance_image;
    uint target;
    uvec2 corner; // of the viewport in the target
};

struct LayersPush {
    LayerPixels pixels;
    uint radiance;
    uvec2 corner; // of the viewport in the picture
    uint picture_width;
};

// What radiance is multiplied by before the tone map.
struct Exposure {
    Uints adapted; // a float: the stops that automatic exposure adds
    float factor;
    uint automatic;
};

struct MeterPush {
    Uints earlier;
    Uints adapted;
    uint source;
    float seconds; // negative to adapt at once
};

struct BlurPush {
    uint source;
    uint target;
    uint reaches; // for each tile: the longest streak, and the widest disc, that may reach it
    int tile;
    float disc_scale;
    float focus_nearness;
    float widest_disc;
    float half_shutter;
    float longest_streak;
    uint turn;
};

struct HistoryPush {
    Exposure exposure;
    uint source;
    uint old_history;
    uint old_trace;
    uint history;
    uint trace;
    float most;  // the old history counts for no more samples than this
    uint edited; // something has appeared, gone or been set since the old history
    uvec2 size;  // of the history
};

struct BloomPush {
    Exposure exposure;
    uvec2 size;
    vec2 spread; // of the four taps
    uint source;
    uint target;
    uint wider;
    float wider_share;
};

struct PresentPush {
    Exposure exposure;
    uint source;
    uint target;
    uvec2 corner; // of the viewport in the target
    uint bloom;
    float bloom_share;
    float lift;
};

struct OverlayPush {
    OverlayRecords quads;
    Uints tiles; // where each tile's list of quads starts, and those lists
    uvec2 size;
    uint picture; // or none, for black
    uint target;
};

struct AtmospherePush {
    vec3 ground_color;
    float elevation;
    uvec2 size;
    float haze;
    uint target;
};

struct UnwrapPush {
    Affine face_from_dome;
    uint source;
    uint target;
    uint is_face;
};

struct PatchesPush {
    Patches patches;
    uint source;
    uint coarse;
};

struct DomeBlurPush {
    Patches patches;
    uint target;
    int level;
};

struct FadePush {
    uint goal;
    uint image;
    uint target;
    float share;
};
