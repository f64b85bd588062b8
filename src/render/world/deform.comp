// Morphs and skins the vertices of every part that has a new pose, into the tables that still meshes are drawn from.
layout(local_size_x = 64) in;
PUSH(DeformPush);

struct PosedVertex {
    vec3 position;
    vec3 normal;
    vec3 tangent;
    vec2 uv0;
    vec2 uv1;
    vec4 color;
};

// The last that starts at or before a group.
Deformation deformation_of(uint group) {
    uint low = 0u;
    uint high = push.deformation_count;
    WHILE(high - low > 1u) {
        uint middle = (low + high) / 2u;
        bool starts_before = push.deformations.at[middle].first_group <= group;
        low = starts_before ? middle : low;
        high = starts_before ? high : middle;
    }
    return push.deformations.at[low];
}

vec2 offset2(uint first) {
    return vec2(push.offsets.at[first], push.offsets.at[first + 1u]);
}

vec3 offset3(uint first) {
    return vec3(offset2(first), push.offsets.at[first + 2u]);
}

vec4 offset4(uint first) {
    return vec4(offset2(first), offset2(first + 2u));
}

void add_morph(inout PosedVertex vertex, Morph morph, uint index) {
    if (morph.positions != none) vertex.position += morph.weight * offset3(morph.positions + 3u * index);
    if (morph.normals != none) vertex.normal += morph.weight * offset3(morph.normals + 3u * index);
    if (morph.tangents != none) vertex.tangent += morph.weight * offset3(morph.tangents + 3u * index);
    if (morph.uv0 != none) vertex.uv0 += morph.weight * offset2(morph.uv0 + 2u * index);
    if (morph.uv1 != none) vertex.uv1 += morph.weight * offset2(morph.uv1 + 2u * index);
    if (morph.colors != none) vertex.color += morph.weight * offset4(morph.colors + 4u * index);
}

Affine model_from_mesh_at(Deformation deformation, uint index) {
    if (deformation.first_weights == none) return push.joints.at[deformation.first_joint];
    SkinWeights skin = push.weights.at[deformation.first_weights + index];
    uvec4 joints = uvec4(skin.joints & 0xFFFFu, skin.joints >> 16).xzyw;
    Affine sum = Affine(vec4(0), vec4(0), vec4(0));
    for (int each = 0; each < 4; ++each) {
        Affine joint = push.joints.at[deformation.first_joint + joints[each]];
        float weight = skin.weights[each];
        sum = Affine(sum.x + weight * joint.x, sum.y + weight * joint.y, sum.z + weight * joint.z);
    }
    return sum;
}

// By the cofactors, which keep it square to the surface under any scale. They flip it where the matrix reflects.
vec3 map_normal(Affine m, vec3 normal) {
    return vec3(dot(cross(m.y.xyz, m.z.xyz), normal), dot(cross(m.z.xyz, m.x.xyz), normal),
                dot(cross(m.x.xyz, m.y.xyz), normal));
}

void deform(Deformation deformation, uint index) {
    Attributes at_rest = scene.attributes.at[deformation.from_vertex + index];
    PosedVertex vertex =
        PosedVertex(scene.positions.at[deformation.from_vertex + index], unpack_direction(at_rest.normal),
                    unpack_direction(at_rest.tangent), at_rest.uv0, at_rest.uv1, unpack_halves(at_rest.color));
    FOR(uint each = 0u; each < deformation.morph_count; ++each) {
        add_morph(vertex, push.morphs.at[deformation.first_morph + each], index);
    }

    Affine model_from_mesh = model_from_mesh_at(deformation, index);
    bool reflects = determinant_of(model_from_mesh) < 0.0;
    vec3 normal = unit_or(map_normal(model_from_mesh, reflects ? -vertex.normal : vertex.normal), vec3(0, 0, 1));
    vec3 tangent = unit_or(map_vector(model_from_mesh, vertex.tangent), vec3(1, 0, 0));
    uint handedness = (at_rest.tangent & 1u) ^ uint(reflects);
    scene.positions.at[deformation.to_vertex + index] = map_point(model_from_mesh, vertex.position);
    scene.attributes.at[deformation.to_vertex + index] =
        Attributes(vertex.uv0, vertex.uv1, pack_halves(vertex.color), pack_direction(normal),
                   (pack_direction(tangent) & ~1u) | handedness);
}

void main() {
    FOR(uint group = gl_WorkGroupID.x; group < push.group_count; group += gl_NumWorkGroups.x) {
        Deformation deformation = deformation_of(group);
        uint index = (group - deformation.first_group) * group_size + gl_LocalInvocationIndex;
        if (index < deformation.vertex_count) deform(deformation, index);
    }
}
