// A pyramid is a buffer of levels, each half the size of the one before. The depth pyramid holds the farthest depth's
// bits. The route pyramid holds the lowest last view, and in its top half the highest.

uvec2 pyramid_size(uint level) {
    return (viewport.size + (pyramid_tile << level) - 1u) / (pyramid_tile << level);
}

uint pyramid_index(uint level, uvec2 texel) {
    return viewport.pyramid_offsets[level] + texel.y * pyramid_size(level).x + texel.x;
}

// Merging this with a texel gives the texel.
uint no_texels(bool routes) {
    return routes ? 0xFFFFu : none;
}

uint merge_texels(uint a, uint b, bool routes) {
    if (!routes) return min(a, b);
    uint lowest = min(a & 0xFFFFu, b & 0xFFFFu);
    uint highest = max(a >> 16, b >> 16);
    return highest << 16 | lowest;
}

// Covers the pixels from `rectangle.xy` to `rectangle.zw` with at most `1 + (1 << fineness)` texels each way, unless
// even the last level's are too small for that.
uint read_pyramid(Uints pyramid, uvec4 rectangle, const int fineness, bool routes) {
    uvec4 texels = rectangle / pyramid_tile;
    uint extent = max(texels.z - texels.x, texels.w - texels.y);
    uint level = uint(clamp(findMSB(max(extent, 1u) - 1u) + 1 - fineness, 0, int(max_pyramid_levels) - 1));
    texels >>= level;
    uint offset = viewport.pyramid_offsets[level];
    uint width = pyramid_size(level).x;
    // A GPU waits once for a run of loads, and a CPU pays for each.
#ifdef SOFTWARE
    const uint run = 1u;
#else
    const uint run = 1u + (1u << fineness);
#endif
    uint merged = no_texels(routes);
    FOR(uint y = texels.y; y <= texels.w; ++y)
        FOR(uint x = texels.x; x <= texels.z; x += run)
            for (int tap = 0; tap < run; ++tap)
                merged = merge_texels(merged, pyramid.at[offset + y * width + min(x + tap, texels.z)], routes);
    return merged;
}
