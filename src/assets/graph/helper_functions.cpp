#include "assets/graph/graph.hpp"

namespace fold::graph {
namespace {

struct Helper {
    std::string_view call;
    std::string_view code;
};

// Each calls only those above it. Patterns fade to their mean as they shrink below a pixel, so that they do not
// shimmer.
constexpr auto helpers = std::to_array<Helper>({
    {"graph_hash(", R"(uvec4 graph_hash(uvec4 h) {
    h = (h ^ (h >> 16)) * 0x7feb352du;
    h = (h ^ (h >> 15)) * 0x846ca68bu;
    return h ^ (h >> 16);
}
)"},
    {"graph_random(", R"(vec3 graph_random(vec2 cell) {
    uvec2 c = uvec2(ivec2(cell));
    uint h = graph_hash(uvec4(c.x * 0x9e3779b1u + c.y * 0x85ebca77u + 1u)).x;
    return vec3(uvec3(h, h >> 10, h >> 20) & 1023u) / 1023.0;
}
)"},
    {"graph_turn(", R"(vec2 graph_turn(vec2 v, float angle) {
    return cos(angle) * v + sin(angle) * vec2(v.y, -v.x);
}
)"},
    {"graph_box_uv(", R"(vec2 graph_box_uv(vec3 at, vec3 normal) {
    vec3 lean = abs(normal);
    if (lean.y > max(lean.x, lean.z)) return at.xz;
    return vec2(lean.x > lean.z ? -sign(normal.x) * at.z : sign(normal.z) * at.x, -at.y);
}
)"},
    {"graph_slopes(", R"(vec4 graph_slopes(uvec4 corners, vec4 x, vec4 y, float z) {
    uvec4 h = graph_hash(corners);
    return ((vec4(h & 255u) - 127.5) * x + (vec4(h >> 8 & 255u) - 127.5) * y + (vec4(h >> 16 & 255u) - 127.5) * z) / 127.5;
}
)"},
    {"graph_octave(", R"(float graph_octave(vec3 at) {
    uvec3 cell = uvec3(ivec3(floor(at)));
    vec3 f = fract(at);
    vec3 t = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    uvec4 corners = (cell.x + uvec4(0, 1, 0, 1)) * 0x9e3779b1u + (cell.y + uvec4(0, 0, 1, 1)) * 0x85ebca77u + cell.z * 0xc2b2ae3du;
    vec4 x = f.x - vec4(0, 1, 0, 1), y = f.y - vec4(0, 0, 1, 1);
    vec4 v = mix(graph_slopes(corners, x, y, f.z), graph_slopes(corners + 0xc2b2ae3du, x, y, f.z - 1.0), t.z);
    return mix(mix(v.x, v.y, t.x), mix(v.z, v.w, t.x), t.y);
}
)"},
    {"graph_noise(", R"(float graph_noise(vec3 at, vec3 dx, vec3 dy, float octaves, float gain) {
    float pixel = max(length(dx), length(dy)), sum = 0.0, total = 1e-20, weight = 1.0;
    for (int octave = 0; octave < int(clamp(octaves, 1.0, 8.0)); ++octave) {
        at += vec3(0.37, 0.61, 0.23);
        sum += weight * graph_octave(at) * clamp(1.5 - pixel * 1.5, 0.0, 1.0);
        total += weight * weight;
        weight *= gain;
        at = at.yzx * 2.03;
        pixel *= 2.03;
    }
    return clamp(0.5 + 0.85 * sum * inversesqrt(total), 0.0, 1.0);
}
)"},
    {"graph_cells(", R"(vec3 graph_cells(vec2 at, float jitter) {
    vec2 nearest = vec2(8), second = vec2(9);
    float number = 0.0;
    for (int i = 0; i < 9; ++i) {
        vec2 neighbour = vec2(i % 3 - 1, i / 3 - 1);
        vec3 random = graph_random(floor(at) + neighbour);
        vec2 to = neighbour + 0.5 + (random.xy - 0.5) * clamp(jitter, 0.0, 1.0) - fract(at);
        if (dot(to, to) < dot(nearest, nearest)) {
            second = nearest, nearest = to, number = random.z;
        } else if (dot(to, to) < dot(second, second)) {
            second = to;
        }
    }
    return vec3(length(nearest), dot(second + nearest, second - nearest) / max(2.0 * distance(second, nearest), 1e-6), number);
}
)"},
    // The share of a pixel that falls on a brick is the change across it in the running total of brick.
    {"graph_bricks(", R"(vec3 graph_bricks(vec2 uv, vec2 pixel, vec2 size, float joint, float shift, float bevel) {
    size = max(size, 1e-6);
    vec2 at = uv / size;
    at.x += fract(floor(at.y) * shift);
    vec2 f = fract(at), gap = clamp(joint / size, 0.0, 1.0), span = max(pixel / size, 1e-4);
    vec2 low = f - (gap + span) / 2.0, high = low + span;
    vec2 covered = ((floor(high) - floor(low)) * (1.0 - gap) + min(fract(high), 1.0 - gap) - min(fract(low), 1.0 - gap)) / span;
    vec2 inside = min(f, 1.0 - f) * size - joint / 2.0;
    float blur = clamp(max(span.x, span.y) - 0.5, 0.0, 1.0);
    float height = smoothstep(0.0, max(bevel, 1e-6), min(inside.x, inside.y));
    return vec3(clamp(1.0 - covered.x * covered.y, 0.0, 1.0), mix(graph_random(floor(at)).x, 0.5, blur), mix(height, 1.0, blur));
}
)"},
    {"graph_checker(", R"(float graph_checker(vec2 at, vec2 pixel) {
    vec2 span = max(pixel, 1e-3);
    at = mod(at, 2.0);
    vec2 wave = 2.0 * (abs(fract((at - span / 2.0) / 2.0) - 0.5) - abs(fract((at + span / 2.0) / 2.0) - 0.5)) / span;
    return clamp(0.5 - 0.5 * wave.x * wave.y, 0.0, 1.0);
}
)"},
    // The tangent is worked out as a mesh's is: along +U, or level where there are no UVs.
    {"graph_bump(", R"(vec3 graph_bump(vec2 rise, SurfacePoint p, SurfacePoint px, SurfacePoint py) {
    vec3 n = normalize(p.object_normal), dx = px.object_position - p.object_position, dy = py.object_position - p.object_position;
    float area = dot(dx, cross(dy, n));
    if (abs(area) < 1e-24) return vec3(0, 0, 1);
    vec3 slope = (rise.x * cross(dy, n) + rise.y * cross(n, dx)) / area;
    vec2 ux = px.uv0 - p.uv0, uy = py.uv0 - p.uv0;
    float uv_area = ux.x * uy.y - uy.x * ux.y;
    bool mapped = abs(uv_area) > 1e-24;
    vec3 along = mapped ? (dx * uy.y - dy * ux.y) / uv_area : cross(abs(n.y) < 0.9 ? vec3(0, 1, 0) : vec3(0, 0, -1), n);
    vec3 tangent = normalize(along - n * dot(along, n));
    vec3 bitangent = cross(n, tangent) * (mapped ? -sign(uv_area) * sign(area) : 1.0);
    return normalize(vec3(-dot(slope, tangent), -dot(slope, bitangent), 1));
}
)"},
});

} // namespace

std::string helper_functions(std::string_view code) {
    std::string needed;
    for (auto helper = helpers.rbegin(); helper != helpers.rend(); ++helper)
        if (code.find(helper->call) != code.npos || needed.find(helper->call) != needed.npos)
            needed.insert(0, helper->code);
    return needed;
}

} // namespace fold::graph
