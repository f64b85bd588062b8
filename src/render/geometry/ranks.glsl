// A triangle's id follows the order in which culling happened to list it, which differs from run to run. This order
// of two ids does not. The pass must name the items and the occurrences.

uvec4 rank_of(uint id) {
    uvec2 item = pass.items.at[id / triangles_in_an_item];
    return uvec4(pass.occurrences.at[item.x].view, pass.occurrences.at[item.x].instance, item.y,
                 id % triangles_in_an_item);
}

bool outranks(uint id, uint other) {
    uvec4 own = rank_of(id);
    uvec4 its = rank_of(other);
    if (own.x != its.x) return own.x < its.x;
    if (own.y != its.y) return own.y > its.y;
    return own.z != its.z ? own.z > its.z : own.w > its.w;
}
