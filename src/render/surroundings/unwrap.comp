// Fills a dome's sharpest tile from a panorama, or the part of it that one face of a cube shows.
#include "surroundings/dome.glsl"
#include "surroundings/panorama.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(UnwrapPush);

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec3 radiance = vec3(0);
    if (push.is_face != 0u) {
        vec3 ray = map_vector(push.face_from_dome, dome_direction(vec2(texel), int(dome_side)));
        if (max(abs(ray.x), abs(ray.y)) > 1e-4 - ray.z) return;
        vec2 uv = 0.5 + vec2(-0.5, 0.5) * ray.xy / ray.z;
        radiance = textureLod(sampler2D(textures[push.source], samplers[sampler_linear]), uv, 0.0).rgb;
    } else {
        // The samples are closer than the panorama's pixels, so that no small light slips between them.
        for (int index = 0; index < 16; ++index) {
            vec2 point = vec2(texel) + (vec2(index & 3, index >> 2) - 1.5) / 4.0;
            radiance += read_panorama(push.source, dome_direction(point, int(dome_side))) / 16.0;
        }
    }
    imageStore(targets[push.target], texel, vec4(min(radiance, max_half), 1));
}
