// Shading. A sample is a pixel's opaque surface, or a blended fragment. A block is 64 of either.

const uint surface_empty = 0x10000u;
const uint surface_closed = 0x20000u;
const uint surface_unlit = 0x40000u;
const uint surface_layered = 0x80000u;
const uint surface_waiting = 0x100000u; // for a shadow page

// Where a sample is. It lasts as long as its picture.
struct Surface {
    float depth;
    uint view_and_flags;
    uint normal; // octahedral, in the eye's axes
    uint face_normal;
};
FOLD_ARRAY(Surfaces, Surface)

// How it reflects, in halves. It lasts until the sample is lit and composited.
struct Finish {
    uvec2 diffuse_and_roughness;
    uvec2 f0_and_f90;
    uvec2 emissive_and_occlusion; // lighting leaves a blended fragment's radiance here
};
FOLD_ARRAY(Finishes, Finish)

// The rest of a sample with `surface_layered`, in bytes.
struct Coating {
    uint sheen_and_anisotropy;
    uint subsurface_and_sheen_roughness;
    uint coat_and_tangent;
    uint coat_normal;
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
