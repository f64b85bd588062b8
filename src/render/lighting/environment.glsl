// The light that comes from all round a point of a zone: its probes, then its sky or its ambient light. Without DOMES
// there is only the last. Directions are unit vectors in the zone's axes.
#ifdef DOMES
#include "surroundings/dome.glsl"
#endif

struct Ambience {
    vec3 diffuse; // the irradiance, over pi
    vec3 specular;
    vec3 coat;
};

#ifdef DOMES
// How much a point's place in a probe's box counts, for the roughest light. For a mirror it counts in full.
const float diffuse_parallax = 0.65;
// Metres outside a box between which a probe with no blend fades, so that the walls that it fits are inside.
const vec2 box_skin = vec2(2e-3, 3e-3);

// From a box's centre to where a ray from inside leaves the box. `parallax` is how much the ray's start counts.
vec2 point_on_box(vec3 half_size, vec3 start, vec3 ray, float parallax) {
    vec3 spans = (half_size - start * sign(ray)) / max(abs(ray), 1e-6);
    float span = min3(spans);
    return dome_point(start * parallax + ray * (span + 1e-3 + (1.0 - parallax) * length(start)));
}

vec3 reflection_in(Dome dome, vec3 start, vec4 ray_and_roughness) {
    vec3 ray = map_vector(dome.dome_from_zone, ray_and_roughness.xyz);
    float parallax = mix(1.0, diffuse_parallax, square(ray_and_roughness.w));
    vec2 point = point_on_box(dome.half_size, start, ray, parallax);
    float level = dome_level(ray_and_roughness.w);
    int sharper = min(int(level), int(dome_levels) - 2);
    return mix(read_dome(dome.image, point, sharper), read_dome(dome.image, point, sharper + 1),
               level - float(sharper));
}
#endif

// A reflection is a direction and a roughness. The coat's is left out when its roughness is negative.
Ambience ambience_at(uint zone, vec3 position, vec3 normal, vec4 reflection, vec4 coat_reflection) {
    Ambience sum = Ambience(vec3(0), vec3(0), vec3(0));
    float left = 1.0;
#ifdef DOMES
    uint first = lights.outlooks.at[zone].first_dome;
    uint end = first + lights.outlooks.at[zone].dome_count;
    FOR(uint index = first; index < end && left > 0.0; ++index) {
        Dome dome = lights.domes.at[index];
        vec3 local = map_point(dome.dome_from_zone, position);
        vec3 start = clamp(local, -dome.half_size, dome.half_size);
        float outside = smoothstep(box_skin.x, box_skin.y + dome.blend, distance(local, start));
        float share = left * dome.presence * (1.0 - outside);
        if (share > 0.0) {
            left -= share;
            share *= dome.intensity;
            vec2 facing =
                point_on_box(dome.half_size, start, map_vector(dome.dome_from_zone, normal), diffuse_parallax);
            sum.diffuse += share * read_dome(dome.image, facing, int(dome_levels) - 1);
            sum.specular += share * reflection_in(dome, start, reflection);
            if (coat_reflection.w >= 0.0) sum.coat += share * reflection_in(dome, start, coat_reflection);
        }
    }
#endif
    vec3 rest = left * lights.zones.at[zone].ambient;
    return Ambience(sum.diffuse + rest, sum.specular + rest, sum.coat + rest);
}
