#pragma once

#include <foldspace/assets/graph_nodes.hpp>
#include <foldspace/assets/library.hpp>

namespace fold {

inline constexpr std::size_t max_graph_bytes = 4 << 20;

/// Checks a graph's JSON and writes its GLSL. Textures come through `library`, relative to `folder`.
Result<MaterialGraph> compile_graph(std::string_view json, const std::filesystem::path& folder, AssetLibrary& library);

namespace graph {

/// A kind of node and its GLSL, in which these stand for expressions:
///   {x}             the input x, at the point being evaluated
///   {x:here}        the same at the pixel's own point, whichever is being evaluated
///   {x:dx}, {x:dy}  its change over one pixel
///   {P}, {T}, {I}   the point, the node's type, and the index of its parameter or texture
struct Definition {
    GraphNodeKind kind;
    std::string_view code;
    /// Follows the node's value to give each output. Empty where there is one output.
    std::vector<std::string_view> members;
    std::string_view type; ///< Of the value, where it is not that of the first output.
};

/// Null for an unknown name.
const Definition* find_definition(std::string_view name);

/// The definitions of the functions that `code` calls, and of those that they call.
std::string helper_functions(std::string_view code);

/// A number or list written in place, or a link to a node's output.
struct Value {
    int width = 1;
    std::string text; ///< The GLSL of a literal, or what follows the node's value. It may use {P}.
    int node = -1;
};

struct Node {
    std::string type;
    std::string code; ///< As in a definition, with only the inputs and {P} left to fill in.
    std::map<std::string, Value, std::less<>> inputs;
    std::map<std::string, int, std::less<>> widths; ///< That each input is widened to.
};

struct Output {
    int width = 1;
    std::string_view name;
    Value value;
};

/// The GLSL of a graph that has been checked. Nodes that reach no output are left out.
std::string write_glsl(std::span<const Node> nodes, std::span<const Output> outputs);

std::string_view glsl_type(int width);

} // namespace graph
} // namespace fold
