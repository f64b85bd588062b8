// Evaluates what each traced ray has met. The ray gathers its glow, and then lands on it, or sees through it and is
// queued again. The plain program takes every ray, and lists those that a graph's program must take.
#define RAYS
layout(local_size_x = 64) in;
PUSH(ShadePush);
#include "decals/decals.glsl"
#include "lighting/reflectance.glsl"
#include "rays/random.glsl"
#include "rays/rays.glsl"
#include "surroundings/dome.glsl"
#include "surroundings/sky.glsl"

uint index;
TracedRay ray;
Stance stance;

#ifdef GRAPH
SurfacePoint surface_point(vec3 weights) {
    Instance instance = scene.instances.at[rays.instances.at[ray.instance].drawn];
    Affine object_from_mesh = scene.parts.at[instance.part].object_from_mesh;
    vec3 position = positions * weights;
    vec3 normal = normals * weights;
    const vec3 up = vec3(0, 1, 0);
    return SurfacePoint(corner_uvs(false) * weights, corner_uvs(true) * weights, vertex_color(weights),
                        map_point(object_from_mesh, position) * instance.size,
                        unit_or(map_normal(object_from_mesh, normal) / instance.size, up),
                        stance.origin_hi + (stance.origin_lo + stance.space_from_local * position),
                        unit_or(normal * inverse(stance.space_from_local), up), -ray.direction, scene.time);
}
#else
vec3 radiance_of_nothing() {
    RaySky sky = rays.skies.at[ray.space];
    bool is_seen = kind_of(ray.flags) == ray_of_sight;
    if (sky.outlook.panorama == none)
        return is_seen ? rays.spaces.at[ray.space].background : rays.spaces.at[ray.space].ambient;
    if (is_seen) return sky_as_seen(sky.outlook, ray.direction);
    vec3 turned = in_sky_axes(sky.outlook, ray.direction);
    int blur = int(bitfieldExtract(ray.flags, int(ray_sky_blur_shift), 8));
    return sky.outlook.intensity *
           (blur == 0 ? read_panorama(sky.outlook.panorama, turned) : read_dome(sky.dome, dome_point(turned), blur));
}
#endif

// Where the ray has met its triangle, in its space's axes.
struct Contact {
    vec3 ab;
    vec3 ac;
    vec3 plane; // as long as twice the area
    vec3 weights;
    vec3 face_normal; // on the ray's side
    float side;       // 1 at the front
    float lift;       // enough to clear the surface, whatever was rounded
};

vec2 weights_of_step(Contact contact, vec3 step) {
    return vec2(dot(cross(step, contact.ac), contact.plane), dot(cross(contact.ab, step), contact.plane)) /
           max(dot(contact.plane, contact.plane), 1e-36);
}

Contact find_contact() {
    uint first = rays.instances.at[ray.instance].first_index + rays.triangles.at[ray.triangle].first_index;
    corners = uvec3(scene.indices.at[first], scene.indices.at[first + 1u], scene.indices.at[first + 2u]);
    uint part = scene.instances.at[rays.instances.at[ray.instance].drawn].part;
    vertices = corners + scene.parts.at[part].first_vertex;
    load_corners();
    stance = stance_of_instance(ray.instance);

    Contact contact;
    contact.ab = stance.space_from_local * (positions[1] - positions[0]);
    contact.ac = stance.space_from_local * (positions[2] - positions[0]);
    contact.plane = cross(contact.ab, contact.ac);
    vec3 corner = stance.space_from_local * positions[0];
    vec3 start = offset_from(stance.origin_hi, stance.origin_lo, ray.hi, ray.lo) - corner;
    contact.weights = all_weights(clamp(weights_of_step(contact, start + ray.reach * ray.direction), 0.0, 1.0));
    vec3 outward = unit_or(contact.plane, -ray.direction) * (determinant(stance.space_from_local) < 0.0 ? -1.0 : 1.0);
    contact.side = dot(outward, ray.direction) > 0.0 ? -1.0 : 1.0;
    contact.face_normal = outward * contact.side;
    const float least_lift = 5e-5; // metres
    contact.lift = least_lift + 2.0 * rounding * (ray.reach + max3(abs(start)) + max3(abs(corner)));
    return contact;
}

// Textures are filtered over the ray's width.
SurfaceInputs inputs_at(Contact contact) {
    mat3 axes = axes_round(contact.face_normal);
    vec2 right = weights_of_step(contact, axes[0] * ray.width);
    vec2 down = weights_of_step(contact, axes[1] * ray.width);
    return evaluate_material(contact.weights, all_weights(contact.weights.yz + right),
                             all_weights(contact.weights.yz + down), none);
}

