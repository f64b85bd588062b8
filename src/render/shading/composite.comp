// Follows each pixel's ray back from its opaque surface to the eye, through each space's fog and every blended
// fragment and splat, in true order. The result's alpha is how much of the opaque surface the fragments hide, or where
// a splat shows 1 plus how fleeting that is.
#include "common/finishes.glsl"
#include "geometry/ranks.glsl"
#ifdef SPLATS
#include "splats/dabs.glsl"
#include "splats/entries.glsl"
#endif
layout(local_size_x = 64) in;
PUSH(CompositePush);

vec3 ray;
vec3 radiance;
uint view;
float depth;

// Comes back to a nearer depth, leaving each space at its exit.
void approach(float goal) {
    WHILE(true) {
        float exit = view == 0u ? 0.0 : depth_of(dot(viewport.sights.at[view].nearness, ray));
        float stop = min(max(exit, goal), depth);
        uint zone = viewport.sights.at[view].zone;
        float density = lights.zones.at[zone].fog_density;
        if (density > 0.0) {
            float span = min(depth - stop, 1e30) * length(direction_of(ray)) * viewport.sights.at[view].scale;
            float rise = normalize(map_vector(viewport.sights.at[view].zone_from_eye, direction_of(ray))).y;
            if (depth > huge) span = min(span, lights.zones.at[zone].fog_ceiling / max(rise, 1e-6));
            radiance = mix(lights.zones.at[zone].fog_color, radiance, exp(-density * span));
        }
        depth = stop;
        if (view == 0u || goal > exit) return;
        view = viewport.sights.at[view].parent;
    }
}

uint fragment_after(uint fragment) {
    return pass.fragments.at[fragment].next;
}

// Fragments at one depth are in the order of their ranks.
bool is_behind(uint fragment, uint other) {
    float own_depth = pass.blended_surfaces.at[fragment].depth;
    float other_depth = pass.blended_surfaces.at[other].depth;
    if (own_depth != other_depth) return own_depth > other_depth;
    return outranks(pass.fragments.at[other].id, pass.fragments.at[fragment].id);
}

// A list of fragments that is being linked up anew.
struct Chain {
    uint head;
    uint tail;
};

void extend(inout Chain chain, uint fragment) {
    if (chain.head == none)
        chain.head = fragment;
    else
        pass.fragments.at[chain.tail].next = fragment;
    chain.tail = fragment;
}

// Merges the two sorted runs of up to `run` fragments from `first` on into the chain. Returns what comes after them.
uint merge_runs(uint first, uint run, inout Chain chain) {
    uint left = first;
    uint right = first;
    uint left_count = 0u;
    FOR(; left_count < run && right != none; ++left_count) right = fragment_after(right);
    uint right_count = right == none ? 0u : run;
    WHILE(left_count + right_count > 0u) {
        bool from_left = right_count == 0u || (left_count > 0u && is_behind(left, right));
        uint taken = from_left ? left : right;
        uint after = fragment_after(taken);
        if (from_left) {
            left = after;
            --left_count;
        } else {
            right = after;
            right_count = after == none ? 0u : right_count - 1u;
        }
        extend(chain, taken);
    }
    return right;
}

// Links a pixel's fragments from the farthest to the nearest, by a merge sort in place. Returns the first.
uint sort_fragments(uint head) {
    bool sorted = head == none || fragment_after(head) == none;
    FOR(uint run = 1u; !sorted; run *= 2u) {
        Chain chain = Chain(none, none);
        uint merges = 0u;
        FOR(uint rest = head; rest != none; ++merges) rest = merge_runs(rest, run, chain);
        pass.fragments.at[chain.tail].next = none;
        head = chain.head;
        sorted = merges == 1u;
    }
    return head;
}

float shown; // of the opaque surface

// Returns the next nearer fragment.
uint blend_fragment(uint fragment) {
    approach(pass.blended_surfaces.at[fragment].depth);
    vec4 through = unpack_halves(pass.fragments.at[fragment].transmittance_and_alpha);
    radiance = radiance * through.rgb + load_light(sample_of_fragment(fragment)) * through.a;
    shown *= max3(through.rgb);
    return fragment_after(fragment);
}

#ifdef SPLATS
// Blends a dab, after the fragments that are behind it.
void blend_dab(Dab dab, inout uint fragment, inout float fleeting) {
    WHILE(fragment != none && pass.blended_surfaces.at[fragment].depth > dab.depth) fragment = blend_fragment(fragment);
    approach(dab.depth);
    vec3 behind = radiance;
    radiance = behind * (1.0 - dab.color.a) + dab.color.rgb;
    float change = max3(abs(radiance - behind)) / max(max3(max(radiance, behind)), 1e-12);
    fleeting = mix(fleeting, max(dab.fleeting, fleeting), change);
}

// Returns how fleeting the result is. Each lane picks out its own splats first, so that small ones are blended side by
// side and not in turn.
float blend_splats(uvec2 tile, uvec2 pixel, inout uint fragment) {
    Sightline line = Sightline(vec2(pixel) + 0.5, ray, view, depth);
    float fleeting = 0.0;
    FOR(uint first = tile.x; first < tile.x + tile.y; first += 32u) {
        FOR(uint own = entries_covering(pixel, first, tile.x + tile.y); own != 0u; own &= own - 1u) {
            Dab dab;
            bool shows = false;
            WITH_ALIKE(entry, first + uint(findLSB(own))) {
                shows = dab_of(pass.splat_entries.at[entry].splat, line, dab);
            }
            if (shows) blend_dab(dab, fragment, fleeting);
        }
    }
    return fleeting;
}
#endif

void main() {
    FOR(uint block = first_block(false); block < tile_count(); block += gl_NumWorkGroups.x) {
        Sample at = locate_sample(block);
        if (!at.exists) continue;
        ray = pixel_ray(at.pixel);
        radiance = texelFetch(textures[push.radiance_image], ivec2(at.pixel), 0).rgb;
        view = view_in(pass.surfaces.at[at.index].view_and_flags);
        depth = pass.surfaces.at[at.index].depth;

        uint head = push.has_fragments != 0u ? pass.fragment_heads.at[pixel_index(at.pixel)] : none;
        uint fragment = sort_fragments(head);
        shown = 1.0;
        float fleeting = 0.0;
#ifdef SPLATS
        fleeting = blend_splats(pass.splat_tiles.at[block], at.pixel, fragment);
#endif
        WHILE(fragment != none) fragment = blend_fragment(fragment);
        approach(0.0);
        const float least_fleeting = 0.01;
        float alpha = fleeting > least_fleeting ? 1.0 + fleeting : 1.0 - shown;
        imageStore(targets[push.target], ivec2(at.pixel), vec4(min(radiance, max_half), alpha));
    }
}
