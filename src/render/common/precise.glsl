// Arithmetic on pairs of floats. It needs no double type and no fused multiply-add.

struct Pair {
    vec4 hi;
    vec4 lo;
};

Pair add(Pair a, Pair b) {
    precise vec4 sum = a.hi + b.hi;
    precise vec4 taken = sum - a.hi;
    precise vec4 rest = (a.hi - (sum - taken)) + (b.hi - taken) + (a.lo + b.lo);
    precise vec4 hi = sum + rest;
    precise vec4 lo = rest - (hi - sum);
    return Pair(hi, lo);
}

Pair multiply(Pair a, float b_hi, float b_lo) {
    // Halves of twelve bits multiply exactly.
    vec4 a1 = uintBitsToFloat(floatBitsToUint(a.hi) & 0xFFFFF000u);
    float b1 = uintBitsToFloat(floatBitsToUint(b_hi) & 0xFFFFF000u);
    precise vec4 a2 = a.hi - a1;
    precise float b2 = b_hi - b1;
    precise vec4 product = a.hi * b_hi;
    precise vec4 rest = (((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2) + (a.hi * b_lo + a.lo * b_hi);
    return Pair(product, rest);
}

Pair combine(Pair x, Pair y, Pair z, Pair offset, vec3 hi, vec3 lo) {
    return add(add(multiply(x, hi.x, lo.x), multiply(y, hi.y, lo.y)), add(multiply(z, hi.z, lo.z), offset));
}

Pair compose_row(vec4 hi, vec4 lo, Precise m) {
    return combine(Pair(m.hi.x, m.lo.x), Pair(m.hi.y, m.lo.y), Pair(m.hi.z, m.lo.z),
                   Pair(vec4(0, 0, 0, hi.w), vec4(0, 0, 0, lo.w)), hi.xyz, lo.xyz);
}

Precise compose(Precise a, Precise b) {
    Pair x = compose_row(a.hi.x, a.lo.x, b);
    Pair y = compose_row(a.hi.y, a.lo.y, b);
    Pair z = compose_row(a.hi.z, a.lo.z, b);
    return Precise(Affine(x.hi, y.hi, z.hi), Affine(x.lo, y.lo, z.lo));
}

Pair column(Precise m, int c) {
    return Pair(vec4(m.hi.x[c], m.hi.y[c], m.hi.z[c], 0), vec4(m.lo.x[c], m.lo.y[c], m.lo.z[c], 0));
}

Pair map_point(Precise m, Pair p) {
    return combine(column(m, 0), column(m, 1), column(m, 2), column(m, 3), p.hi.xyz, p.lo.xyz);
}

Precise previous_of(Placement placement) {
    if (placement.stamp != scene.stamp) return placement.now;
    Affine lo = with_translation(Affine(vec4(0), vec4(0), vec4(0)), placement.previous_translation_lo);
    return Precise(placement.previous, lo);
}

Placement rigid_frame_at(uint index) {
    Placements table = scene.rigid_frames;
    if (has(index, stand_in_bit)) table = scene.stand_ins;
    return table.at[index & ~stand_in_bit];
}

// A point of a view's space, in its eye's coordinates.
vec3 to_eye(Projection view, Pair point) {
    Pair minus_anchor = Pair(-vec4(view.anchor_hi, 0), -vec4(view.anchor_lo, 0));
    return map_point(view.eye_from_offset, add(point, minus_anchor).hi.xyz);
}
