// What a ray that hits nothing sees of a sky. Directions are unit vectors in its space.
#include "surroundings/panorama.glsl"

const float sun_radius = radians(0.6);

// At most one star in each cell of a grid, spread over a pixel or so that it neither flickers nor vanishes.
float stars(vec3 direction) {
    const float cells = 48.0;
    vec3 cell = floor(direction * cells);
    uint bits = scramble(uint(dot(cell + cells, vec3(1, 128, 16384))));
    vec4 random = unpackUnorm4x8(bits);
    // In cells. A star keeps clear of its cell's sides, and shows only if it is near the unit sphere.
    const float margin = 0.3;
    const float shell = 0.15;
    vec3 star = (cell + mix(vec3(margin), vec3(1.0 - margin), random.xyz)) / cells;
    if (abs(length(star) - 1.0) * cells > shell) return 0.0;
    const float width_in_pixels = 0.8;
    const float usual_width = 1e-3; // radians
    float width = clamp(width_in_pixels / viewport.focal, usual_width / 2.0, usual_width * 2.5);
    float mostly_faint = 0.03 + pow(random.w, 12.0);
    float falloff = exp(-square(distance(normalize(star), direction) / width));
    return mostly_faint * square(usual_width / width) * falloff;
}

vec3 in_sky_axes(Outlook outlook, vec3 direction) {
    return vec3(dot(direction.xz, outlook.turn * vec2(1, -1)), direction.y, dot(direction.xz, outlook.turn.yx));
}

// With the sun's disc and the stars, which only the eye sees.
vec3 sky_as_seen(Outlook outlook, vec3 direction) {
    vec3 radiance = read_panorama(outlook.panorama, in_sky_axes(outlook, direction)) * outlook.intensity;

    float away = distance(direction, outlook.toward_sun);
    const float halo_strength = 0.015;
    const float halo_radius = 1.5 * sun_radius;
    float disc = saturate((sun_radius - away) * viewport.focal + 0.5) + halo_strength * exp(-away / halo_radius);
    float above_horizon = smoothstep(-0.002, 0.004, direction.y);
    radiance += outlook.sun * disc * above_horizon;
    float above_haze = smoothstep(0.0, 0.25, direction.y);
    if (outlook.starlight > 0.0) radiance += outlook.starlight * stars(direction) * above_haze;
    return radiance;
}
