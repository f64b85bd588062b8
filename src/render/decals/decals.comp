// Paints each opaque surface with the decals of its own space whose boxes hold it, lowest first.
#include "common/finishes.glsl"
#include "shading/material.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(DecalsPush);

// The cosines between which a decal fades out, on a face that turns away from it.
const vec2 fade = vec2(0.1, 0.3);

uint index;
uint flags;
Affine zone_from_eye;
vec3 anchor;
vec3 ray;
float depth;

// The four lowest decals from `first` on whose bounds hold a point, in order. Missing ones are none.
uvec4 find_decals(uvec2 tree, vec3 point, uint first) {
    uvec4 found = uvec4(none);
    FOR(uint at = tree.x; at < tree.y;) {
        DecalNode node = push.nodes.at[at];
        bool holds = all(greaterThanEqual(point, node.low)) && all(lessThanEqual(point, node.high));
        if (holds && node.decal >= first) found = min(found, max(uvec4(0, found.xyz), node.decal));
        at = holds ? at + 1u : node.end;
    }
    return found;
}

SurfaceInputs decal_inputs(vec2 uv, vec2 dx, vec2 dy) {
    SurfaceInputs s = plain_inputs();
    uint use = MATERIAL.first_texture;
    FOR(uint slots = MATERIAL.slots; slots != 0u; slots &= slots - 1u)
        apply_texture(findLSB(slots), sample_texture(use++, uv, dx, dy), s);
    return s;
}

void cover_look(SurfaceInputs s, float alpha) {
    vec3 base = max(s.base_color.rgb, 0.0);
    bool unlit = has(MATERIAL.flags, material_unlit);
    vec3 glow = unlit ? base : max(s.emissive, 0.0) + (has(flags, surface_unlit) ? base : vec3(0));
    float lit = unlit ? 0.0 : 1.0;
    vec3 diffuse = base * (1.0 - saturate(s.metallic)) * lit;
    Finish under = load_finish(index, pass.surfaces.at[index].view_and_flags);
    store_finish(index, flags,
                 Finish(mix(under.diffuse_and_roughness, vec4(diffuse, saturate(s.roughness)), alpha),
                        mix(under.f0_and_f90, f0_and_f90_of(s) * lit, alpha), mix(under.light, glow, alpha),
                        mix(under.occlusion, saturate(s.occlusion), alpha)));
}

vec3 square_to(vec3 normal, vec3 axis) {
    return unit_or(axis - normal * dot(axis, normal), vec3(0));
}

// `tilt` is in the decal's own axes.
void tilt_normal(Affine box_from_eye, vec3 tilt, float alpha) {
    vec3 normal = unpack_direction(pass.surfaces.at[index].normal);
    mat3 axes = mat3(square_to(normal, box_from_eye.x.xyz), square_to(normal, box_from_eye.y.xyz), normal);
    pass.surfaces.at[index].normal = pack_direction(unit_or(mix(normal, axes * tilt, alpha), normal));
}

const vec2 uv_from_box = vec2(1, -1);

// How far the texture moves for a step of some pixels over the face.
vec2 uv_step(Affine box_from_eye, vec3 face, vec2 pixels) {
    const float least_slant = 1e-4;
    vec3 shift = vec3(pixels.x, -pixels.y, 0) / viewport.focal;
    vec3 direction = direction_of(ray);
    vec3 slide = (shift - direction * dot(shift, face) / min(dot(direction, face), -least_slant)) * spread_at(depth);
    return map_vector(box_from_eye, slide).xy * uv_from_box;
}

void paint(uint which) {
    DecalRecord decal = push.decals.at[which];
    vec3 eye_offset = (anchor - decal.centre_hi) + translation(zone_from_eye) - decal.centre_lo;
    Affine box_from_eye = compose(decal.box_from_offset, with_translation(zone_from_eye, eye_offset));
    vec3 point = map_point(box_from_eye, point_on(ray, depth));
    vec3 face = unpack_direction(pass.surfaces.at[index].face_normal);
    float alpha = smoothstep(fade.x, fade.y, dot(face, normalize(box_from_eye.z.xyz)));
    if (max3(abs(point)) <= 0.5 && alpha > 0.0) {
        material = decal.material;
        vec2 uv = point.xy * uv_from_box + 0.5;
        SurfaceInputs s =
            decal_inputs(uv, uv_step(box_from_eye, face, vec2(1, 0)), uv_step(box_from_eye, face, vec2(0, 1)));
        alpha *= decal.alpha_cutoff < 0.0 ? saturate(s.base_color.a) : step(decal.alpha_cutoff, s.base_color.a);
        cover_look(s, alpha);
        if (s.normal.xy != vec2(0)) tilt_normal(box_from_eye, s.normal, alpha);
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
    uvec2 tree = push.trees.at[min(space, push.tree_count - 1u)];
    if (has(flags, surface_empty) || space >= push.tree_count || tree.x == tree.y) return;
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