// The share of a glow that this ray takes. An aimed ray and a bounced one share it by their odds of finding it.
float share_of_glow(Contact contact) {
    uint hops = hops_of(ray.flags);
    bool is_aimed = kind_of(ray.flags) == ray_aimed;
    if (is_aimed && (hops != ray.aim || ray.end - ray.reach > 2.0 * aim_leeway * ray.travelled)) return 0.0;
    float power = rays.instances.at[ray.instance].power * rays.triangles.at[ray.triangle].share;
    if (power == 0.0 || hops > 1u || ray.odds >= sure) return is_aimed ? 0.0 : 1.0;
    float projected_area = abs(dot(contact.plane, ray.direction)) / 2.0;
    float aimed_odds = power * square(ray.travelled) / max(projected_area, 1e-30);
    return ray.odds / (ray.odds + aimed_odds);
}

void paint_decals(Contact contact, inout Finish finish, inout vec3 normal) {
    uvec2 tree = decal_tree(ray.space);
    bool is_unlit = has(MATERIAL.flags, material_unlit);
    mat3 axes = axes_round(contact.face_normal);
    FOR(uint first = tree.x == tree.y ? none : 0u; first != none;) {
        uvec4 found = find_decals(tree, ray.hi + ray.lo, first);
        first = found.w == none ? none : found.w + 1u;
        FOR(; found.x != none; found = uvec4(found.yzw, none)) {
            DecalRecord decal = push.decals.records.at[found.x];
            Affine box_from_offset = decal.box_from_offset;
            vec3 point = map_vector(box_from_offset, offset_from(decal.centre_hi, decal.centre_lo, ray.hi, ray.lo));
            float alpha = decal_fade(dot(contact.face_normal, normalize(box_from_offset.z.xyz)));
            if (max3(abs(point)) <= 0.5 && alpha > 0.0) {
                material = decal.material;
                vec2 right = map_vector(box_from_offset, axes[0] * ray.width).xy;
                vec2 down = map_vector(box_from_offset, axes[1] * ray.width).xy;
                SurfaceInputs s = decal_inputs(point.xy * uv_from_box + 0.5, right, down);
                alpha *= decal_alpha(decal, s);
                finish = painted_over(finish, is_unlit, s, alpha);
                normal = tilted_by_decal(normal, box_from_offset, s.normal, alpha);
            }
        }
    }
}

void go_on(Contact contact, vec3 through) {
    ray.lo -= contact.face_normal * contact.lift;
    ray.begin = 0.0;
    ray.end -= ray.reach;
    ray.through = pack_halves(vec4(through, 0));
    ray.state = max3(through) > 0.0 ? ray_queued : ray_idle;
    if (ray.state == ray_queued) enqueue(push.ports.queue, 1u, index);
}

void land(Contact contact, Finish finish, vec3 normal, vec3 through) {
    // Stepping back as well keeps it out of the next wall, in a corner.
    Place place = Place(ray.hi, ray.lo, ray.space);
    place.lo += contact.face_normal * contact.lift - ray.direction * min(contact.lift, ray.reach / 2.0);
    place = settled(place);
    ray.hi = place.hi;
    ray.lo = place.lo;
    ray.begin = contact.lift;
    ray.through = pack_halves(vec4(through, 0));
    ray.normal = pack_direction(normal);
    ray.face_normal = pack_direction(contact.face_normal);
    // Rounding at random keeps the light of many bounces from drifting.
    vec3 dithered = max(sqrt(finish.diffuse_and_roughness.rgb) + (random() - 0.5) / 255.0, 0.0);
    ray.finish = uvec2(packUnorm4x8(vec4(dithered, finish.diffuse_and_roughness.a)), pack_color(finish.f0_and_f90));
    ray.state = ray_landed;
}

// A live ray keeps no layers, so sheen counts as diffuse.
vec3 under_sheen(vec3 diffuse, SurfaceInputs s) {
    const float usual_cosine = 0.5;
    vec3 sheen = s.sheen_color * sheen_albedo(s.sheen_roughness, usual_cosine);
    return diffuse * (1.0 - max3(sheen)) + sheen;
}

