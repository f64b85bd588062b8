// Which of a tile's pixels an entry may cover. Until the entries are in order, those are bounds above the tile's index.
// The last pass of the sort puts a bit for each column and each row in place of the `rank`.

const int tile_index_bits = 20;

// `bounds` are the first and last pixels, within the tile.
uint pack_tile(uint index, uvec4 bounds) {
    return index | (bounds.x | bounds.y << 3 | bounds.z << 6 | bounds.w << 9) << tile_index_bits;
}
uint tile_of(SplatEntry entry) {
    return bitfieldExtract(entry.tile, 0, tile_index_bits);
}

uint columns_and_rows_of(SplatEntry entry) {
    uvec4 bounds = uvec4(entry.tile >> tile_index_bits) >> uvec4(0, 3, 6, 9) & 7u;
    uvec2 bits = (uvec2(2) << bounds.zw) - (uvec2(1) << bounds.xy);
    return bits.x | bits.y << tile_side;
}

// A bit for each of up to 32 sorted entries that may cover a pixel.
uint entries_covering(uvec2 pixel, uint first, uint end) {
    uint own = 1u << (pixel.x % tile_side) | 1u << (pixel.y % tile_side + tile_side);
    uint found = 0u;
    FOR(uint entry = first; entry < min(first + 32u, end); ++entry)
        found |= uint((pass.splat_entries.at[entry].rank & own) == own) << (entry - first);
    return found;
}
