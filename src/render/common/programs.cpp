#include "render/common/programs.hpp"

#include <fmt/core.h>

#include <set>
#include <sstream>

namespace fold::render {

/// The build generates this from the files.
std::string_view shader_text(std::string_view name);

namespace {

/// Pastes each included file in once. The name "graph" stands for the graph's code.
void paste(const std::string& name, std::string_view graph, std::set<std::string>& pasted, std::string& out) {
    if (!pasted.insert(name).second) return;
    std::istringstream lines(std::string(name == "graph" ? graph : shader_text(name)));
    out += fmt::format("#line 1 \"{}\"\n", name);
    std::string line;
    for (int number = 1; std::getline(lines, line); ++number) {
        constexpr std::string_view directive = "#include \"";
        if (line.starts_with(directive)) {
            paste(line.substr(directive.size(), line.size() - directive.size() - 1), graph, pasted, out);
            line = fmt::format("#line {} \"{}\"", number + 1, name);
        }
        out.append(line).append("\n");
    }
}

/// Mesa's software driver runs a loop's body once more after the last lane has left, and does not mask a load whose
/// address is the same in every lane, so it reads past the end of lists. It does skip a branch that no lane takes. So
/// each body goes under a condition that always holds, and that differs from the others so that none is folded away.
/// Loops over an `int` have constant bounds and are left alone.
std::string guard_loops(const std::string& source) {
    std::string guarded;
    std::size_t copied = 0;
    unsigned number = 0;
    for (std::size_t open = source.find('('); open != std::string::npos; open = source.find('(', open + 1)) {
        const std::string_view before(source.data(), open);
        if (!(before.ends_with(" for ") || before.ends_with(" while ")) || source.compare(open, 5, "(int ") == 0)
            continue;
        for (int depth = 1; depth > 0;) depth += source.at(open = source.find_first_of("()", open + 1)) == '(' ? 1 : -1;
        guarded +=
            fmt::format("{} if (frame.debug_view != {}u)", source.substr(copied, open + 1 - copied), 1000 + number++);
        copied = open + 1;
    }
    return guarded + source.substr(copied);
}

std::string assemble(const gpu::Device& device, const std::string& name, const std::string& defines,
                     const GraphProgram* graph) {
    std::string source = "#version 460\n#extension GL_GOOGLE_cpp_style_line_directive : require\n";
    std::istringstream words(defines + (graph != nullptr ? " GRAPH" : "") + (device.is_software() ? " SOFTWARE" : ""));
    for (std::string word; words >> word;) source += fmt::format("#define {}\n", word);
    std::set<std::string> pasted;
    paste("common/prelude.glsl", "", pasted, source);
    paste(name, graph != nullptr ? std::string_view(graph->code) : "", pasted, source);
    return device.is_software() ? guard_loops(source) : source;
}

} // namespace

const gpu::Pipeline& Programs::compute(const std::string& name, const std::string& defines, GraphProgram* graph) {
    auto& cache = graph != nullptr ? graph->pipelines : pipelines_;
    const std::string key = name + ' ' + defines;
    if (const auto found = cache.find(key); found != cache.end()) return found->second;
    ++compiled_;
    return cache.try_emplace(key, device_, assemble(device_, name, "COMPUTE " + defines, graph)).first->second;
}

const gpu::Pipeline& Programs::raster(gpu::RasterDef def, const std::string& defines, GraphProgram* graph) {
    auto& cache = graph != nullptr ? graph->pipelines : pipelines_;
    const std::string key = def.vertex + ' ' + defines;
    if (const auto found = cache.find(key); found != cache.end()) return found->second;
    ++compiled_;
    def.vertex = assemble(device_, def.vertex, "VERTEX " + defines, nullptr);
    def.fragment = assemble(device_, def.fragment, defines, graph);
    return cache.try_emplace(key, device_, def).first->second;
}

} // namespace fold::render