// A path reflects from a blended surface or goes on through it, by chance. Returns the odds of the first.
float odds_of_reflecting(Finish finish, vec4 transmittance_and_alpha) {
    const float least_odds = 0.2;
    float reflected = max3(finish.diffuse_and_roughness.rgb + finish.f0_and_f90.rgb) * transmittance_and_alpha.a;
    if (!has(ray.flags, ray_of_path) || reflected == 0.0) return 0.0;
    return max(reflected / (reflected + max3(transmittance_and_alpha.rgb)), least_odds);
}

void shade_triangle() {
    Contact contact = find_contact();
    ray.lo += ray.reach * ray.direction;
    ray.width += ray.cone * ray.reach;
    ray.travelled += ray.reach;
    ray.state = ray_idle;
    uint kind = kind_of(ray.flags);
    if (kind == ray_probe) {
        // The width is a cell's side. A wall's triangles are large beside it, and a leaf's or a twig's are not.
        const float least_share_of_a_cell = 1.0 / 32.0;
        if (length(contact.plane) / 2.0 >= least_share_of_a_cell * square(ray.width)) ray.state = ray_landed;
        return;
    }

    SurfaceInputs s = inputs_at(contact);
    vec3 through = unpack_halves(ray.through).rgb;
    bool blended = has(MATERIAL.flags, material_blended);
    bool is_clear = push.is_last == 0u && is_cut_out(s);
    if (is_clear || kind == ray_shadow) {
        is_clear = is_clear || (blended && lets_most_light_through(s));
        go_on(contact, is_clear ? through : vec3(0));
        return;
    }

    Affine space_from_mesh = affine_of(stance.space_from_local);
    vec3 normal = unit_or(map_normal(space_from_mesh, normals * contact.weights), contact.face_normal * contact.side);
    if (has(ray.flags, ray_of_path) && (has_layers(s) || s.normal.xy != vec2(0))) {
        mat3 axes = tangent_frame(space_from_mesh, determinant_of(space_from_mesh) < 0.0, contact.weights, normal);
        normal = unit_or(axes * s.normal, normal);
        if (has_layers(s)) {
            push.coatings.at[index] = coating_of(s, axes * contact.side);
            ray.flags |= ray_layered;
        }
    }
    normal *= contact.side;
    if (has(MATERIAL.flags, material_double_sided)) ray.flags |= ray_two_sided;
    Finish finish = Finish(vec4(diffuse_of(s, blended), saturate(s.roughness)), f0_and_f90_of(s), glow_of(s), 1.0);
    if (!has(ray.flags, ray_of_path))
        finish.diffuse_and_roughness.rgb = under_sheen(finish.diffuse_and_roughness.rgb, s);
    if (has(MATERIAL.flags, material_unlit)) finish = Finish(vec4(0, 0, 0, 1), vec4(0), finish.light, 1.0);

    if (blended) {
        vec4 shares = transmittance_and_alpha_of(s, finish.f0_and_f90, -dot(normal, ray.direction));
        if (kind != ray_aimed) ray.gathered += through * finish.light * shares.a;
        float odds = odds_of_reflecting(finish, shares);
        if (random() >= odds) {
            ray.flags &= ~(ray_layered | ray_two_sided);
            go_on(contact, through * shares.rgb / (1.0 - odds));
            return;
        }
        through *= shares.a / odds;
    } else {
        paint_decals(contact, finish, normal);
        ray.gathered += through * finish.light * share_of_glow(contact);
    }
    if (kind != ray_aimed && max3(finish.diffuse_and_roughness.rgb) + finish.f0_and_f90.a > 0.0)
        land(contact, finish, normal, through);
}

void main() {
#ifdef GRAPH
    index = own_entry(push.graph_queue);
#else
    index = own_entry(push.ports.queue);
#endif
    if (index == none) return;
    uint state = RAY(index).state;
#ifndef GRAPH
    if (state == ray_escaped) {
        ray = RAY(index);
        RAY(index).gathered = ray.gathered + unpack_halves(ray.through).rgb * radiance_of_nothing();
        RAY(index).travelled = endless;
        RAY(index).state = ray_idle;
    }
#endif
    if (state != ray_met_triangle) return;
    material = rays.instances.at[RAY(index).instance].material;
    if (MATERIAL.program != push.program) {
#ifndef GRAPH
        enqueue(push.graph_queue, 0u, index);
#endif
        return;
    }
    ray = load_ray(index);
    seed_random(floatBitsToUint(ray.direction.x) ^ floatBitsToUint(ray.reach), push.turn);
    shade_triangle();
    store_ray(index, ray);
}
