#include "input.hpp"

#include "command.hpp"
#include "output.hpp"

#include <fmt/core.h>

#include <charconv>

namespace fold::cli {

Result<Level> load_level(const std::string& path, LevelOptions options) {
    Result<Level> level = Level::open(path, std::move(options));
    if (!level) return level;
    std::size_t errors = 0;
    std::string first_code;
    for (const Problem& problem : level->problems()) {
        fmt::print(stderr, "{}\n", to_string(problem));
        if (problem.severity == Severity::error && errors++ == 0) first_code = problem.code;
    }
    if (errors > 0) return fail(first_code, fmt::format("{} has {}.", path, counted(errors, "error")));
    return level;
}

Result<> check_output(const Level& level, const std::filesystem::path& file) {
    return level.check_outputs({&file, 1});
}

Result<ObjectId> find_object(const Scene& scene, const std::string& id, std::string_view option) {
    if (const ObjectId object = scene.find(id)) return object;
    return fail("unknown-object",
                fmt::format("{} names \"{}\", and no object has that id. foldspace inspect lists them.", option, id));
}

Result<uvec2> parse_size(std::string_view text) {
    const auto whole = [](std::string_view digits) {
        unsigned number = 0;
        const char* end = digits.data() + digits.size();
        return std::from_chars(digits.data(), end, number).ptr == end ? number : 0;
    };
    for (const std::string_view times : {"x", "X", "×"})
        if (const std::size_t at = text.find(times); at != std::string_view::npos)
            if (const uvec2 size{whole(text.substr(0, at)), whole(text.substr(at + times.size()))};
                size.x > 0 && size.y > 0)
                return size;
    return wrong_call(
        fmt::format("\"{}\" is not a size. Write the width and height in pixels, such as 1920x1080.", text));
}

} // namespace fold::cli
