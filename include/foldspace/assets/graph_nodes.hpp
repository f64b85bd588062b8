#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace fold {

/// One input or output of a material graph's node.
struct GraphSocket {
    std::string_view name;
    /// From 1 to 4 components, or 0 for as many as the node's other such sockets have. One number fits any input.
    int width = 0;
    /// What an input that is left out takes: a number, or the name of a kind of node with no inputs.
    std::string_view otherwise;
};

/// A key of a node that takes no link.
struct GraphSetting {
    std::string_view name;
    std::string_view example; ///< JSON to start a new node with.
};

/// A `type` of node. The text lives as long as the program.
struct GraphNodeKind {
    std::string_view name;
    std::string_view summary;
    std::vector<GraphSocket> inputs;
    std::vector<GraphSocket> outputs; ///< A link that names none takes the first.
    std::vector<GraphSetting> settings;
};

/// Every kind of node, for a node editor to offer.
std::span<const GraphNodeKind> graph_node_kinds();

/// The keys of a graph's `outputs`.
std::span<const GraphSocket> graph_outputs();

} // namespace fold
