// Fits the trees of meshes that deform to their vertices. A group takes one tree, and fits its nodes
// from the lowest level up.
layout(local_size_x = 128) in;
PUSH(PoseTreesPush);

layout(buffer_reference, scalar, buffer_reference_align = 16) coherent buffer SharedNodes {
    RayNode at[];
};

PosedTreeJob job;

mat3 posed_corners(uint triangle) {
    uint first = job.first_index + rays.triangles.at[job.rest_triangle + triangle].first_index;
    uint first_vertex = scene.parts.at[job.part].first_vertex;
    return mat3(scene.positions.at[first_vertex + scene.indices.at[first]],
                scene.positions.at[first_vertex + scene.indices.at[first + 1u]],
                scene.positions.at[first_vertex + scene.indices.at[first + 2u]]);
}

// Poses a leaf's triangles, and returns the lowest and the highest corner of their box.
mat2x3 pose_leaf(uint first, uint count) {
    mat2x3 box = mat2x3(vec3(huge), vec3(-huge));
    FOR(uint index = first; index < first + count; ++index) {
        mat3 corners = posed_corners(index);
        RayTriangle triangle = rays.triangles.at[job.rest_triangle + index];
        triangle.a = corners[0];
        triangle.ab = corners[1] - corners[0];
        triangle.ac = corners[2] - corners[0];
        rays.triangles.at[job.first_triangle + index] = triangle;
        box = mat2x3(min(min(box[0], corners[0]), min(corners[1], corners[2])),
                     max(max(box[1], corners[0]), max(corners[1], corners[2])));
    }
    return box;
}

void pose_node(uint index) {
    SharedNodes nodes = SharedNodes(rays.mesh_nodes);
    uvec4 children = nodes.at[job.rest_node + index].children;
    mat2x3 boxes[4];
    mat2x3 whole = mat2x3(vec3(huge), vec3(-huge));
    for (int slot = 0; slot < 4; ++slot) {
        uint kind = children[slot] >> child_index_bits;
        boxes[slot] = mat2x3(vec3(huge), vec3(-huge));
        if (kind == child_node) {
            children[slot] += job.first_node - job.rest_node;
            vec3 corner = nodes.at[children[slot]].corner;
            boxes[slot] = mat2x3(corner, corner + nodes.at[children[slot]].size);
        } else if (children[slot] != none) {
            uint first = bitfieldExtract(children[slot], 0, int(child_index_bits)) - job.rest_triangle;
            boxes[slot] = pose_leaf(first, kind - child_triangles + 1u);
            children[slot] += job.first_triangle - job.rest_triangle;
        }
        whole = mat2x3(min(whole[0], boxes[slot][0]), max(whole[1], boxes[slot][1]));
    }

    float margin = 4.0 * rounding * max3(max(abs(whole[0]), abs(whole[1]))) + 1e-30;
    RayNode node = RayNode(whole[0] - margin, whole[1] - whole[0] + 2.0 * margin, uvec3(0), uvec3(0), children);
    for (int slot = 0; slot < 4; ++slot) {
        vec3 low = clamp((boxes[slot][0] - margin - node.corner) / node.size, 0.0, 1.0);
        vec3 high = clamp((boxes[slot][1] + margin - node.corner) / node.size, 0.0, 1.0);
        node.lows |= uvec3(low * 255.0) << 8 * slot;
        node.highs |= uvec3(ceil(high * 255.0)) << 8 * slot;
    }
    nodes.at[job.first_node + index] = node;
}

void main() {
    FOR(uint entry = gl_WorkGroupID.x; entry < push.count; entry += gl_NumWorkGroups.x) {
        job = push.jobs.at[entry];
        FOR(uint level = job.level_count; level > 0u; --level) {
            uint first = push.levels.at[job.first_level + level - 1u];
            uint end = push.levels.at[job.first_level + level];
            FOR(uint index = first + gl_LocalInvocationIndex; index < end; index += gl_WorkGroupSize.x)
                pose_node(index);
            memoryBarrierBuffer();
            barrier();
        }
    }
}
