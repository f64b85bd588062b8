// Shading. A sample is a pixel's opaque surface, or a blended fragment. A block is 64 of either.

const uint surface_empty = 0x10000u;
const uint surface_closed = 0x20000u;
const uint surface_unlit = 0x40000u;
const uint surface_layered = 0x80000u;
const uint surface_waiting = 0x100000u; // for a shadow page
const uint surface_two_sided = 0x800000u;

// Where a sample is. It lasts as long as its picture.
struct Surface {
    float depth;
    uint view_and_flags;
    uint normal; // octahedral, in the eye's axes
    uint face_normal;
};
FOLD_WIDE_ARRAY(Surfaces, Surface)

// How a sample reflects is its finish, which lasts until it is lit and composited. common/finishes.glsl packs it.
const uint exact_finish_words = 6u;
const uint compact_finish_words = 3u;

// The rest of a sample with `surface_layered`, in bytes. These are a list, since few samples have one.
struct Coating {
    uint sheen_and_anisotropy;
    uint subsurface_and_sheen_roughness;
    uint coat_and_tangent;
    uint coat_normal;
    uint finish_word; // the one whose place holds this record's index
};
FOLD_ARRAY(Coatings, Coating)

struct Fragment {
    uint id;
    uint pixel; // as `pack_pixel` gives it
    uint next;
    uvec2 transmittance_and_alpha; // halves, from its material
};
FOLD_ARRAY(Fragments, Fragment)

struct LayerPixel {
    vec3 radiance;
    float depth;
    vec3 normal;
    uint row;
    vec2 velocity;
    uint hops;
};
FOLD_ARRAY(LayerPixels, LayerPixel)
