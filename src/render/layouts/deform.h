// Skinning and morphing.

struct SkinWeights {
    uvec2 joints; // four of 16 bits
    vec4 weights;
};
FOLD_ARRAY(SkinWeightsArray, SkinWeights)
FOLD_ARRAY(JointMatrices, Affine)
FOLD_ARRAY(MorphOffsets, float)

// A morph target with a weight. Each list starts at an index into the offsets, or is none.
struct Morph {
    float weight;
    uint positions;
    uint normals;
    uint tangents;
    uint uv0;
    uint uv1;
    uint colors;
};
FOLD_ARRAY(Morphs, Morph)

// One mesh to pose, from its own vertices into those of one part.
struct Deformation {
    uint first_group;
    uint vertex_count;
    uint from_vertex;
    uint to_vertex;
    uint first_weights; // none without a skin: the first joint then moves every vertex
    uint first_joint;
    uint first_morph;
    uint morph_count;
};
FOLD_ARRAY(Deformations, Deformation)

struct DeformPush {
    Deformations deformations;
    JointMatrices joints;
    Morphs morphs;
    SkinWeightsArray weights;
    MorphOffsets offsets;
    uint deformation_count;
    uint group_count;
};
