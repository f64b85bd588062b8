#include "render/common/programs.hpp"

#include <fmt/core.h>

#include <set>
#include <sstream>

namespace fold::render {

/// The build generates this from the files.
std::string_view shader_text(std::string_view name);

namespace {

/// Pastes each included file in once. The name "graph" stands for the graph's code. Each file sees its own
/// `FILE_NUMBER`, from 1 up.
void paste(const std::string& name, std::string_view graph, std::set<std::string>& pasted, std::string& out) {
    if (!pasted.insert(name).second) return;
    const auto resume_at = [&name, file = pasted.size()](int line) {
        return fmt::format("#undef FILE_NUMBER\n#define FILE_NUMBER {}\n#line {} \"{}\"\n", file, line, name);
    };
    std::istringstream lines(std::string(name == "graph" ? graph : shader_text(name)));
    out += resume_at(1);
    std::string line;
    for (int number = 1; std::getline(lines, line); ++number) {
        constexpr std::string_view directive = "#include \"";
        if (line.starts_with(directive)) {
            paste(line.substr(directive.size(), line.size() - directive.size() - 1), graph, pasted, out);
            out += resume_at(number + 1);
        } else {
            out.append(line).append("\n");
        }
    }
}

std::string assemble(const gpu::Device& device, const std::string& name, const std::string& defines,
                     const GraphProgram* graph) {
    std::string source = "#version 460\n#extension GL_GOOGLE_cpp_style_line_directive : require\n";
    std::istringstream words(defines + (graph != nullptr ? " GRAPH" : "") + (device.is_software() ? " SOFTWARE" : ""));
    for (std::string word; words >> word;) source += fmt::format("#define {}\n", word);
    std::set<std::string> pasted;
    paste("common/prelude.glsl", "", pasted, source);
    paste(name, graph != nullptr ? std::string_view(graph->code) : "", pasted, source);
    return source;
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
