#include "assets/graph/graph.hpp"

#include "core/files.hpp"
#include "core/json_field.hpp"

#include "assets/numbers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

// Error "bad-graph": A material graph has a wrong key or value, or is past a limit.
// Error "graph-cycle": A graph's nodes use each other in a cycle.
// Error "graph-type-mismatch": An input of a graph's node is given the wrong number of components.
// Error "graph-unknown-node": A graph names a node, or a type of node, that does not exist.

namespace fold {
namespace graph {
namespace {

constexpr std::size_t max_nodes = 512;
constexpr std::size_t max_parameters = 64;
constexpr std::size_t max_textures = 16;
constexpr std::size_t max_stops = 32;

[[noreturn]] void refuse(const char* code, const std::string& message) {
    throw Failure(code, message);
}

template <class Named>
std::vector<std::string_view> names_of(const Named& things) {
    std::vector<std::string_view> names;
    names.reserve(things.size());
    for (const auto& thing : things) names.push_back(thing.name);
    return names;
}

void check_keys(const JsonField& field, const std::vector<std::string_view>& known, std::string_view owner) {
    for (const auto& member : field.members())
        if (std::find(known.begin(), known.end(), member.first) == known.end())
            refuse("bad-graph", fmt::format("{} has the unknown key \"{:.80}\". Use one of: {}", owner, member.first,
                                            fmt::join(known, ", ")));
}

std::string glsl_number(double number) {
    return fmt::format("({:#.9g})", static_cast<float>(number));
}

std::vector<double> read_numbers(const JsonField& field) {
    if (!field.is_list()) return {field.number()};
    if (field.size() < 1 || field.size() > 4) field.refuse("must have from 1 to 4 numbers");
    std::vector<double> numbers;
    for (const JsonField& item : field.items()) numbers.push_back(item.number());
    return numbers;
}

Value literal(const JsonField& field) {
    std::vector<std::string> parts;
    for (const double number : read_numbers(field)) parts.push_back(glsl_number(number));
    const auto width = static_cast<int>(parts.size());
    return {width, fmt::format("{}({})", glsl_type(width), fmt::join(parts, ", "))};
}

Value fallback(const GraphSocket& socket) {
    if (const Definition* source = find_definition(socket.otherwise)) return {socket.width, std::string(source->code)};
    return {1, fmt::format("float({})", socket.otherwise)};
}

void expect_width(const Value& value, int width, std::string_view where) {
    if (value.width == 1 || value.width == width) return;
    refuse(
        "graph-type-mismatch",
        fmt::format("{} takes a {}, and is given a {}. Pick components by ending the link with \".{}\"", where,
                    glsl_type(width), glsl_type(value.width),
                    std::string_view(value.width > width ? "xyz" : "xyxx").substr(0, static_cast<std::size_t>(width))));
}

/// The GLSL for a choice of components, or nothing if the letters are not one. No text but x, y, z and w gets through.
std::optional<std::string> swizzle(std::string_view letters, int width) {
    if (letters.empty() || letters.size() > 4) return std::nullopt;
    std::string picked = ".";
    for (const char letter : letters) {
        const std::size_t index = std::string_view("xyzwrgba").find(letter);
        if (index == std::string_view::npos || static_cast<int>(index % 4) >= width) return std::nullopt;
        picked += "xyzw"[index % 4];
    }
    return picked;
}

void replace(std::string& code, std::string_view from, std::string_view to) {
    if (const std::size_t at = code.find(from); at != std::string::npos) code.replace(at, from.size(), to);
}

class Reader {
public:
    Reader(std::filesystem::path folder, AssetLibrary& library) : folder_(std::move(folder)), library_(library) {}

    MaterialGraph read(const JsonField& root) {
        check_keys(root, {"nodes", "outputs", "editor"}, "it");
        if (root["nodes"].size() > max_nodes) root["nodes"].refuse(fmt::format("has over {}, the limit", max_nodes));
        for (const JsonField& field : root["nodes"].items()) declare(field);
        nodes_.resize(sources_.size());
        for (std::size_t index = 0; index < sources_.size(); ++index) check(index);

        check_keys(root["outputs"], names_of(graph_outputs()), "\"outputs\"");
        std::vector<Output> outputs;
        for (const GraphSocket& socket : graph_outputs()) {
            const JsonField field = root["outputs"][socket.name];
            if (!field) continue;
            const std::string where = fmt::format("the output \"{}\"", socket.name);
            Output output{.width = socket.width, .name = socket.name, .value = value_of(field, where)};
            // A colour may come with its alpha, which only the base colour keeps.
            const bool is_color = socket.width == 3 && socket.name != "normal";
            if (!is_color || output.value.width != 4) expect_width(output.value, socket.width, where);
            if (socket.name == "base_color" && output.value.width == 4) output.width = 4;
            outputs.push_back(std::move(output));
        }
        graph_.code = write_glsl(nodes_, outputs);
        return std::move(graph_);
    }

private:
    struct Source {
        JsonField field;
        std::string id;
        const Definition* definition = nullptr;
        int width = 0; ///< Of the sockets that take any. It is 0 until the node has been checked.
    };

