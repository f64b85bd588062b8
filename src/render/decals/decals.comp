// Paints each opaque surface with the decals of its own space whose boxes hold it, lowest first.
LARGE_GROUPS;
PUSH(DecalsPush);
#include "decals/decals.glsl"

uint index;
uint flags;
Affine zone_from_eye;
vec3 anchor;
vec3 ray;
float depth;

// How far the texture moves for a step of some pixels over the face.
vec2 uv_step(Affine box_from_eye, vec3 face, vec2 pixels) {
    const float least_slant = 1e-4;
    vec3 shift = vec3(pixels.x, -pixels.y, 0) / viewport.focal;
    vec3 direction = direction_of(ray);
    vec3 slide = (shift - direction * dot(shift, face) / min(dot(direction, face), -least_slant)) * spread_at(depth);
    return map_vector(box_from_eye, slide).xy * uv_from_box;
}

void paint(uint which) {
    DecalRecord decal = push.decals.records.at[which];
    vec3 eye_offset = (anchor - decal.centre_hi) + translation(zone_from_eye) - decal.centre_lo;
    Affine box_from_eye = compose(decal.box_from_offset, with_translation(zone_from_eye, eye_offset));
    vec3 point = map_point(box_from_eye, point_on(ray, depth));
    vec3 face = unpack_direction(pass.surfaces.at[index].face_normal);
    float alpha = decal_fade(dot(face, normalize(box_from_eye.z.xyz)));
    if (max3(abs(point)) <= 0.5 && alpha > 0.0) {
        material = decal.material;
        vec2 uv = point.xy * uv_from_box + 0.5;
        SurfaceInputs s =
            decal_inputs(uv, uv_step(box_from_eye, face, vec2(1, 0)), uv_step(box_from_eye, face, vec2(0, 1)));
        alpha *= decal_alpha(decal, s);
        Finish under = load_finish(index, pass.surfaces.at[index].view_and_flags);
        store_finish(index, flags, painted_over(under, has(flags, surface_unlit), s, alpha));
        if (s.normal.xy != vec2(0)) {
            vec3 normal = unpack_direction(pass.surfaces.at[index].normal);
            pass.surfaces.at[index].normal = pack_direction(tilted_by_decal(normal, box_from_eye, s.normal, alpha));
        }
    }
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, viewport.size))) return;
    index = sample_of_pixel(pixel);
    flags = pass.surfaces.at[index].view_and_flags;
    uint view = view_in(flags);
    uint zone = viewport.sights.at[view].zone;
    uint space = lights.zones.at[zone].space;
    uvec2 tree = decal_tree(space);
    if (has(flags, surface_empty) || tree.x == tree.y) return;
    zone_from_eye = viewport.sights.at[view].zone_from_eye;
    anchor = lights.zones.at[zone].anchor;
    ray = pixel_ray(pixel);
    depth = pass.surfaces.at[index].depth;

    vec3 point = anchor + map_point(zone_from_eye, point_on(ray, depth));
    FOR(uint first = 0u; first != none;) {
        uvec4 found = find_decals(tree, point, first);
        first = found.w == none ? none : found.w + 1u;
        FOR(; found.x != none; found = uvec4(found.yzw, none)) paint(found.x);
    }
}
