// From a point of a triangle to the inputs of the lighting model. With GRAPH, a material graph has the last word.

struct SurfacePoint {
    vec2 uv0;
    vec2 uv1;
    vec4 color;
    vec3 object_position;
    vec3 object_normal;
    vec3 space_position;
    vec3 space_normal;
    vec3 view_direction;
    float time;
};

struct SurfaceInputs {
    vec4 base_color;
    float metallic;
    float roughness;
    float specular;
    vec3 specular_color;
    float ior;
    vec3 emissive;
    vec3 normal;
    float occlusion;
    float clearcoat;
    float clearcoat_roughness;
    vec3 sheen_color;
    float sheen_roughness;
    float anisotropy;
    float anisotropy_rotation;
    float transmission;
    vec3 subsurface_color;
};

// The triangle being shaded.
uint occurrence;
uint material;
uvec3 corners; // relative to the mesh's first vertex
uvec3 vertices;
mat3 positions;
mat3 normals;
vec3 coat_normal; // in tangent space

#define MATERIAL scene.materials.at[material]

void find_triangle(uint id) {
    uvec2 item = pass.items.at[id / triangles_in_an_item];
    occurrence = item.x;
    material = pass.occurrences.at[occurrence].material;
    uint index = scene.clusters.at[item.y].first_index + id % triangles_in_an_item * 3u;
    corners = uvec3(scene.indices.at[index], scene.indices.at[index + 1u], scene.indices.at[index + 2u]);
    vertices = corners + pass.occurrences.at[occurrence].first_vertex;
}

mat3 corner_positions(uvec3 at) {
    return mat3(scene.positions.at[at.x], scene.positions.at[at.y], scene.positions.at[at.z]);
}

void load_corners() {
    positions = corner_positions(vertices);
    for (int corner = 0; corner < 3; ++corner)
        normals[corner] = unpack_direction(scene.attributes.at[vertices[corner]].normal);
}

vec3 all_weights(vec2 weights) {
    return vec3(1.0 - weights.x - weights.y, weights);
}

mat3x2 corner_uvs(bool second) {
    mat3x2 uvs;
    for (int corner = 0; corner < 3; ++corner)
        uvs[corner] = second ? scene.attributes.at[vertices[corner]].uv1 : scene.attributes.at[vertices[corner]].uv0;
    return uvs;
}

vec4 vertex_color(vec3 weights) {
    vec4 color = vec4(0);
    for (int corner = 0; corner < 3; ++corner)
        color += unpack_halves(scene.attributes.at[vertices[corner]].color) * weights[corner];
    return color;
}

// Not a unit vector. It stays on the outside under a reflection.
vec3 map_normal(Affine m, vec3 n) {
    vec3 mapped =
        vec3(dot(cross(m.y.xyz, m.z.xyz), n), dot(cross(m.z.xyz, m.x.xyz), n), dot(cross(m.x.xyz, m.y.xyz), n));
    return determinant_of(m) < 0.0 ? -mapped : mapped;
}

vec4 filter_texture(TextureUse use, vec2 uv, vec2 dx, vec2 dy) {
    mat2 axes = mat2(use.u_from_uv.xy, use.v_from_uv.xy);
    uv = uv * axes + vec2(use.u_from_uv.z, use.v_from_uv.z);
    dx = dx * axes * viewport.texture_bias;
    dy = dy * axes * viewport.texture_bias;
#define SAMPLED                                                                                                        \
    nonuniformEXT(sampler2D(textures[nonuniformEXT(use.image)], samplers[nonuniformEXT(use.sampler_and_flags & 0xFFu)]))
#ifdef SOFTWARE
    // That driver's own anisotropic filter goes wrong where neighbouring lanes show different triangles.
    bool wide = dot(dx, dx) > dot(dy, dy);
    vec2 along = wide ? dx : dy;
    vec2 across = wide ? dy : dx;
    const float max_taps = 4.0;
    float elongation = length(along) / (length(across) + 1e-20);
    float taps = has(use.sampler_and_flags, texture_anisotropic) ? clamp(round(elongation), 1.0, max_taps) : 1.0;
    along /= taps;
    vec4 sum = vec4(0);
    FOR(float tap = 0.5; tap < taps; ++tap) sum += textureGrad(SAMPLED, uv + along * (tap - 0.5 * taps), along, across);
    return sum / taps;
#else
    return textureGrad(SAMPLED, uv, dx, dy);
#endif
}

vec4 sample_texture(uint index, vec2 uv, vec2 dx, vec2 dy) {
    TextureUse use = scene.texture_uses.at[index];
    vec4 texel = filter_texture(use, uv, dx, dy);
    vec2 tilt = texel.xy * 2.0 - 1.0;
    if (has(use.sampler_and_flags, texture_lacks_z)) texel.z = sqrt(saturate(1.0 - dot(tilt, tilt))) * 0.5 + 0.5;
    return texel;
}

#ifdef GRAPH
vec4 graph_parameter(uint index) {
    return scene.parameters.at[MATERIAL.first_parameter + index];
}

