// Finds what a ray meets in one space. One loop walks the space's tree, and the trees of its groups and meshes.
#include "rays/rays.glsl"

const float flush_gap = 1.001e-3;
const float flush_cosine = 0.9999;

// The part of a ray that lies in one space.
struct Leg {
    Place from;
    vec3 direction;
    float begin;
    float end;
    uint flags;
    uint left;
};

struct Meeting {
    uint instance; // or none
    uint triangle;
    float reach;
    uint opening; // or none. It may lie just beyond the triangle.
    float opening_reach;
    bool is_blocked; // of a shadow ray
};

// The ray in the coordinates of the tree that it is in. Its parameter is the same in all of them.
struct Walker {
    vec3 hi;
    vec3 lo;
    vec3 direction;
    vec3 inverse;
};

Walker walker_from(vec3 hi, vec3 lo, vec3 direction) {
    const float least = 1e-18;
    return Walker(hi, lo, direction, 1.0 / mix(direction, vec3(least), lessThan(abs(direction), vec3(least))));
}

Walker walker_inside(RayPlacement placement, Walker outside) {
    return walker_from(to_local(placement, outside.hi, outside.lo), vec3(0),
                       map_vector(placement.local_from_offset, outside.direction));
}

// Besides children, the stack holds marks of where to go back up a level.
const uint leave_mesh = none - 1u;
const uint leave_group = none - 2u;
const uint stack_size = 3u * (2u * max_scene_tree_depth + max_mesh_tree_depth) + 4u;
uint stack[stack_size];
uint stack_top;

void push_child(uint child) {
    stack[stack_top] = child;
    stack_top = min(stack_top + 1u, stack_size - 1u);
}

uint pop_child() {
    return stack[--stack_top];
}

void order_pair(inout float near, inout float far, inout uint near_child, inout uint far_child) {
    bool swaps = far < near;
    uint first = swaps ? far_child : near_child;
    far_child = swaps ? near_child : far_child;
    near_child = first;
    float least = min(near, far);
    far = max(near, far);
    near = least;
}

// Stacks the children that the ray meets before `limit`, and returns the next thing to visit.
uint visit_node(RayNode node, Walker ray, float limit) {
    vec3 start = offset_from(ray.hi, ray.lo, node.corner, vec3(0)) * ray.inverse;
    vec3 span = node.size * ray.inverse;
    bvec3 backward = lessThan(ray.inverse, vec3(0));
    uvec3 entering = mix(node.lows, node.highs, backward);
    uvec3 leaving = mix(node.highs, node.lows, backward);
    vec4 near = max(max(unpackUnorm4x8(entering.x) * span.x + start.x, unpackUnorm4x8(entering.y) * span.y + start.y),
                    max(unpackUnorm4x8(entering.z) * span.z + start.z, 0.0));
    vec4 far = min(min(unpackUnorm4x8(leaving.x) * span.x + start.x, unpackUnorm4x8(leaving.y) * span.y + start.y),
                   min(unpackUnorm4x8(leaving.z) * span.z + start.z, limit));
    uvec4 children = mix(uvec4(none), node.children, lessThanEqual(near, far * (1.0 + rounding)));
    near = mix(near, vec4(huge), equal(children, uvec4(none)));

    order_pair(near.x, near.y, children.x, children.y);
    order_pair(near.z, near.w, children.z, children.w);
    order_pair(near.x, near.z, children.x, children.z);
    order_pair(near.y, near.w, children.y, children.w);
    order_pair(near.y, near.z, children.y, children.z);
    if (children.y != none) {
        if (children.z != none) {
            if (children.w != none) push_child(children.w);
            push_child(children.z);
        }
        push_child(children.y);
    }
    return children.x != none ? children.x : pop_child();
}

// The instance that the ray is inside.
struct Visit {
    uint instance;
    float facing; // 1 if only fronts count, -1 if only backs do, and 0 for both
    bool is_cut;
    bool blocks; // a shadow ray need look no further
};

// How far along the ray it meets the triangle, or `endless`.
float reach_of(RayTriangle triangle, Walker ray, float facing) {
    // Neighbours overlap by this much, so that no ray slips between them.
    const float overlap = 2e-6;
    vec3 across = cross(ray.direction, triangle.ac);
    float slant = dot(triangle.ab, across);
    vec3 offset = ray.hi - triangle.a;
    vec3 side = cross(offset, triangle.ab);
    vec3 found = vec3(dot(offset, across), dot(ray.direction, side), dot(triangle.ac, side)) / slant;
    bool meets = slant * facing >= 0.0 && slant != 0.0 && min(found.x, found.y) >= -overlap &&
                 found.x + found.y <= 1.0 + overlap;
    return meets ? found.z : endless;
}