    void declare(const JsonField& field) {
        const JsonField id_field = field["id"];
        const std::string& id = id_field.text();
        if (id.empty() || id.find('.') != std::string::npos) id_field.refuse("must not be empty or hold a full stop");
        if (!by_id_.emplace(id, sources_.size()).second)
            refuse("bad-graph", fmt::format("two nodes have the id \"{}\". Rename one", id));
        const std::string type = field["type"].text("");
        const Definition* definition = find_definition(type);
        if (definition == nullptr)
            refuse("graph-unknown-node", fmt::format("the node \"{}\" has the unknown type \"{:.80}\". Use one of: {}",
                                                     id, type, fmt::join(names_of(graph_node_kinds()), ", ")));
        std::vector<std::string_view> keys = names_of(definition->kind.inputs);
        for (const GraphSetting& setting : definition->kind.settings) keys.push_back(setting.name);
        keys.insert(keys.end(), {"id", "type", "editor"});
        check_keys(field, keys, fmt::format("the node \"{}\"", id));
        sources_.push_back({field, id, definition});
    }

    /// A link is a node's id, then perhaps one of its outputs, then perhaps a choice of components.
    Value value_of(const JsonField& field, std::string_view where) {
        if (!field.is_text()) return naming(where, [&] { return literal(field); });
        std::string_view rest = field.text();
        const auto next_word = [&] {
            const std::string_view word = rest.substr(0, rest.find('.'));
            rest.remove_prefix(std::min(word.size() + 1, rest.size()));
            return word;
        };
        const std::string_view id = next_word();
        const auto found = by_id_.find(id);
        if (found == by_id_.end())
            refuse("graph-unknown-node",
                   fmt::format("{} links to \"{}\", and no node has that id. Add one, or mend the link", where, id));
        check(found->second);

        const Source& source = sources_[found->second];
        const std::vector<std::string_view> outputs = names_of(source.definition->kind.outputs);
        const auto named = std::find(outputs.begin(), outputs.end(), rest.substr(0, rest.find('.')));
        const auto output = static_cast<std::size_t>(named == outputs.end() ? 0 : named - outputs.begin());
        if (named != outputs.end()) next_word();
        const int width = source.definition->kind.outputs[output].width;
        Value value{width == 0 ? source.width : width,
                    std::string(source.definition->members.empty() ? "" : source.definition->members[output]),
                    static_cast<int>(found->second)};
        if (rest.empty()) return value;
        const std::optional<std::string> picked = swizzle(rest, value.width);
        if (!picked)
            refuse("graph-type-mismatch",
                   fmt::format(
                       "{} asks the node \"{}\" for \"{:.80}\". Name one of its outputs ({}) or components of its {}",
                       where, id, rest, fmt::join(outputs, ", "), glsl_type(value.width)));
        return {static_cast<int>(rest.size()), value.text + *picked, value.node};
    }

    /// Puts `where` before the message of any refusal.
    template <class Work>
    static std::invoke_result_t<Work> naming(std::string_view where, Work work) {
        try {
            return work();
        } catch (const Failure& failure) {
            throw Failure(failure.error().code, fmt::format("in {}, {}", where, failure.what()));
        }
    }

    std::size_t add_parameter(const Source& source) {
        if (graph_.parameters.size() == max_parameters)
            source.field.refuse(fmt::format("is past the limit of {} parameters", max_parameters));
        MaterialGraph::Parameter parameter{source.id};
        int component = 0;
        for (const double number : read_numbers(source.field["value"]))
            parameter.value[component++] = static_cast<float>(number);
        graph_.parameters.push_back(std::move(parameter));
        return graph_.parameters.size() - 1;
    }

    std::size_t add_texture(const JsonField& field) {
        if (graph_.textures.size() == max_textures)
            field.refuse(fmt::format("is past the limit of {} textures", max_textures));
        const auto wrap = static_cast<Wrap>(field["wrap"].choice({"repeat", "clamp", "mirror"}, 0));
        Texture texture{.path = field["path"].text(), .sampler = {wrap, wrap, field["nearest"].flag(false)}};
        if (texture.path.empty()) field["path"].refuse("is empty. Name an image");
        texture.image = value_or_throw(library_.image(resolve_path(folder_, texture.path)));
        graph_.textures.push_back({std::move(texture), field["srgb"].flag(true)});
        return graph_.textures.size() - 1;
    }

