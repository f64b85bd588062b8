#include "render/common/programs.hpp"

#include "render/common/sources.hpp"

#include <foldspace/core/profile.hpp>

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

std::string assemble(bool is_software, const std::string& name, const std::string& defines, const GraphProgram* graph) {
    std::string source = "#version 460\n#extension GL_GOOGLE_cpp_style_line_directive : require\n";
    std::istringstream words(defines + (graph != nullptr ? " GRAPH" : "") + (is_software ? " SOFTWARE" : ""));
    for (std::string word; words >> word;) source += fmt::format("#define {}\n", word);
    std::set<std::string> pasted;
    paste("common/prelude.glsl", "", pasted, source);
    paste(name, graph != nullptr ? std::string_view(graph->code) : "", pasted, source);
    return source;
}

gpu::Pipeline make_pipeline(gpu::Device& device, const Recipe& recipe, const GraphProgram* graph) {
    const ProfileSpan span("compile a pipeline");
    const auto sources = sources_of(recipe, graph, device.is_software());
    if (sources.size() == 1) return {device, sources[0].second};
    return {device, gpu::RasterDef{sources[0].second, sources[1].second, recipe.depth_clamp}};
}

} // namespace

std::vector<std::pair<gpu::Stage, std::string>> sources_of(const Recipe& recipe, const GraphProgram* graph,
                                                           bool is_software) {
    if (recipe.fragment.empty())
        return {{gpu::Stage::compute, assemble(is_software, recipe.shader, "COMPUTE " + recipe.defines, graph)}};
    return {{gpu::Stage::vertex, assemble(is_software, recipe.shader, "VERTEX " + recipe.defines, nullptr)},
            {gpu::Stage::fragment, assemble(is_software, recipe.fragment, recipe.defines, graph)}};
}

FuturePipeline& Programs::entry_for(const Recipe& recipe, GraphProgram* graph) {
    std::string key = recipe.shader + recipe.defines;
    std::erase(key, ' ');
    return (graph != nullptr ? graph->pipelines : pipelines_)[key];
}

std::size_t Programs::start(std::span<const Recipe> recipes, GraphProgram* graph) {
    std::size_t unready = 0;
    for (const Recipe& recipe : recipes) {
        FuturePipeline& entry = entry_for(recipe, graph);
        if (!entry.job && !entry.pipeline) {
            entry.job.emplace([&device = device_, &entry, recipe, graph] {
                entry.pipeline = make_pipeline(device, recipe, graph);
                return true;
            });
        }
        if (!entry.is_ready()) ++unready;
    }
    return unready;
}

const gpu::Pipeline& Programs::get(const Recipe& recipe, GraphProgram* graph) {
    FuturePipeline& entry = entry_for(recipe, graph);
    if (entry.job) {
        if (!entry.is_ready()) ++compiled_;
        entry.job->take();
        entry.job.reset();
    }
    if (!entry.pipeline) {
        ++compiled_;
        entry.pipeline = make_pipeline(device_, recipe, graph);
    }
    return *entry.pipeline;
}

} // namespace fold::render
