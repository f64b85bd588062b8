#include "render/compile_ahead.hpp"

#include "render/common/recipes.hpp"
#include "render/common/sources.hpp"

namespace fold::render {

void compile_ahead(const std::set<std::string>& graph_code, const std::filesystem::path& folder) {
    std::set<std::pair<gpu::Stage, std::string>> sources;
    const auto add = [&](std::span<const Recipe> recipes, const GraphProgram* graph) {
        for (const Recipe& recipe : recipes)
            for (const bool is_software : {false, true})
                for (auto& source : sources_of(recipe, graph, is_software)) sources.insert(std::move(source));
    };
    add(scene_recipes(), nullptr);
    add(picture_recipes(), nullptr);
    add(ray_recipes(), nullptr);
    for (const std::string& code : graph_code) {
        const GraphProgram graph{.code = code};
        add(graph_recipes({.samples = true, .fragment_tests = true, .rays = true}), &graph);
    }
    const std::vector listed(sources.begin(), sources.end());
    std::filesystem::create_directories(folder);
    parallel_for(listed.size(), [&](std::size_t at) { gpu::ship_shader(listed[at].first, listed[at].second, folder); });
}

} // namespace fold::render