    /// Each stop's value becomes an input, named by its number.
    static std::string ramp_code(const JsonField& stops) {
        if (stops.size() < 1 || stops.size() > max_stops)
            stops.refuse(fmt::format("must have from 1 to {}", max_stops));
        std::string code = "{0}";
        for (std::size_t index = 0; index < stops.size(); ++index) {
            stops.at(index).expect_size(2);
            const double to = stops.at(index).at(0).number();
            if (index == 0) continue;
            const double from = stops.at(index - 1).at(0).number();
            if (to < from) stops.at(index).refuse("comes before the stop ahead of it. Put them in order");
            code = fmt::format("mix({}, {{{}}}, clamp(({{t}} - {}) / {}, 0.0, 1.0))", code, index, glsl_number(from),
                               glsl_number(std::max(to - from, 1e-9)));
        }
        return code;
    }

    /// Returns the width that they give the node.
    int read_settings(const Source& source, Node& node) {
        const std::string_view kind = source.definition->kind.name;
        const JsonField& field = source.field;
        if (kind == "ramp") node.code = ramp_code(field["stops"]);
        if (kind == "texture") replace(node.code, "{I}", fmt::format("{}u", add_texture(field)));
        if (kind == "parameter") replace(node.code, "{I}", fmt::format("{}u", add_parameter(source)));
        if (kind == "constant") node.code = literal(field["value"]).text;
        return field["value"] ? literal(field["value"]).width : 1;
    }

    void refuse_cycle(std::size_t index) const {
        std::string chain;
        for (auto link = std::find(checking_.begin(), checking_.end(), index); link != checking_.end(); ++link)
            chain += fmt::format("\"{}\" → ", sources_[*link].id);
        if (!chain.empty())
            refuse("graph-cycle", fmt::format("nodes use each other in a cycle, {}\"{}\". Remove one of those links",
                                              chain, sources_[index].id));
    }

    void check(std::size_t index) {
        Source& source = sources_[index];
        if (source.width != 0) return;
        refuse_cycle(index);
        checking_.push_back(index);
        const Definition& definition = *source.definition;
        const std::string owner = fmt::format("the node \"{}\"", source.id);
        const auto where = [&](std::string_view input) { return fmt::format("the input \"{}\" of {}", input, owner); };

        Node node{.code = std::string(definition.code)};
        int width = naming(owner, [&] { return read_settings(source, node); });
        for (const GraphSocket& socket : definition.kind.inputs) {
            const JsonField field = source.field[socket.name];
            node.inputs.emplace(socket.name, field ? value_of(field, where(socket.name)) : fallback(socket));
            node.widths.emplace(socket.name, socket.width);
        }
        const JsonField stops = source.field["stops"];
        for (std::size_t stop = 0; stop < stops.size(); ++stop)
            node.inputs.emplace(std::to_string(stop), value_of(stops.at(stop).at(1), where("stops")));

        for (const auto& [name, value] : node.inputs)
            if (node.widths[name] == 0 && width == 1) width = value.width;
        for (auto& [name, wanted] : node.widths) {
            if (wanted == 0) wanted = width;
            expect_width(node.inputs[name], wanted, where(name));
        }
        const int first_width = definition.kind.outputs[0].width;
        node.type = definition.type.empty() ? glsl_type(first_width == 0 ? width : first_width) : definition.type;
        replace(node.code, "{T}", node.type);
        nodes_[index] = std::move(node);
        source.width = width;
        checking_.pop_back();
    }

    std::filesystem::path folder_;
    AssetLibrary& library_;
    std::vector<Source> sources_;
    std::map<std::string, std::size_t, std::less<>> by_id_;
    std::vector<std::size_t> checking_; ///< Each uses the next.
    std::vector<Node> nodes_;
    MaterialGraph graph_;
};

} // namespace
} // namespace graph

Result<MaterialGraph> compile_graph(std::string_view json, const std::filesystem::path& folder, AssetLibrary& library) {
    if (json.size() > max_graph_bytes)
        return fail("bad-graph", fmt::format("The graph has over {} MiB, the limit. Split it.", max_graph_bytes >> 20));
    try {
        const JsonField root = JsonField::parse(json, "bad-graph", largest_asset_number);
        MaterialGraph graph = graph::Reader(folder, library).read(root);
        graph.source = root.dump();
        return graph;
    } catch (const Failure& failure) {
        const std::string_view cause = failure.what();
        return fail(failure.error().code,
                    fmt::format("The graph cannot be used: {}{}", cause, cause.ends_with('.') ? "" : "."));
    }
}

} // namespace fold