vec4 graph_texture(uint index, vec2 uv, vec2 dx, vec2 dy) {
    return sample_texture(MATERIAL.first_texture + uint(bitCount(MATERIAL.slots)) + index, uv, dx, dy);
}

#include "graph"

#ifdef RAYS
// The includer defines it.
SurfacePoint surface_point(vec3 weights);
#else
SurfacePoint surface_point(vec3 weights) {
    Instance instance = scene.instances.at[pass.occurrences.at[occurrence].instance];
    Affine object_from_mesh = scene.parts.at[instance.part].object_from_mesh;
    Affine eye_from_mesh = pass.occurrences.at[occurrence].eye_from_mesh;
    uint view = pass.occurrences.at[occurrence].view;
    vec3 position = positions * weights;
    vec3 normal = normals * weights;
#ifdef SHADOW
    // The linear part is a rotation times a scale, so its transpose undoes it but for the scale.
    Affine eye_from_offset = pass.shadow_views.at[view].eye_from_offset;
    mat3 space_from_eye = mat3(eye_from_offset.x.xyz, eye_from_offset.y.xyz, eye_from_offset.z.xyz) /
                          dot(eye_from_offset.x.xyz, eye_from_offset.x.xyz);
    vec3 origin = pass.shadow_views.at[view].anchor_hi - space_from_eye * translation(eye_from_offset);
#else
    Affine zone_from_eye = viewport.sights.at[view].zone_from_eye;
    mat3 space_from_eye = transpose(mat3(zone_from_eye.x.xyz, zone_from_eye.y.xyz, zone_from_eye.z.xyz));
    vec3 origin = lights.zones.at[viewport.sights.at[view].zone].anchor + translation(zone_from_eye);
#endif
    vec3 offset = space_from_eye * map_point(eye_from_mesh, position);
    vec3 toward_eye = -offset;
#ifndef SHADOW
    if (is_orthographic()) toward_eye = space_from_eye[2];
#endif
    const vec3 up = vec3(0, 1, 0);
    return SurfacePoint(corner_uvs(false) * weights, corner_uvs(true) * weights, vertex_color(weights),
                        map_point(object_from_mesh, position) * instance.size,
                        unit_or(map_normal(object_from_mesh, normal) / instance.size, up), origin + offset,
                        unit_or(space_from_eye * map_normal(eye_from_mesh, normal), up), unit_or(toward_eye, up),
                        scene.time);
}
#endif
#endif

// `slot` is a TextureSlot.
void apply_texture(int slot, vec4 texel, inout SurfaceInputs s) {
    switch (slot) {
    case 0: s.base_color *= texel; break;
    case 1:
        s.roughness *= texel.g;
        s.metallic *= texel.b;
        break;
    case 2: s.normal = (texel.xyz * 2.0 - 1.0) * vec3(MATERIAL.normal_scale, MATERIAL.normal_scale, 1); break;
    case 3: s.occlusion = 1.0 + MATERIAL.occlusion_strength * (texel.r - 1.0); break;
    case 4: s.emissive *= texel.rgb; break;
    case 5: s.specular *= texel.a; break;
    case 6: s.specular_color *= texel.rgb; break;
    case 7: s.clearcoat *= texel.r; break;
    case 8: s.clearcoat_roughness *= texel.g; break;
    case 9: coat_normal = (texel.xyz * 2.0 - 1.0) * vec3(vec2(MATERIAL.clearcoat_normal_scale), 1); break;
    case 10: s.sheen_color *= texel.rgb; break;
    case 11: s.sheen_roughness *= texel.a; break;
    case 12:
        s.anisotropy *= texel.b;
        s.anisotropy_rotation += atan(texel.g * 2.0 - 1.0, texel.r * 2.0 - 1.0);
        break;
    case 13: s.transmission *= texel.r; break;
    }
}

// The material's factors, without its layers.
SurfaceInputs plain_inputs() {
    return SurfaceInputs(MATERIAL.base_color, MATERIAL.metallic, MATERIAL.roughness, MATERIAL.specular,
                         MATERIAL.specular_color, MATERIAL.ior, MATERIAL.emissive, vec3(0, 0, 1), 1.0, 0.0, 0.0,
                         vec3(0), 0.0, 0.0, 0.0, MATERIAL.transmission, vec3(0));
}

// The reflectance head on, and at a grazing angle.
vec4 f0_and_f90_of(SurfaceInputs s) {
    float metallic = saturate(s.metallic);
    float specular = saturate(s.specular);
    float from_ior = square((s.ior - 1.0) / (s.ior + 1.0));
    vec3 dielectric = min(from_ior * s.specular_color, 1.0) * specular;
    vec3 f0 = mix(dielectric, max(s.base_color.rgb, 0.0), metallic);
    return vec4(f0, mix(specular, 1.0, metallic));
}

