#include <foldspace/editing/graph_draft.hpp>

#include "core/files.hpp"
#include "core/json.hpp"

#include <fmt/core.h>
#include <foldspace/scene/history.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace fold::editing {
namespace {

using nlohmann::json;
using Node = GraphDraft::Node;

constexpr double column_width = 210;
constexpr double row_height = 20;

/// Discarded if it is not JSON.
json parse(std::string_view text) {
    json value;
    return parse_json(std::string(text), value) ? std::move(value) : json(json::value_t::discarded);
}

std::string dump(const json& value) {
    return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

const GraphNodeKind* kind_named(std::string_view type) {
    for (const GraphNodeKind& kind : graph_node_kinds())
        if (kind.name == type) return &kind;
    return nullptr;
}

/// Calls `visit(key, link)` for each link of a node, and keeps what it makes of it. Null unsets an input.
template <class Visit>
void for_each_link(Node& node, const Visit& visit) {
    for (const GraphSocket& socket : node.inputs()) {
        const auto entry = node.values.find(std::string(socket.name));
        if (entry == node.values.end() || !entry->second.starts_with('"')) continue;
        json link = parse(entry->second);
        visit(entry->first, link);
        entry->second = dump(link);
        if (link.is_null()) node.values.erase(entry);
    }
    const auto entry = node.values.find("stops");
    if (entry == node.values.end()) return;
    json stops = parse(entry->second);
    for (json& stop : stops) {
        if (!stop.is_array() || stop.size() != 2 || !stop[1].is_string()) continue;
        visit(entry->first, stop[1]);
        if (stop[1].is_null()) stop[1] = 0;
    }
    entry->second = dump(stops);
}

std::string source_of(const json& link) {
    const auto& text = link.get_ref<const std::string&>();
    return text.substr(0, text.find('.'));
}

/// Returns whether the node had a position.
bool read_position(const json& owner, Node& node) {
    const json* at = owner.contains("/editor/position"_json_pointer) ? &owner["editor"]["position"] : nullptr;
    if (at == nullptr || !at->is_array() || at->size() != 2 || !(*at)[0].is_number() || !(*at)[1].is_number())
        return false;
    node.position = glm::clamp(dvec2((*at)[0].get<double>(), (*at)[1].get<double>()), -1e6, 1e6);
    return true;
}

/// Puts each node one column to the left of the furthest that uses it.
void lay_out(GraphDraft& draft, const std::set<std::string>& placed) {
    std::map<std::string, std::size_t> columns;
    for (const Node& node : draft.nodes) columns[node.id] = node.id.empty() ? 0 : 1;
    const std::vector<GraphDraft::Wire> wires = draft.wires();
    bool changed = true;
    for (std::size_t pass = 0; changed && pass < draft.nodes.size(); ++pass) {
        changed = false;
        for (const GraphDraft::Wire& wire : wires)
            if (columns[wire.from] <= columns[wire.to]) {
                columns[wire.from] = columns[wire.to] + 1;
                changed = true;
            }
    }
    std::map<std::size_t, double> filled;
    for (Node& node : draft.nodes) {
        if (placed.contains(node.id)) continue;
        const std::size_t column = columns[node.id];
        node.position = {-column_width * static_cast<double>(column), filled[column]};
        const GraphNodeKind* kind = node.kind();
        const std::size_t rows = node.inputs().size() + (kind ? kind->outputs.size() + kind->settings.size() : 0);
        filled[column] += row_height * static_cast<double>(rows + 2);
    }
}

Result<GraphDraft> from_json(const json& root) {
    if (!root.is_object()) return fail("bad-graph", "The graph is not a JSON object. Mend it in a text editor.");
    GraphDraft draft;
    std::set<std::string> placed;
    if (read_position(root, draft.nodes.front())) placed.insert("");
    const json outputs = root.value("outputs", json::object());
    for (const auto& output : outputs.items()) draft.nodes.front().values[output.key()] = dump(output.value());
    for (const json& entry : root.value("nodes", json::array())) {
        const auto text = [&](const char* key) {
            return entry.contains(key) && entry[key].is_string() ? entry[key].get<std::string>() : "";
        };
        Node node{text("id"), text("type")};
        if (draft.find(node.id) != nullptr)
            return fail("bad-graph", "Each node of a graph needs an id of its own. Mend it in a text editor.");
        if (read_position(entry, node)) placed.insert(node.id);
        for (const auto& member : entry.items())
            if (member.key() != "id" && member.key() != "type" && member.key() != "editor")
                node.values[member.key()] = dump(member.value());
        draft.nodes.push_back(std::move(node));
    }
    lay_out(draft, placed);
    return draft;
}

Result<Node*> node_of(GraphDraft& draft, const std::string& id) {
    for (Node& node : draft.nodes)
        if (node.id == id) return &node;
    return fail("graph-unknown-node", fmt::format("No node has the id \"{}\".", id));
}

} // namespace

const GraphNodeKind* Node::kind() const {
    return kind_named(type);
}

std::span<const GraphSocket> Node::inputs() const {
    if (id.empty()) return graph_outputs();
    const GraphNodeKind* own = kind();
    return own != nullptr ? std::span(own->inputs) : std::span<const GraphSocket>();
}

Result<GraphDraft> GraphDraft::read(const Level& level, const std::string& material) {
    const auto found = level.scene().material(material);
    if (!found) return fail("unknown-material", fmt::format("There is no material \"{}\".", material));
    if (found->graph_path.empty()) return from_json(parse(found->graph_source.empty() ? "{}" : found->graph_source));

    const std::filesystem::path file = level.file_named(found->graph_path);
    auto draft = read_file(file, 1 << 24).and_then([](const std::string& text) { return from_json(parse(text)); });
    if (!draft) return draft;
    // Written in place, its textures' paths will be relative to the level.
    for (Node& node : draft->nodes) {
        const auto path = node.values.find("path");
        if (const json old = path == node.values.end() ? json() : parse(path->second); old.is_string())
            path->second = dump(level.path_to(resolve_path(file.parent_path(), old.get<std::string>())));
    }
    return draft;
}

Result<> GraphDraft::write(Level& level, const std::string& material) const {
    const auto old = level.scene().material(material);
    if (!old) return fail("unknown-material", fmt::format("There is no material \"{}\".", material));
    Material changed = *old;
    changed.graph_path.clear();
    changed.graph_source = to_json();
    changed.graph = level.assets()->graph(changed.graph_source, level.file_named(".")).value_or(nullptr);
    Transaction transaction(level.scene(), "Edit Graph");
    level.scene().set_material(material, changed);
    transaction.commit();
    return {};
}

std::string GraphDraft::to_json() const {
    json root{{"nodes", json::array()}, {"outputs", json::object()}};
    for (const Node& node : nodes) {
        json entry = json::object();
        for (const auto& [key, value] : node.values) entry[key] = parse(value);
        const dvec2 position = glm::round(node.position);
        json& owner = node.id.empty() ? root : entry;
        owner["editor"]["position"] = {static_cast<int>(position.x), static_cast<int>(position.y)};
        if (node.id.empty()) {
            root["outputs"] = std::move(entry);
            continue;
        }
        entry["id"] = node.id;
        entry["type"] = node.type;
        root["nodes"].push_back(std::move(entry));
    }
    return dump(root);
}

const Node* GraphDraft::find(std::string_view id) const {
    const auto found = std::find_if(nodes.begin(), nodes.end(), [&](const Node& node) { return node.id == id; });
    return found == nodes.end() ? nullptr : &*found;
}

std::vector<GraphDraft::Wire> GraphDraft::wires() const {
    std::vector<Wire> found;
    for (Node node : nodes) {
        for_each_link(node, [&](const std::string& key, const json& link) {
            const Node* source = find(source_of(link));
            if (source == nullptr || source->kind() == nullptr) return;
            Wire wire{source->id, 0, node.id, key};
            const std::vector<GraphSocket>& outputs = source->kind()->outputs;
            for (std::size_t index = 0; index < outputs.size(); ++index)
                if ((link.get<std::string>() + ".").starts_with(fmt::format("{}.{}.", source->id, outputs[index].name)))
                    wire.output = index;
            found.push_back(std::move(wire));
        });
    }
    return found;
}

Result<std::string> GraphDraft::add(std::string_view type, const dvec2& position) {
    const GraphNodeKind* kind = kind_named(type);
    if (kind == nullptr) return fail("graph-unknown-node", fmt::format("There is no type of node \"{}\".", type));
    Node node{std::string(type), std::string(type), position};
    for (int number = 2; find(node.id) != nullptr; ++number) node.id = fmt::format("{}-{}", type, number);
    for (const GraphSetting& setting : kind->settings) node.values.emplace(setting.name, dump(parse(setting.example)));
    nodes.push_back(std::move(node));
    return nodes.back().id;
}

Result<> GraphDraft::remove(const std::string& id) {
    if (id.empty()) return fail("bad-graph", "The outputs cannot be removed.");
    const std::string doomed = id;
    if (auto node = node_of(*this, doomed); !node) return fail(node.error());
    std::erase_if(nodes, [&](const Node& node) { return node.id == doomed; });
    for (Node& node : nodes)
        for_each_link(node, [&](const std::string&, json& link) {
            if (source_of(link) == doomed) link = nullptr;
        });
    return {};
}

Result<> GraphDraft::rename(const std::string& id, const std::string& new_id) {
    if (id.empty() || new_id.find('.') != std::string::npos || (new_id != id && find(new_id) != nullptr))
        return fail("bad-graph", "A node's id must be its own, and must not be empty or hold a full stop.");
    return node_of(*this, id).map([&](Node* renamed) {
        const std::string old = std::exchange(renamed->id, new_id);
        for (Node& node : nodes)
            for_each_link(node, [&](const std::string&, json& link) {
                if (source_of(link) == old) link = new_id + link.get<std::string>().substr(old.size());
            });
    });
}

Result<> GraphDraft::move(const std::string& id, const dvec2& position) {
    return node_of(*this, id).map([&](Node* node) { node->position = position; });
}

Result<> GraphDraft::connect(const Wire& wire) {
    const Node* source = find(wire.from);
    const GraphNodeKind* kind = source != nullptr ? source->kind() : nullptr;
    if (kind == nullptr || wire.output >= kind->outputs.size())
        return fail("graph-unknown-node", fmt::format("The node \"{}\" has no such output.", wire.from));
    const std::vector<Wire> all = wires();
    std::vector<std::string> upstream{wire.from};
    for (std::size_t index = 0; index < upstream.size(); ++index)
        for (const Wire& other : all)
            if (other.to == upstream[index] && std::count(upstream.begin(), upstream.end(), other.from) == 0)
                upstream.push_back(other.from);
    if (std::count(upstream.begin(), upstream.end(), wire.to) != 0)
        return fail("graph-cycle", fmt::format("That wire would make \"{}\" depend on itself.", wire.to));
    const std::string link =
        kind->outputs.size() == 1 ? wire.from : fmt::format("{}.{}", wire.from, kind->outputs[wire.output].name);
    return set(wire.to, wire.input, dump(link));
}

Result<> GraphDraft::set(const std::string& id, const std::string& key, std::string_view text) {
    const json value = parse(text);
    if (!text.empty() && value.is_discarded())
        return fail("bad-value", fmt::format("\"{}\" takes a number, a list such as [1, 0.5, 0], or text.", key));
    return node_of(*this, id).map([&](Node* node) {
        node->values.erase(key);
        if (!text.empty()) node->values.emplace(key, dump(value));
    });
}

} // namespace fold::editing
