// Follows each pixel's ray back from its opaque surface to the eye, through each space's fog and every blended
// fragment, in true order. The result's alpha is how much of the opaque surface the fragments hide.
#include "common/samples.glsl"
layout(local_size_x = 64) in;
PUSH(CompositePush);

vec3 ray;
vec3 radiance;
uint view;
float depth;

// Comes back to a nearer depth, leaving each space at its exit.
void approach(float goal) {
    WHILE(true) {
        float exit = view == 0u ? 0.0 : 1.0 / dot(viewport.sights.at[view].nearness, ray);
        float stop = min(max(exit, goal), depth);
        uint zone = viewport.sights.at[view].zone;
        float density = lights.zones.at[zone].fog_density;
        if (density > 0.0) {
            float span = min(depth - stop, 1e30) * length(ray) * viewport.sights.at[view].scale;
            float rise = normalize(map_vector(viewport.sights.at[view].zone_from_eye, ray)).y;
            if (depth > huge) span = min(span, lights.zones.at[zone].fog_ceiling / max(rise, 1e-6));
            radiance = mix(lights.zones.at[zone].fog_color, radiance, exp(-density * span));
        }
        depth = stop;
        if (view == 0u || goal > exit) return;
        view = viewport.sights.at[view].parent;
    }
}

// The farthest fragment that is nearer than `after`. Fragments at one depth are in the order of their indices.
uint next_fragment(uint head, uint after, float after_depth) {
    uint best = none;
    float best_depth = -1.0;
    FOR(uint fragment = head; fragment != none; fragment = pass.fragments.at[fragment].next) {
        float own = pass.surfaces.at[sample_of_fragment(fragment)].depth;
        bool nearer = own < after_depth || (own == after_depth && fragment < after);
        bool farther_than_best = own > best_depth || (own == best_depth && fragment > best);
        if (nearer && farther_than_best) {
            best = fragment;
            best_depth = own;
        }
    }
    return best;
}

void main() {
    FOR(uint block = first_block(false); block < tile_count(); block += gl_NumWorkGroups.x) {
        Sample at = locate_sample(block);
        if (!at.exists) continue;
        ray = pixel_ray(at.pixel);
        radiance = texelFetch(textures[push.radiance_image], ivec2(at.pixel), 0).rgb;
        view = view_in(pass.surfaces.at[at.index].view_and_flags);
        depth = pass.surfaces.at[at.index].depth;

        uint head = push.has_fragments != 0u ? pass.fragment_heads.at[pixel_index(at.pixel)] : none;
        float shown = 1.0;
        FOR(uint fragment = next_fragment(head, none, infinity); fragment != none;) {
            uint index = sample_of_fragment(fragment);
            float own_depth = pass.surfaces.at[index].depth;
            approach(own_depth);
            vec4 through = unpack_halves(pass.fragments.at[fragment].transmittance_and_alpha);
            vec3 own = unpack_halves(pass.finishes.at[index].emissive_and_occlusion).rgb;
            radiance = radiance * through.rgb + own * through.a;
            shown *= max3(through.rgb);
            fragment = next_fragment(head, fragment, own_depth);
        }
        approach(0.0);
        imageStore(targets[push.target], ivec2(at.pixel), vec4(min(radiance, max_half), 1.0 - shown));
    }
}
