#include "assets/graph/graph.hpp"

#include <fmt/core.h>

namespace fold::graph {
namespace {

/// Compute shaders have no derivatives, so what feeds a texture or a bump is also evaluated one pixel right and down.
enum Lane : std::size_t { here, right, down };
constexpr std::array<std::string_view, 3> point_names{"p", "px", "py"};

class Writer {
public:
    explicit Writer(std::span<const Node> nodes) : nodes_(nodes), variables_(nodes.size()) {}

    std::string expression(const Value& value, int width, Lane lane) {
        const std::string text = value.node < 0 ? fill(value.text, nullptr, lane)
                                                : variable(static_cast<std::size_t>(value.node), lane) + value.text;
        return value.width == width ? text : fmt::format("{}({})", glsl_type(width), text);
    }

    std::string body;

private:
    /// Variables are numbered as they are written, so that graphs which differ only in names and order share code.
    const std::string& variable(std::size_t index, Lane lane) {
        std::string& name = variables_[index][lane];
        if (name.empty()) {
            const Node& node = nodes_[index];
            const std::string code = fill(node.code, &node, lane);
            name = fmt::format("v{}", count_++);
            body += fmt::format("    {} {} = {};\n", node.type, name, code);
        }
        return name;
    }

    std::string input(const Node& node, std::string_view request, Lane lane) {
        const std::string_view name = request.substr(0, request.find(':'));
        const auto at = [&](Lane where) {
            return expression(node.inputs.find(name)->second, node.widths.find(name)->second, where);
        };
        if (request == name) return at(lane);
        std::string own = at(here);
        if (request.ends_with(":here")) return own;
        return fmt::format("({} - {})", at(request.ends_with(":dx") ? right : down), own);
    }

    std::string fill(std::string_view code, const Node* node, Lane lane) {
        std::string filled;
        for (std::size_t open = code.find('{'); open != code.npos; open = code.find('{')) {
            const std::size_t close = code.find('}', open);
            const std::string_view request = code.substr(open + 1, close - open - 1);
            filled += code.substr(0, open);
            filled += request == "P" ? std::string(point_names[lane]) : input(*node, request, lane);
            code.remove_prefix(close + 1);
        }
        return filled += code;
    }

    std::span<const Node> nodes_;
    std::vector<std::array<std::string, 3>> variables_;
    int count_ = 0;
};

/// Keeps each input in the range that lighting assumes.
std::string assignment(std::string_view output, int width, const std::string& value) {
    if (output == "normal") return fmt::format("s.normal = normalize({} + vec3(0, 0, 1e-6));", value);
    if (output == "anisotropy_rotation") return fmt::format("s.anisotropy_rotation = {};", value);
    if (output == "ior") return fmt::format("s.ior = max({}, 1.0);", value);
    if (output == "emissive" || output == "specular_color") return fmt::format("s.{} = max({}, 0.0);", output, value);
    if (output == "alpha") output = "base_color.a";
    if (output == "base_color" && width == 3) output = "base_color.rgb";
    return fmt::format("s.{} = clamp({}, 0.0, 1.0);", output, value);
}

} // namespace

std::string_view glsl_type(int width) {
    constexpr std::array<std::string_view, 4> types{"float", "vec2", "vec3", "vec4"};
    return types.at(static_cast<std::size_t>(width - 1));
}

std::string write_glsl(std::span<const Node> nodes, std::span<const Output> outputs) {
    Writer writer(nodes);
    for (const Output& output : outputs) {
        const std::string value = writer.expression(output.value, output.width, here);
        writer.body += fmt::format("    {}\n", assignment(output.name, output.width, value));
    }
    return helper_functions(writer.body) +
           "void evaluate_graph(SurfacePoint p, SurfacePoint px, SurfacePoint py, inout SurfaceInputs s) {\n"
           "    SurfaceInputs plain = s;\n" +
           writer.body + "}\n";
}

} // namespace fold::graph
