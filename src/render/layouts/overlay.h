// The overlay.

const uint overlay_tile = 32u; // pixels along a side of the squares that quads are listed for

struct OverlayRecord {
    vec4 area; // pixels: the least corner, then the greatest
    vec4 uvs;
    vec4 color;
    uint image; // or none
    float corner_radius;
};
FOLD_ARRAY(OverlayRecords, OverlayRecord)
