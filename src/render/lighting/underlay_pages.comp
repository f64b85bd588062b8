// Lays its backdrop under each page that has just been drawn with the restless casters alone. A column of groups serves
// one page.
layout(local_size_x = 64) in;

void main() {
    uint page = pass.missing_pages.at[gl_WorkGroupID.x];
    if (page == none) return;
    PageEntry entry = pass.page_table.at[pass.pages.at[page].entry];
    if (entry.casters != casters_restless) return;
    uint backdrop = pass.page_table.at[entry.backdrop].slot - 1u;
    if (backdrop == none) {
        // The atlas is full. The page lacks shadows, and must not be kept.
        pass.pages.at[page].hash = uvec2(0);
        return;
    }
    FOR(uint texel = gl_GlobalInvocationID.y * group_size + gl_LocalInvocationIndex; texel < page_texels;
        texel += gl_NumWorkGroups.y * group_size) {
        uint own = page * page_texels + texel;
        pass.atlas.at[own] = max(pass.atlas.at[own], pass.atlas.at[backdrop * page_texels + texel]);
    }
}
