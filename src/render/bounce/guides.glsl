// The surfaces that a signal's texels stand for, and how far one may take another's light.
#include "common/samples.glsl"
#include "views/joined.glsl"

uint texel_index(Grid grid, ivec2 texel) {
    return uint(texel.y) * grid.size.x + uint(texel.x);
}
bool is_in(uvec2 size, ivec2 texel) {
    return all(lessThan(uvec2(texel), size));
}
uvec2 pixel_of_texel(Grid grid, ivec2 texel) {
    return min(uvec2(texel) * grid.stride + grid.stride / 2u, viewport.size - 1u);
}
// From a point of the picture to texels, whose centres are whole numbers.
vec2 in_texels(Grid grid, vec2 point) {
    return (point - 0.5 - float(grid.stride / 2u)) / float(grid.stride);
}

// A surface rougher than this reflects what its diffuse rays find, and has no ray of its own.
const float roughest_reflection = 0.55;

// A guide, in the eye's coordinates.
struct Site {
    bool exists;
    vec3 point;
    vec3 normal;
    vec3 face_normal;
    float roughness;
    bool is_blended;
    uint view;
    uint space; // its low half
};

Site site_of_sample(Sample at, float roughness) {
    Surface surface = SURFACE(at.index);
    uint view = view_in(surface.view_and_flags);
    return Site(true, point_on(pixel_ray(at.pixel), surface.depth), unpack_direction(surface.normal),
                unpack_direction(surface.face_normal), roughness, at.blended, view,
                lights.zones.at[viewport.sights.at[view].zone].space & 0xFFFFu);
}

// For fog, which has a depth and no surface.
Site site_of_depth(uvec2 pixel) {
    const float farthest = 1e4;
    Surface surface = pass.surfaces.at[sample_of_pixel(pixel)];
    const vec3 ahead = vec3(0, 0, 1);
    return Site(true, point_on(pixel_ray(pixel), min(surface.depth, farthest)), ahead, ahead, 1.0, false,
                view_in(surface.view_and_flags), 0u);
}

Guide guide_of(Site site) {
    vec4 bytes = vec4(fold_octahedron(site.face_normal), site.roughness, float(site.is_blended));
    return Guide(-site.point.z, pack_direction(site.normal), packSnorm4x8(bytes), site.view | site.space << 16);
}

const Guide no_guide = Guide(0.0, 0u, 0u, 0u);

Site site_of_guide(Guide guide, vec3 ray) {
    vec4 bytes = unpackSnorm4x8(guide.face_and_roughness);
    return Site(guide.depth > 0.0, point_on(ray, guide.depth), unpack_direction(guide.normal),
                unfold_octahedron(bytes.xy), bytes.z, bytes.w > 0.0, view_in(guide.view_and_space),
                guide.view_and_space >> 16);
}

Site site_at(Grid grid, ivec2 texel) {
    Guide guide = no_guide;
    if (is_in(grid.size, texel)) guide = grid.guides.at[texel_index(grid, texel)];
    return site_of_guide(guide, pixel_ray(pixel_of_texel(grid, texel)));
}

// The width of a pixel there.
float footprint_at(Site site) {
    return spread_at(-site.point.z) / viewport.focal;
}

// From 0 to 1: how surely two sites of one picture get the same light.
float likeness(uint signal, Site site, Site other) {
    if (!other.exists) return 0.0;
    vec3 gap = other.point - site.point;
    if (signal == signal_fog) {
        const float depth_leeway = 0.25;
        bool same_fog = viewport.sights.at[site.view].zone == viewport.sights.at[other.view].zone ||
                        joined(site.point, site.view, other.point, other.view);
        return same_fog ? saturate(1.0 - abs(gap.z) / (depth_leeway * -site.point.z)) : 0.0;
    }
    const float steepest_slope = 0.25;
    float off_plane = abs(dot(gap, site.face_normal)) / (steepest_slope * length(gap) + footprint_at(site));
    float weight = saturate(1.0 - off_plane) * square(square(saturate(dot(site.face_normal, other.face_normal))));
    if (signal == signal_reflection) {
        // A mirror's picture turns with its normal, so normals must agree to within the lobe's width.
        const float least_width = 0.06;
        float turn = distance(site.normal, other.normal) / (square(site.roughness) + least_width);
        const float roughness_leeway = 0.2;
        weight *= saturate(1.0 - abs(site.roughness - other.roughness) / roughness_leeway) / (1.0 + square(turn));
    }
    if (weight > 0.0 && site.view != other.view && !joined(site.point, site.view, other.point, other.view)) return 0.0;
    return weight;
}

struct Reading {
    vec3 radiance;
    vec3 tilt;
    float weight; // zero if no texel near it has a surface
};

// A signal at a pixel, from the four texels round it. If none is like it, the nearest in depth count.
Reading read_signal(SignalPorts ports, uvec2 pixel, Site site) {
    vec2 point = in_texels(ports.grid, vec2(pixel) + 0.5);
    ivec2 first = ivec2(floor(point));
    Reading sum = Reading(vec3(0), vec3(0), 0.0);
    FOR(int tap = 0; tap < (ports.grid.stride == 1u ? 1 : 4); ++tap) {
        ivec2 texel = first + ivec2(tap & 1, tap >> 1);
        Site other = site_at(ports.grid, texel);
        if (other.exists) {
            const float least_nearness = 0.02;
            const float last_resort = 1e-6;
            vec2 nearness = max(1.0 - abs(vec2(texel) - point), least_nearness);
            float depths = min(other.point.z / site.point.z, site.point.z / other.point.z);
            float weight = nearness.x * nearness.y *
                           (likeness(ports.grid.signal, site, other) + last_resort * square(square(square(depths))));
            Estimate estimate = ports.estimates.at[texel_index(ports.grid, texel)];
            sum.radiance += unpack_halves(estimate.radiance).rgb * weight;
            sum.tilt += unpack_halves(estimate.tilt).xyz * weight;
            sum.weight += weight;
        }
    }
    float share = 1.0 / max(sum.weight, 1e-30);
    return Reading(sum.radiance * share, sum.tilt * share, sum.weight);
}
