// Puts the far depth in each page that is about to be drawn. A column of groups serves one page.
layout(local_size_x = 64) in;

void main() {
    uint page = pass.missing_pages.at[gl_WorkGroupID.x];
    if (page == none) return;
    FOR(uint texel = gl_GlobalInvocationID.y * group_size + gl_LocalInvocationIndex; texel < page_texels;
        texel += gl_NumWorkGroups.y * group_size)
        pass.atlas.at[page * page_texels + texel] = 0u;
}
