// How each sample reflects. A plain picture keeps every value as a half. Any other takes half the room: colours have
// eight bits on a square-root scale, light has a shared exponent, and occlusion is the top byte of the surface's flags.
#include "common/samples.glsl"

struct Finish {
    vec4 diffuse_and_roughness;
    vec4 f0_and_f90;
    vec3 light; // what it emits, until lighting leaves a fragment's radiance here
    float occlusion;
};

Uints finishes_holding(uint index) {
    if (is_fragment(index)) return pass.blended_finishes;
    return pass.finishes;
}
uint first_finish_word(uint index) {
    return record_of(index) * (option(option_plain) ? exact_finish_words : compact_finish_words);
}
#define FINISH_WORD(index, word) finishes_holding(index).at[first_finish_word(index) + word]
// A layered sample's coating has this word of the finish, and the word's place has the coating's index.
#define COATING_INDEX(index) FINISH_WORD(index, 1u)

uint pack_color(vec4 color_and_share) {
    return packUnorm4x8(vec4(sqrt(color_and_share.rgb), color_and_share.a));
}
vec4 unpack_color(uint bits) {
    vec4 stored = unpackUnorm4x8(bits);
    return vec4(stored.rgb * stored.rgb, stored.a);
}

// Three times nine bits, under five of exponent.
uint pack_light(vec3 light) {
    light = clamp(light, 0.0, max_half);
    // What would round up to a power of two takes the next exponent.
    float rounded = max3(light) * (1.0 + 1.0 / 1024.0);
    int exponent = max(int(floatBitsToUint(rounded) >> 23) - 126, -15);
    uvec3 digits = uvec3(min(light * uintBitsToFloat(uint(127 + 9 - exponent) << 23) + 0.5, 511.0));
    return uint(exponent + 15) << 27 | digits.b << 18 | digits.g << 9 | digits.r;
}
vec3 unpack_light(uint bits) {
    float unit = uintBitsToFloat(((bits >> 27) + 127u - 15u - 9u) << 23);
    return vec3(uvec3(bits, bits >> 9, bits >> 18) & 511u) * unit;
}

vec3 load_light(uint index) {
    if (option(option_plain)) return unpack_halves(uvec2(FINISH_WORD(index, 4u), FINISH_WORD(index, 5u))).rgb;
    return unpack_light(FINISH_WORD(index, 2u));
}

// `occlusion` is kept here only in a plain picture.
void store_light(uint index, vec3 light, float occlusion) {
    if (option(option_plain)) {
        uvec2 halves = pack_halves(vec4(light, occlusion));
        FINISH_WORD(index, 4u) = halves.x;
        FINISH_WORD(index, 5u) = halves.y;
    } else {
        FINISH_WORD(index, 2u) = pack_light(light);
    }
}

// `flags` is the surface's `view_and_flags`.
Finish load_finish(uint index, uint flags) {
    uvec2 first = uvec2(FINISH_WORD(index, 0u), FINISH_WORD(index, 1u));
    if (has(flags, surface_layered)) first.y = pass.coatings.at[first.y].finish_word;
    if (!option(option_plain))
        return Finish(unpack_color(first.x), unpack_color(first.y), load_light(index), unpackUnorm4x8(flags).w);
    return Finish(unpack_halves(first), unpack_halves(uvec2(FINISH_WORD(index, 2u), FINISH_WORD(index, 3u))),
                  load_light(index), unpackHalf2x16(FINISH_WORD(index, 5u)).y);
}

// It also stores the flags.
void store_finish(uint index, uint flags, Finish finish) {
    uvec2 first = uvec2(pack_color(finish.diffuse_and_roughness), pack_color(finish.f0_and_f90));
    if (option(option_plain)) {
        first = pack_halves(finish.diffuse_and_roughness);
        uvec2 second = pack_halves(finish.f0_and_f90);
        FINISH_WORD(index, 2u) = second.x;
        FINISH_WORD(index, 3u) = second.y;
    }
    FINISH_WORD(index, 0u) = first.x;
    if (has(flags, surface_layered))
        pass.coatings.at[COATING_INDEX(index)].finish_word = first.y;
    else
        FINISH_WORD(index, 1u) = first.y;
    store_light(index, finish.light, finish.occlusion);
    SURFACE(index).view_and_flags = flags & 0xFFFFFFu | packUnorm4x8(vec4(0, 0, 0, finish.occlusion));
}
