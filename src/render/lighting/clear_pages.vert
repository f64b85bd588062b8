// A square at the far depth over each page that is about to be drawn.
void main() {
    uint page = frame.missing_pages.at[gl_VertexIndex / 6], corner = uint(gl_VertexIndex) % 6u;
    uvec2 side = uvec2(0x32u >> corner, 0x2Cu >> corner) & 1u;
    vec2 point = vec2(uvec2(page % frame.atlas_pages, page / frame.atlas_pages) + side) / float(frame.atlas_pages);
    gl_Position = vec4(page == none ? vec2(0) : point * 2.0 - 1.0, 0, 1);
}
