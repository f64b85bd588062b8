// This folder is what C++ and the shaders both read, in scalar layout. C++ includes it through common/layouts.hpp.

const uint none = 0xFFFFFFFFu;
const uint group_size = 64u;
const uint tile_side = 8u; // of the square of pixels that a group covers
const uint max_groups = 65535u;

FOLD_ARRAY(Uints, uint)
FOLD_PAIR_ARRAY(Uvec2s, uvec2)
FOLD_ARRAY(Vec3s, vec3)
FOLD_WIDE_ARRAY(Vec4s, vec4)

// The rows of an affine matrix.
struct Affine {
    vec4 x;
    vec4 y;
    vec4 z;
};

// Every entry is the sum of two floats, which gives about 48 bits.
struct Precise {
    Affine hi;
    Affine lo;
};
FOLD_WIDE_ARRAY(Precises, Precise)

// The hierarchy. A stamp is the number of the update that last changed something.

struct Links {
    uint parent; // none at the top of a rigid frame
    uint first_child;
    uint child_count;
    uint first_instance;
    uint instance_count;
    uint restructured_stamp;
};
FOLD_ARRAY(LinksArray, Links)

// A row in its rigid frame, or a rigid frame in its space. `previous` holds only while the stamp is the current one.
struct Placement {
    Precise now;
    Affine previous;
    vec3 previous_translation_lo;
    uint stamp;
};
FOLD_WIDE_ARRAY(Placements, Placement)

// Rows that wait to be resolved: some children of one parent.
struct Family {
    uint first_child;
    uint count;
    uint transition; // the one that the rows have just crossed, or none
};
FOLD_ARRAY(Families, Family)

struct Generation {
    uint groups_x;
    uint groups_y;
    uint groups_z;
    uint first_family;
    uint family_count;
};
FOLD_ARRAY(Generations, Generation)

// Geometry.

struct Attributes {
    vec2 uv0;
    vec2 uv1;
    uvec2 color;  // halves
    uint normal;  // octahedral
    uint tangent; // octahedral, and the lowest bit is set for a negative bitangent
};
FOLD_WIDE_ARRAY(AttributesArray, Attributes)

struct Cluster {
    vec3 centre;
    float radius;
    uint first_index;
    uint triangle_count;
};
FOLD_ARRAY(Clusters, Cluster)

struct Lod {
    uint first_cluster;
    uint cluster_count;
    float error;
};
FOLD_ARRAY(Lods, Lod)

// A mesh as it stands in an object.
struct Part {
    Affine object_from_mesh;
    Affine previous_object_from_mesh;
    vec3 centre;
    uint first_lod;
    vec3 half_size;
    uint lod_count;
    uint first_vertex;
    uint previous_first_vertex;
    uint deformed;
    uint stamp;
};
FOLD_WIDE_ARRAY(Parts, Part)

struct Instance {
    vec3 size; // scales the part
    uint row;
    uint part;
    uint material;
    uint chunk;
    uint cut;   // or none
    uint owner; // the row of the avatar or the held object that it is under, or none
    uint born_restless;
    uint stamp; // of when it was added, or its shadow last changed other than by moving
};
FOLD_ARRAY(Instances, Instance)

// The plane of an opening. What lies behind it is not drawn.
struct Cut {
    vec3 point_hi;
    vec3 point_lo;
    vec3 normal;
    uint portal_row;
};
FOLD_ARRAY(Cuts, Cut)

const uint stand_in_bit = 0x80000000u;

// Up to `group_size` instances of one rigid frame, near each other, which are culled together.
struct Chunk {
    uint rigid_frame; // with `stand_in_bit`, an index into the stand-ins
    uint space;
    uint count;
    uint stamp;
    uint opened_stamp; // until its first refit, its bounds are another chunk's
    uint has_owned;    // some member has had an owner
};
FOLD_ARRAY(Chunks, Chunk)

struct ChunkBounds {
    vec3 centre; // in its rigid frame
    uint queued_stamp;
    uint restless; // its rigid frame has moved
    vec3 half_size;
    vec4 ball_in_space; // round them, where its rigid frame last stood
};
FOLD_ARRAY(ChunkBoundsArray, ChunkBounds)

// A ball of a space in which a shadow caster has appeared, gone, moved or changed.
struct Disturbance {
    vec4 ball;
    uint space;
    uint of_still; // whether it is, or was until now, among the still casters
};
FOLD_ARRAY(Disturbances, Disturbance)

// Materials.

const uint material_unlit = 1u;
const uint material_double_sided = 2u;
const uint material_masked = 4u;
const uint material_blended = 8u;
const uint material_layered = 16u; // it may have a coat, sheen, anisotropy or subsurface colour
const uint material_solid = 32u;   // its alpha does not blend, even where transmission makes it blended
const uint material_shadowless = 64u;
const uint material_additive = 128u; // it is blended too

// A surface that transmits this share of the light, or more, casts no shadow.
const float least_clear_share = 0.5F;

struct Material {
    vec4 base_color;
    vec3 emissive;
    uint flags;
    float metallic;
    float roughness;
    float specular;
    float ior;
    vec3 specular_color;
    float normal_scale;
    vec3 sheen_color;
    float sheen_roughness;
    vec3 subsurface_color;
    float transmission;
    float clearcoat;
    float clearcoat_roughness;
    float anisotropy;
    float anisotropy_rotation;
    float occlusion_strength;
    float alpha_cutoff;
    float clearcoat_normal_scale;
    uint program;       // zero without a graph
    uint slots;         // a bit for each TextureSlot that is filled
    uint first_texture; // one for each of those bits, then the graph's
    uint first_parameter;
    uint padding;
};
FOLD_WIDE_ARRAY(Materials, Material)

const uint texture_second_uvs = 0x100u;
const uint texture_anisotropic = 0x200u;
const uint texture_lacks_z = 0x400u; // it holds unit normals

struct TextureUse {
    vec3 u_from_uv;
    uint image;
    vec3 v_from_uv;
    uint sampler_and_flags; // the sampler is the low byte
};
FOLD_WIDE_ARRAY(TextureUses, TextureUse)