// The weights are those of the point, and of the points one pixel to the right and one down.
SurfaceInputs evaluate_material(vec3 here, vec3 right, vec3 down, uint wanted_slots) {
    SurfaceInputs s = plain_inputs();
    s.base_color *= vertex_color(here);
    coat_normal = vec3(0, 0, 1);
    if (has(MATERIAL.flags, material_layered)) {
        s.clearcoat = MATERIAL.clearcoat;
        s.clearcoat_roughness = MATERIAL.clearcoat_roughness;
        s.sheen_color = MATERIAL.sheen_color;
        s.sheen_roughness = MATERIAL.sheen_roughness;
        s.anisotropy = MATERIAL.anisotropy;
        s.anisotropy_rotation = MATERIAL.anisotropy_rotation;
        s.subsurface_color = MATERIAL.subsurface_color;
    }
    uint index = MATERIAL.first_texture;
    FOR(uint slots = MATERIAL.slots & wanted_slots; slots != 0u; slots &= slots - 1u) {
        mat3x2 uvs = corner_uvs(has(scene.texture_uses.at[index].sampler_and_flags, texture_second_uvs));
        vec4 texel = sample_texture(index, uvs * here, uvs * (right - here), uvs * (down - here));
        apply_texture(findLSB(slots), texel, s);
        ++index;
    }
#ifdef GRAPH
    evaluate_graph(surface_point(here), surface_point(right), surface_point(down), s);
#endif
    return s;
}

bool is_cut_out(SurfaceInputs s) {
    return has(MATERIAL.flags, material_masked) && s.base_color.a < MATERIAL.alpha_cutoff;
}

vec3 diffuse_of(SurfaceInputs s, bool blended) {
    float transmission = blended ? saturate(s.transmission) : 0.0;
    return max(s.base_color.rgb, 0.0) * (1.0 - saturate(s.metallic)) * (1.0 - transmission);
}

vec3 glow_of(SurfaceInputs s) {
    return max(has(MATERIAL.flags, material_unlit) ? s.base_color.rgb : s.emissive, 0.0);
}

// Of a blended surface: the shares in which what lies behind it and its own radiance show.
vec4 transmittance_and_alpha_of(SurfaceInputs s, vec4 f0_and_f90, float facing) {
    float alpha = has(MATERIAL.flags, material_solid) ? float(!is_cut_out(s)) : saturate(s.base_color.a);
    float reflected = mix(max3(f0_and_f90.rgb), f0_and_f90.a, pow(1.0 - saturate(facing), 5.0));
    float passed = saturate(s.transmission) * (1.0 - saturate(s.metallic)) * (1.0 - reflected);
    vec3 transmitted = has(MATERIAL.flags, material_additive) ? vec3(1) : passed * max(s.base_color.rgb, 0.0);
    return vec4(1.0 - alpha + alpha * transmitted, alpha);
}

mat3 tangent_frame(Affine to_from_mesh, bool mirrored, vec3 weights, vec3 normal) {
    vec3 tangent = vec3(0);
    for (int corner = 0; corner < 3; ++corner)
        tangent += unpack_direction(scene.attributes.at[vertices[corner]].tangent) * weights[corner];
    tangent = map_vector(to_from_mesh, tangent);
    vec3 any_tangent = unit_or(cross(normal, vec3(0, 1, 0)), vec3(1, 0, 0));
    tangent = unit_or(tangent - normal * dot(normal, tangent), any_tangent);
    bool flipped = has(scene.attributes.at[vertices.x].tangent, 1u) != mirrored;
    return mat3(tangent, cross(normal, tangent) * (flipped ? -1.0 : 1.0), normal);
}

bool has_layers(SurfaceInputs s) {
    return s.clearcoat + max3(s.sheen_color) + abs(s.anisotropy) + max3(s.subsurface_color) > 0.0;
}

// `axes` is a tangent frame.
Coating coating_of(SurfaceInputs s, mat3 axes) {
    vec3 tangent = axes * vec3(cos(s.anisotropy_rotation), sin(s.anisotropy_rotation), 0);
    return Coating(packUnorm4x8(vec4(sqrt(max(s.sheen_color, 0.0)), s.anisotropy)),
                   packUnorm4x8(vec4(sqrt(max(s.subsurface_color, 0.0)), s.sheen_roughness)),
                   packUnorm4x8(vec4(s.clearcoat, s.clearcoat_roughness, fold_octahedron(tangent) * 0.5 + 0.5)),
                   pack_direction(unit_or(axes * coat_normal, axes[2])), 0u);
}

// A shadow is all or nothing, so a surface with transmission casts one where it stops most of the light.
bool lets_most_light_through(SurfaceInputs s) {
    return saturate(s.transmission) * (1.0 - saturate(s.metallic)) * max3(s.base_color.rgb) >= least_clear_share;
}

// Only shadows ask this of a blended material.
bool passes_alpha_test(uint id, vec2 here, vec2 right, vec2 down) {
    find_triangle(id);
#ifdef GRAPH
    load_corners();
#endif
    const uint base_color_slot = 1u;
    bool transmits = has(MATERIAL.flags, material_blended);
    uint slots = transmits ? none : base_color_slot;
    SurfaceInputs s = evaluate_material(all_weights(here), all_weights(right), all_weights(down), slots);
    return !is_cut_out(s) && !(transmits && lets_most_light_through(s));
}
