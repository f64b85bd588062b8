#pragma once

#include <foldspace/assets/graph_nodes.hpp>
#include <foldspace/level/level.hpp>

namespace fold::editing {

/// A material graph as nodes and wires. It need not compile, so that an author can pass through states that do not.
struct GraphDraft {
    struct Node {
        std::string id; ///< Empty for the material's outputs, which are drawn as a node too.
        std::string type;
        dvec2 position{0};
        std::map<std::string, std::string> values; ///< The JSON of each input and setting that is set, by its key.

        /// Null for the outputs and for an unknown type.
        const GraphNodeKind* kind() const;
        std::span<const GraphSocket> inputs() const;
    };
    struct Wire {
        std::string from;
        std::size_t output = 0;
        std::string to;
        std::string input; ///< Or a setting that holds links, such as a ramp's stops.
    };

    std::vector<Node> nodes{1}; ///< The outputs first.

    /// A material's graph, or an empty one. Nodes without a position are laid out.
    static Result<GraphDraft> read(const Level& level, const std::string& material);
    /// Makes it the material's graph, written in place, as one transaction. A graph's own file is not touched.
    Result<> write(Level& level, const std::string& material) const;
    std::string to_json() const;

    const Node* find(std::string_view id) const;
    std::vector<Wire> wires() const;

    /// Returns the new node's id.
    Result<std::string> add(std::string_view type, const dvec2& position);
    /// Removes a node and its wires.
    Result<> remove(const std::string& id);
    Result<> rename(const std::string& id, const std::string& new_id);
    Result<> move(const std::string& id, const dvec2& position);
    /// Replaces what the input had. A wire that would close a loop fails with "graph-cycle".
    Result<> connect(const Wire& wire);
    /// Sets an input or a setting. Empty JSON unsets it.
    Result<> set(const std::string& id, const std::string& key, std::string_view json);
};

} // namespace fold::editing
