// What the particles' shaders share. The includer's `push` has the `tables`.

#define EMITTER push.tables.emitters.at[emitter]
#define HATCH(index) push.tables.hatches.at[index]

uint emitter;

vec3 rotate(vec4 turn, vec3 v) {
    return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v);
}
vec4 turn_after(vec4 second, vec4 first) {
    return vec4(second.w * first.xyz + first.w * second.xyz + cross(second.xyz, first.xyz),
                second.w * first.w - dot(second.xyz, first.xyz));
}
uvec2 pack_turn(vec4 turn) {
    return uvec2(packSnorm2x16(turn.xy), packSnorm2x16(turn.zw));
}
vec4 unpack_turn(uvec2 bits) {
    return normalize(vec4(unpackSnorm2x16(bits.x), unpackSnorm2x16(bits.y)));
}

// The next of a sequence of numbers from 0 to 1.
float draw(inout uint state) {
    state = scramble(state + 0x9E3779B9u);
    return fraction_of(state);
}

// From a point that is a pair of floats to a particle.
vec3 offset_from(vec3 hi, vec3 lo, Particle particle) {
    precise vec3 offset = (particle.anchor - hi) + (particle.offset - lo);
    return offset;
}

// How far outside a hatch's outline a point is, about. It is negative inside.
float gap_to_outline(uint hatch, vec3 from_centre) {
    vec2 across = abs(vec2(dot(HATCH(hatch).across_x, from_centre), dot(HATCH(hatch).across_y, from_centre)));
    vec2 half_size = HATCH(hatch).half_size;
    if (has(HATCH(hatch).flags, hatch_ellipse))
        return (length(across / half_size) - 1.0) * min(half_size.x, half_size.y);
    return max(across.x - half_size.x, across.y - half_size.y);
}

// Puts a particle at the exit. `from_centre` is where it is to the entry.
void carry_through(uint hatch, vec3 from_centre, inout Particle particle) {
    uint exit = HATCH(hatch).partner;
    vec4 turn = HATCH(hatch).turn;
    float scale = HATCH(hatch).scale;
    particle.space = HATCH(exit).space;
    particle.anchor = HATCH(exit).centre_hi;
    particle.offset = HATCH(exit).centre_lo + rotate(turn, from_centre) * scale;
    particle.velocity = rotate(turn, particle.velocity) * scale;
    particle.scale *= scale;
    particle.turn = pack_turn(turn_after(turn, unpack_turn(particle.turn)));
}

// The particle of a lane, in a dispatch with a column of groups for each page, or none.
uint particle_of_lane() {
    ParticlePage page = push.tables.pages.at[gl_WorkGroupID.x];
    emitter = page.emitter;
    uint in_page = gl_WorkGroupID.y * group_size + gl_LocalInvocationIndex;
    return in_page < page.count ? page.first + in_page : none;
}
