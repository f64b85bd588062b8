// Decals.

struct DecalRecord {
    Affine box_from_offset; // takes a point of the space minus the centre, to within a half of zero
    vec3 centre_hi;
    uint material;
    vec3 centre_lo;
    float alpha_cutoff; // negative to blend
};
FOLD_ARRAY(DecalRecords, DecalRecord)

// A box of a space, in a tree that is stored depth first.
struct DecalNode {
    vec3 low;
    uint end; // the first node that is not under it
    vec3 high;
    uint decal; // a leaf's, or none
};
FOLD_ARRAY(DecalNodes, DecalNode)

struct DecalTables {
    DecalRecords records;
    DecalNodes nodes;
    Uvec2s trees; // by space: its first node, and its end
    uint tree_count;
    uint unused;
};