// Returns false if the instance is not there for this ray.
bool enter_instance(uint instance, Leg leg, bool is_last, out Visit visit) {
    uint flags = scene.materials.at[rays.instances.at[instance].material].flags;
    bool is_shadow = kind_of(leg.flags) == ray_shadow;
    bool may_be_clear = has(flags, material_masked | material_blended) && !is_last;
    // Light is stopped by the faces that are turned toward it, whose backs a shadow ray meets.
    float facing = has(flags, material_double_sided) ? 0.0 : is_shadow ? -1.0 : 1.0;
    visit = Visit(instance, facing, rays.instances.at[instance].is_cut != 0u, is_shadow && !may_be_clear);
    if (is_shadow) return !has(flags, material_shadowless) && !has(leg.flags, ray_unshadowed);
    if (kind_of(leg.flags) == ray_of_sight && hops_of(leg.flags) == 0u && viewport.avatar.row != none &&
        scene.instances.at[rays.instances.at[instance].drawn].owner == viewport.avatar.row)
        return false;
    return !has(flags, material_blended) || (!is_last && kind_of(leg.flags) != ray_probe);
}

void visit_triangles(uint child, Walker ray, Visit visit, float begin, inout Meeting met) {
    uint first = bitfieldExtract(child, 0, int(child_index_bits));
    uint last = first + (child >> child_index_bits) - child_triangles;
    FOR(uint triangle = first; triangle <= last; ++triangle) {
        float reach = reach_of(rays.triangles.at[triangle], ray, visit.facing);
        bool counts = reach > begin && reach < min(met.reach, met.opening_reach);
        if (counts && visit.is_cut)
            counts = height_over(rays.instances.at[visit.instance].cut, ray.hi + reach * ray.direction) >= 0.0;
        if (counts) {
            met.instance = visit.instance;
            met.triangle = triangle;
            met.reach = reach;
            met.is_blocked = visit.blocks;
        }
    }
}

// A shadow ray is blocked by an opening that the light would have entered: one that it meets from behind.
void visit_opening(uint opening, Leg leg, inout Meeting met) {
    uint kind = kind_of(leg.flags);
    uint traveller = kind <= ray_reflected ? opening_admits_sight : opening_admits_light;
    vec3 normal = rays.openings.at[opening].normal;
    vec3 offset = offset_from_opening(opening, leg.from.hi, leg.from.lo);
    float height = dot(offset, normal);
    float approach = -dot(leg.direction, normal);
    float reach = height / approach;
    bool meets = kind == ray_shadow ? approach < 0.0 && reach > leg.begin : approach > 0.0 && reach >= 0.0;
    if (!meets || reach >= met.opening_reach || !has(rays.openings.at[opening].flags, traveller)) return;
    if (!outline_holds(opening, offset + reach * leg.direction)) return;
    if (leg.left != none && abs(height) <= flush_gap &&
        abs(dot(normal, rays.openings.at[leg.left].normal)) > flush_cosine)
        return;
    met.opening = opening;
    met.opening_reach = reach;
    met.is_blocked = kind == ray_shadow;
}

Meeting traverse(Leg leg, bool is_last) {
    Meeting met = Meeting(none, 0u, leg.end, none, leg.end, false);
    Walker ray = walker_from(leg.from.hi, leg.from.lo, leg.direction);
    uint group = none;
    Visit visit = Visit(none, 0.0, false, false);
    RayNodes nodes = rays.scene_nodes;
    stack_top = 0u;
    push_child(none);
    uint next = rays.spaces.at[leg.from.space].root;
    WHILE(next != none) {
        if (next >> child_index_bits == child_node)
            next = visit_node(nodes.at[next], ray, min(met.reach, met.opening_reach));
        uint kind = next >> child_index_bits;
        uint index = bitfieldExtract(next, 0, int(child_index_bits));
        if (kind >= child_triangles && next < leave_group) {
            visit_triangles(next, ray, visit, leg.begin, met);
            next = met.is_blocked ? none : pop_child();
        } else if (kind == child_instance) {
            if (enter_instance(index, leg, is_last, visit)) {
                push_child(leave_mesh);
                ray = walker_inside(rays.instances.at[index].placement, ray);
                nodes = rays.mesh_nodes;
                next = rays.instances.at[index].placement.root;
            } else {
                next = pop_child();
            }
        } else if (kind == child_group) {
            push_child(leave_group);
            group = index;
            ray = walker_inside(rays.groups.at[index].placement, ray);
            next = rays.groups.at[index].placement.root;
        } else if (kind == child_opening) {
            visit_opening(index, leg, met);
            next = met.is_blocked ? none : pop_child();
        }
        if (next == leave_mesh || next == leave_group) {
            if (next == leave_group) group = none;
            ray = walker_from(leg.from.hi, leg.from.lo, leg.direction);
            if (group != none) ray = walker_inside(rays.groups.at[group].placement, ray);
            nodes = rays.scene_nodes;
            next = pop_child();
        }
    }
    return met;
}
