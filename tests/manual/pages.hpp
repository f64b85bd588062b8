#pragma once

#include "cli/commands.hpp"

namespace fold::test {

/// A fenced block of a page.
struct Example {
    std::string language;
    std::string text;
};

inline std::vector<Example> examples_in(const std::filesystem::path& file) {
    const std::string page = contents(file);
    const std::string fence = "\n```";
    std::vector<Example> examples;
    for (std::size_t at = page.find(fence); at != std::string::npos;) {
        const std::size_t language = at + fence.size();
        const std::size_t opened = page.find('\n', language);
        const std::size_t closed = page.find(fence, opened);
        if (closed == std::string::npos) throw std::runtime_error(file.string() + " has a block that never ends.");
        examples.push_back({page.substr(language, opened - language), page.substr(opened + 1, closed - opened)});
        at = page.find(fence, closed + fence.size());
    }
    return examples;
}

/// Runs commands as a reader would type them, with `foldspace` on the path.
class Shell : public Commands {
protected:
    Ran shell(const std::string& commands) const {
        const char* inherited = std::getenv("PATH");
        const std::string path = std::filesystem::path(FOLDSPACE_PROGRAM).parent_path().string() + ":" + inherited;
        return Process({"PATH=" + path, "bash", "-ec", commands}, folder.path()).wait();
    }
};

} // namespace fold::test
