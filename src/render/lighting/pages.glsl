// Shadow maps are virtual: each beam has a map at every power-of-two sharpness, cut into pages, and only the pages that
// some sample reads exist. A lamp's map is a cube, whose face is 2^level pages wide. A sun's is a grid with texels of
// 2^level metres, in slabs along the light so that depth stays precise.
//
// A page in which something restless moves gets a backdrop: a second page with the still casters alone. From then on
// only the restless ones are drawn into the page, and the backdrop is laid under them.

const float lamp_near = 1e-3;
const float slab_texels = 32768.0;

float half_face(int level) {
    return float(page_inner / 2u << level);
}

// Turns a beam's coordinates so that one face of the cube lies along -Z.
vec3 to_face(uint face, vec3 v) {
    vec3 turned = face < 2u ? v.yzx : face < 4u ? v.zxy : v;
    return (face & 1u) != 0u ? turned : vec3(turned.xy, -turned.z);
}

// Two independent hashes: where to start looking in the table, and a tag that is never zero.
uvec2 hash_page(uint identity, PageKey key) {
    uint a = scramble(identity + uint(key.level) * 8u + key.face);
    uint b = scramble(uint(key.cell.x) * 0x9E3779B1u + uint(key.cell.y) * 0x85EBCA77u + uint(key.cell.z) * 0xC2B2AE3Du);
    return uvec2(scramble(a + b), scramble(a * 0x27D4EB2Fu ^ b) | 1u);
}

uvec2 backdrop_hash(uvec2 hash) {
    return uvec2(scramble(hash.x + 1u), scramble(hash.y + hash.x) | 1u);
}

const uint max_attempts = 64u;

// Finds a page's entry in the table, or makes one. None if the table is full there.
uint find_entry(uvec2 hash, out bool made) {
    made = false;
    FOR(uint attempt = 0u; attempt < max_attempts; ++attempt) {
        uint entry = (hash.x + attempt) % page_table_size;
        uint tag = pass.page_table.at[entry].tag;
        if (tag == 0u) {
            tag = atomicCompSwap(pass.page_table.at[entry].tag, 0u, hash.y);
            made = tag == 0u;
        }
        if (made || tag == hash.y) return entry;
    }
    return none;
}

// Finds an entry that is there already, or none.
uint existing_entry(uvec2 hash) {
    FOR(uint attempt = 0u; attempt < max_attempts; ++attempt) {
        uint entry = (hash.x + attempt) % page_table_size;
        uint tag = pass.page_table.at[entry].tag;
        if (tag == 0u || tag == hash.y) return tag == 0u ? none : entry;
    }
    return none;
}

vec4 face_plane(uint face, vec4 plane) {
    return vec4(to_face(face, plane.xyz), plane.w);
}

// Narrows one stretch of a beam to a page.
Projection page_view(uint beam, uint stretch, PageKey key, uint page) {
    Projection view = lights.stretches.at[lights.beams.at[beam].first_stretch + stretch];
    vec2 corner = vec2(key.cell.xy) * float(page_inner);
    view.page = page;
    view.bounds = vec4(0, 0, page_size, page_size);
    view.centre = vec2(page_border);
    if (view.parallel != 0u) {
        float texel = exp2(float(key.level));
        float slab = texel * slab_texels;
        vec3 shift = vec3(corner * texel, (float(key.cell.z) - 0.5) * slab);
        view.eye_from_offset = with_translation(view.eye_from_offset, -shift);
        view.enter_plane.w = height_over(view.enter_plane, shift);
        view.leave_plane.w = height_over(view.leave_plane, shift);
        view.scale = vec2(1.0 / texel);
        view.depth_scale = 0.5 / slab;
        view.reach = 0.0;
    } else {
        Affine face_from_beam = Affine(vec4(0), vec4(0), vec4(0));
        for (int axis = 0; axis < 3; ++axis) {
            vec3 column = to_face(key.face, vec3(equal(ivec3(0, 1, 2), ivec3(axis))));
            face_from_beam.x[axis] = column.x;
            face_from_beam.y[axis] = column.y;
            face_from_beam.z[axis] = column.z;
        }
        view.eye_from_offset = compose(face_from_beam, view.eye_from_offset);
        view.enter_plane = face_plane(key.face, view.enter_plane);
        view.leave_plane = face_plane(key.face, view.leave_plane);
        view.scale = vec2(half_face(key.level));
        view.centre += half_face(key.level) - corner;
        view.depth_scale = lamp_near;
        view.reach = -lights.beams.at[beam].range;
    }
    return view;
}
