#include "assets/graph/graph.hpp"

#include <algorithm>

namespace fold {
namespace graph {
namespace {

using Sockets = std::vector<GraphSocket>;

Definition node(std::string_view name, std::string_view summary, Sockets inputs, int width, std::string_view code,
                std::vector<GraphSetting> settings = {}) {
    return {{name, summary, std::move(inputs), {{"value", width}}, std::move(settings)}, code};
}

void add_sources(std::vector<Definition>& all) {
    all.push_back(node("constant", "A number or a list of up to four.", {}, 0, "{value}", {{"value", "0.5"}}));
    all.push_back(node("parameter", "A value that each material may set, by this node's id.", {}, 0,
                       "{T}(graph_parameter({I}))", {{"value", "0.5"}}));
    all.push_back(node("texture", "An image's colour and alpha.", {{"uv", 2, "uv0"}}, 4,
                       "graph_texture({I}, {uv}, {uv:dx}, {uv:dy})",
                       {{"path", R"("")"}, {"srgb", "true"}, {"wrap", R"("repeat")"}, {"nearest", "false"}}));
    all.push_back({{"material",
                    "The material's own inputs, with its textures applied.",
                    {},
                    {{"base_color", 4}, {"metallic", 1}, {"roughness", 1}, {"emissive", 3}, {"normal", 3}}},
                   "plain",
                   {".base_color", ".metallic", ".roughness", ".emissive", ".normal"},
                   "SurfaceInputs"});
    all.push_back(node("uv0", "The first UV set.", {}, 2, "{P}.uv0"));
    all.push_back(node("uv1", "The second UV set.", {}, 2, "{P}.uv1"));
    all.push_back(node("color", "The vertex colour.", {}, 4, "{P}.color"));
    all.push_back(node("object_position", "The position in the object's axes.", {}, 3, "{P}.object_position"));
    all.push_back(node("object_normal", "The normal in the object's axes.", {}, 3, "{P}.object_normal"));
    all.push_back(node("space_position", "The position in the surface's own space.", {}, 3, "{P}.space_position"));
    all.push_back(node("space_normal", "The normal in the surface's own space.", {}, 3, "{P}.space_normal"));
    all.push_back(node("view_direction", "Toward the eye, in the surface's own space.", {}, 3, "{P}.view_direction"));
    all.push_back(node("time", "The scene's time in seconds.", {}, 1, "{P}.time"));
}

void add_patterns(std::vector<Definition>& all) {
    const GraphSocket uv{"uv", 2, "uv0"};
    const GraphSocket position{"position", 3, "object_position"};
    all.push_back(node("box_uv", "UVs in metres, projected along the axis nearest the normal.",
                       {position, {"normal", 3, "object_normal"}}, 2, "graph_box_uv({position}, {normal:here})"));
    all.push_back(node("transform_uv", "UVs scaled, turned and offset.",
                       {uv, {"scale", 2, "1"}, {"degrees", 1, "0"}, {"offset", 2, "0"}}, 2,
                       "graph_turn({uv} * {scale}, radians({degrees})) + {offset}"));
    all.push_back(node("noise", "Fractal noise from 0 to 1, of up to 8 octaves.",
                       {position, {"scale", 3, "1"}, {"octaves", 1, "3"}, {"gain", 1, "0.5"}}, 1,
                       "graph_noise({position} * {scale}, {position:dx} * {scale}, {position:dy} * {scale}, "
                       "{octaves}, {gain})"));
    all.push_back({{"cells",
                    "Irregular cells: the distance to the centre and to the edge, and a number for each.",
                    {uv, {"scale", 2, "1"}, {"jitter", 1, "1"}},
                    {{"distance", 1}, {"edge", 1}, {"random", 1}}},
                   "graph_cells({uv} * {scale}, {jitter})",
                   {".x", ".y", ".z"},
                   "vec3"});
    all.push_back(
        {{"bricks",
          "Bricks, tiles or planks: 1 in the joints, a number for each, and a bevelled height.",
          {uv,
           {"width", 1, "0.5"},
           {"height", 1, "0.25"},
           {"joint", 1, "0.01"},
           {"shift", 1, "0.5"},
           {"bevel", 1, "0.01"}},
          {{"joint", 1}, {"random", 1}, {"height", 1}}},
         "graph_bricks({uv}, abs({uv:dx}) + abs({uv:dy}), vec2({width}, {height}), {joint}, {shift}, {bevel})",
         {".x", ".y", ".z"},
         "vec3"});
    all.push_back(node("checker", "Squares of 0 and 1.", {uv, {"scale", 2, "1"}}, 1,
                       "graph_checker({uv} * {scale}, (abs({uv:dx}) + abs({uv:dy})) * abs({scale}))"));
    all.push_back(node("ramp", "Blends between values placed along t.", {{"t", 1, "0"}}, 0, "",
                       {{"stops", "[[0, [0, 0, 0]], [1, [1, 1, 1]]]"}}));
    all.push_back(node("bump", "The normal of a surface raised by height × scale metres.",
                       {{"height", 1, "0"}, {"scale", 1, "0.01"}}, 3,
                       "graph_bump(vec2({height:dx}, {height:dy}) * {scale}, p, px, py)"));
    all.push_back(node("normal_map", "The normal that a normal map's colour stands for.",
                       {{"color", 3, "0.5"}, {"strength", 1, "1"}}, 3,
                       "({color} * 2.0 - 1.0) * vec3({strength}, {strength}, 1.0)"));
    all.push_back(node("fresnel", "0 where the surface faces the eye, and 1 at a grazing angle.", {{"power", 1, "5"}},
                       1, "pow(max(1.0 - abs(dot({P}.space_normal, {P}.view_direction)), 1e-20), {power})"));
}

void add_maths(std::vector<Definition>& all) {
    const Sockets x{{"x", 0, "0"}};
    const Sockets zeros{{"a", 0, "0"}, {"b", 0, "0"}};
    const Sockets ones{{"a", 0, "1"}, {"b", 0, "1"}};
    all.push_back(node("add", "a + b.", zeros, 0, "{a} + {b}"));
    all.push_back(node("subtract", "a − b.", zeros, 0, "{a} - {b}"));
    all.push_back(node("multiply", "a × b.", ones, 0, "{a} * {b}"));
    all.push_back(node("multiply_add", "a × b + c.", {ones[0], ones[1], {"c", 0, "0"}}, 0, "{a} * {b} + {c}"));
    all.push_back(node("divide", "a ÷ b, or 0 where b is 0.", ones, 0, "{a} * sign({b}) / max(abs({b}), 1e-20)"));
    all.push_back(
        node("modulo", "What is left of a after taking out whole b's.", ones, 0, "mod({a}, max(abs({b}), 1e-20))"));
    all.push_back(node("power", "a to the power b. A negative a counts as 0.", ones, 0, "pow(max({a}, 1e-20), {b})"));
    all.push_back(node("min", "The lesser.", zeros, 0, "min({a}, {b})"));
    all.push_back(node("max", "The greater.", zeros, 0, "max({a}, {b})"));
    all.push_back(node("atan2", "The angle of (b, a) in radians.", ones, 0, "atan({a}, {b} + 1e-20)"));
    all.push_back(node("abs", "x without its sign.", x, 0, "abs({x})"));
    all.push_back(node("floor", "x rounded down.", x, 0, "floor({x})"));
    all.push_back(node("fract", "x − floor(x).", x, 0, "fract({x})"));
    all.push_back(node("sqrt", "The square root, or 0 for a negative x.", x, 0, "sqrt(max({x}, 0.0))"));
    all.push_back(node("sin", "The sine of x radians.", x, 0, "sin({x})"));
    all.push_back(node("cos", "The cosine of x radians.", x, 0, "cos({x})"));
    all.push_back(node("exp", "e to the power x.", x, 0, "exp(min({x}, 80.0))"));
    all.push_back(node("one_minus", "1 − x.", x, 0, "1.0 - {x}"));
    all.push_back(node("mix", "a where t is 0, and b where it is 1.", {zeros[0], ones[1], {"t", 0, "0.5"}}, 0,
                       "mix({a}, {b}, {t})"));
    const Sockets range{x[0], {"low", 0, "0"}, {"high", 0, "1"}};
    all.push_back(node("clamp", "x kept between low and high.", range, 0, "min(max({x}, {low}), {high})"));
    all.push_back(
        node("step", "1 where x reaches the edge, else 0.", {x[0], {"edge", 0, "0.5"}}, 0, "step({edge}, {x})"));
    all.push_back(node("smoothstep", "Eases from 0 at low to 1 at high.", range, 0,
                       "smoothstep(0.0, 1.0, ({x} - {low}) / ({high} - {low} + 1e-20))"));
    all.push_back(node("length", "A vector's length.", x, 1, "length({x})"));
    all.push_back(node("normalize", "A vector at length 1.", x, 0, "{x} / max(length({x}), 1e-20)"));
    all.push_back(node("dot", "The dot product.", zeros, 1, "dot({a}, {b})"));
    all.push_back(node("distance", "The distance between two points.", zeros, 1, "distance({a}, {b})"));
    all.push_back(node("cross", "The cross product.", {{"a", 3, "0"}, {"b", 3, "0"}}, 3, "cross({a}, {b})"));
    const Sockets parts{{"x", 1, "0"}, {"y", 1, "0"}, {"z", 1, "0"}, {"w", 1, "1"}};
    all.push_back(node("vec2", "Two numbers as a vector.", {parts[0], parts[1]}, 2, "vec2({x}, {y})"));
    all.push_back(node("vec3", "Three numbers as a vector.", {parts[0], parts[1], parts[2]}, 3, "vec3({x}, {y}, {z})"));
    all.push_back(node("vec4", "Four numbers as a vector.", parts, 4, "vec4({x}, {y}, {z}, {w})"));
}

const std::vector<Definition>& definitions() {
    static const std::vector<Definition> all = [] {
        std::vector<Definition> list;
        add_sources(list);
        add_patterns(list);
        add_maths(list);
        return list;
    }();
    return all;
}

} // namespace

const Definition* find_definition(std::string_view name) {
    for (const Definition& definition : definitions())
        if (definition.kind.name == name) return &definition;
    return nullptr;
}

} // namespace graph

std::span<const GraphNodeKind> graph_node_kinds() {
    static const std::vector<GraphNodeKind> kinds = [] {
        std::vector<GraphNodeKind> list;
        for (const graph::Definition& definition : graph::definitions()) list.push_back(definition.kind);
        return list;
    }();
    return kinds;
}

std::span<const GraphSocket> graph_outputs() {
    static constexpr auto outputs = std::to_array<GraphSocket>({{"base_color", 3},
                                                                {"alpha", 1},
                                                                {"metallic", 1},
                                                                {"roughness", 1},
                                                                {"specular", 1},
                                                                {"specular_color", 3},
                                                                {"ior", 1},
                                                                {"emissive", 3},
                                                                {"normal", 3},
                                                                {"occlusion", 1},
                                                                {"clearcoat", 1},
                                                                {"clearcoat_roughness", 1},
                                                                {"sheen_color", 3},
                                                                {"sheen_roughness", 1},
                                                                {"anisotropy", 1},
                                                                {"anisotropy_rotation", 1},
                                                                {"transmission", 1},
                                                                {"subsurface_color", 3}});
    return outputs;
}

} // namespace fold
