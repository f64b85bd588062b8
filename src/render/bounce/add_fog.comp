// Adds the light that lit fog scatters toward the eye.
#include "bounce/guides.glsl"
LARGE_GROUPS;
PUSH(ApplyPush);

// Whether there is any lit fog between the eye and a view.
bool looks_through_lit_fog(uint view) {
    WHILE(true) {
        if (rays.spaces.at[lights.zones.at[viewport.sights.at[view].zone].space].fog_lit != 0u) return true;
        if (view == 0u) return false;
        view = viewport.sights.at[view].parent;
    }
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, viewport.size))) return;
    Site site = site_of_depth(pixel);
    if (!looks_through_lit_fog(site.view)) return;
    vec4 behind = texelFetch(textures[push.radiance_image], ivec2(pixel), 0);
    vec3 radiance = behind.rgb + read_signal(push.diffuse, pixel, site).radiance;
    imageStore(targets[push.target], ivec2(pixel), vec4(min(radiance, max_half), behind.a));
}
