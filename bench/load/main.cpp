// Opens large levels, each in a process of its own: many objects against a bare parse, and large models twice.
#include <fmt/core.h>
#include <foldspace/level/level.hpp>
#include <foldspace/runtime/world.hpp>
#include <nlohmann/json.hpp>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <fstream>

namespace {
namespace fs = std::filesystem;

constexpr int rounds = 3;

struct Cost {
    double seconds = 0;
    double processor_seconds = 0; ///< Of all threads.
    double bytes = 0;
    double peak_bytes = 0;
};

/// Turned, coloured primitives in folders of a thousand.
void write_level(const fs::path& file, int objects) {
    std::ofstream out(file);
    out << R"({"foldspace": 1, "materials": {)";
    for (int material = 0; material < 100; ++material)
        out << fmt::format(R"({}"paint-{}": {{"roughness": {}}})", material > 0 ? ", " : "", material,
                           material / 100.0);
    out << "},\n\"objects\": [\n";
    for (int object = 0; object < objects; ++object) {
        const int block = object / 1000;
        out << (object > 0 ? ",\n" : "");
        if (object % 1000 == 0)
            out << fmt::format(R"({{"id": "block-{}", "position": [{}, 0, {}]}})", block, block % 32 * 80,
                               block / 32 * 80);
        else
            out << fmt::format(R"({{"id": "crate-number-{}", "parent": "block-{}", "position": [{}, 0.5, {}], )"
                               R"("rotation": [0, {}, 0], "mesh": {{"shape": "box", "material": "paint-{}"}}}})",
                               object, block, object % 32 * 2.25, std::floor(object % 1000 / 32.0) * 2 + 0.75,
                               object % 360, object % 100);
    }
    out << "]}\n";
}

double resident_bytes() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

/// Four hilly grounds of 245,000 triangles each, in one model.
void write_models(const fs::path& folder) {
    constexpr std::uint32_t side = 351;
    constexpr int grounds = 4;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t at = 0; at < side * (side - 1); ++at)
        if (at % side + 1 < side)
            indices.insert(indices.end(), {at, at + side, at + 1, at + 1, at + side, at + side + 1});

    std::ofstream binary(folder / "hills.bin", std::ios::binary);
    nlohmann::json gltf{{"asset", {{"version", "2.0"}}}};
    const auto add_accessor = [&](const auto& values, const char* type, int component) {
        const std::size_t bytes = std::span(values).size_bytes();
        const std::size_t index = gltf["accessors"].size();
        gltf["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", std::streamoff(binary.tellp())}, {"byteLength", bytes}});
        gltf["accessors"].push_back(
            {{"bufferView", index}, {"componentType", component}, {"count", values.size()}, {"type", type}});
        binary.write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(bytes));
        return index;
    };
    constexpr int floats = 5126;
    constexpr int words = 5125;
    for (int ground = 0; ground < grounds; ++ground) {
        std::vector<fold::vec3> positions;
        std::vector<fold::vec3> normals;
        std::vector<fold::vec2> uvs;
        for (std::uint32_t at = 0; at < side * side; ++at) {
            const fold::vec2 place = fold::vec2(fold::uvec2(at % side + ground * side, at / side)) / 10.0F;
            positions.emplace_back(place.x, std::sin(place.x) + std::sin(place.y), place.y);
            normals.push_back(glm::normalize(fold::vec3(-std::cos(place.x), 1, -std::cos(place.y))));
            uvs.push_back(place);
        }
        const nlohmann::json attributes{{"POSITION", add_accessor(positions, "VEC3", floats)},
                                        {"NORMAL", add_accessor(normals, "VEC3", floats)},
                                        {"TEXCOORD_0", add_accessor(uvs, "VEC2", floats)}};
        gltf["meshes"][ground]["primitives"][0] = {{"attributes", attributes},
                                                   {"indices", add_accessor(indices, "SCALAR", words)}};
        gltf["nodes"][ground]["mesh"] = ground;
        gltf["scenes"][0]["nodes"].push_back(ground);
    }
    gltf["buffers"][0] = {{"uri", "hills.bin"}, {"byteLength", std::streamoff(binary.tellp())}};
    std::ofstream(folder / "hills.gltf") << gltf;
    std::ofstream(folder / "hills.level.json")
        << R"({"foldspace": 1, "objects": [{"id": "hills", "model": "hills.gltf"},
        {"id": "player", "player": {}, "position": [5, 3, 5]}]})";
}

/// It calls `done` while it still holds what it has loaded, with whether all went well.
using Load = std::function<void(const std::function<void(bool)>& done)>;

Load opening(const fs::path& file, std::size_t objects) {
    return [=](const auto& done) {
        const auto level = fold::Level::open(file);
        done(level && level->problems().empty() && level->scene().size() == objects);
    };
}

/// The same parser, with a handler that keeps nothing.
Load parsing(const fs::path& file) {
    return [=](const auto& done) {
        std::string text(fs::file_size(file), '\0');
        std::ifstream(file).read(text.data(), std::ssize(text));
        done(nlohmann::json::accept(text));
    };
}

/// Up to the end of a game's first step, which needs the colliders.
Load starting(const fs::path& file) {
    return [=](const auto& done) {
        auto level = fold::Level::open(file);
        if (!level || !level->problems().empty()) return done(false);
        fold::World world(*level, {.player = true});
        done(world.advance(fold::Physics::step_seconds).has_value());
    };
}

[[noreturn]] void load_and_exit(const Load& load, Cost& cost) {
    const double before = resident_bytes();
    const std::clock_t processor_start = std::clock();
    const auto start = std::chrono::steady_clock::now();
    load([&](bool whole) {
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        cost = {.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                .processor_seconds = static_cast<double>(std::clock() - processor_start) / CLOCKS_PER_SEC,
                .bytes = resident_bytes() - before,
                .peak_bytes = static_cast<double>(usage.ru_maxrss) * 1024 - before};
        std::_Exit(whole ? 0 : 1);
    });
    std::_Exit(1);
}

Cost measure(const Load& load) {
    void* shared = mmap(nullptr, sizeof(Cost), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) throw std::bad_alloc();
    const pid_t child = fork();
    if (child == 0) load_and_exit(load, *static_cast<Cost*>(shared));
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        throw std::runtime_error("A level did not load whole.");
    const Cost cost = *static_cast<Cost*>(shared);
    munmap(shared, sizeof(Cost));
    return cost;
}

Cost print_median(const char* name, std::vector<Cost> costs) {
    std::ranges::sort(costs, {}, &Cost::seconds);
    const Cost median = costs[costs.size() / 2];
    fmt::print("{:<22} {:>8.2f} {:>10.2f} {:>11.0f} {:>9.0f}\n", name, median.seconds, median.processor_seconds,
               median.bytes / (1 << 20), median.peak_bytes / (1 << 20));
    return median;
}

void print_ratio(const char* name, const Cost& over, const Cost& under) {
    fmt::print("{:<22} {:>8.2f} {:>10.2f}\n", name, over.seconds / under.seconds,
               over.processor_seconds / under.processor_seconds);
}

void time_objects(const fs::path& folder) {
    constexpr int few = 100'000;
    constexpr int many = 1'000'000;
    write_level(folder / "few.level.json", few);
    write_level(folder / "many.level.json", many);
    std::vector<Cost> of_few;
    std::vector<Cost> of_many;
    std::vector<Cost> of_parsing;
    for (int round = 0; round < rounds; ++round) {
        of_few.push_back(measure(opening(folder / "few.level.json", few)));
        of_many.push_back(measure(opening(folder / "many.level.json", many)));
        of_parsing.push_back(measure(parsing(folder / "many.level.json")));
    }
    const Cost small = print_median("100,000 objects", of_few);
    const Cost large = print_median("1,000,000 objects", of_many);
    const Cost bare = print_median("their bare SAX pass", of_parsing);
    print_ratio("  over 100,000", large, small);
    print_ratio("  over the SAX pass", large, bare);
}

void time_models(const fs::path& folder) {
    write_models(folder);
    ::setenv("XDG_CACHE_HOME", (folder / "cache").c_str(), 1);
    const Cost first = print_median("models, first start", {measure(starting(folder / "hills.level.json"))});
    const Cost second = print_median("models, second start", {measure(starting(folder / "hills.level.json"))});
    print_ratio("  over the first", second, first);
}

} // namespace

int main(int count, char** arguments) {
    const std::string_view section = count > 1 ? arguments[1] : "";
    if (count > 2 || (count == 2 && section != "objects" && section != "models")) {
        fmt::print(stderr, "usage: bench_load [objects | models]\n");
        return 2;
    }
    const fs::path folder = fs::temp_directory_path() / fmt::format("foldspace-load-{}", getpid());
    fs::create_directory(folder);
    fmt::print("{:<22} {:>8} {:>10} {:>11} {:>9}\n", "", "seconds", "processor", "loaded MiB", "peak MiB");
    if (section != "models") time_objects(folder);
    if (section != "objects") time_models(folder);
    fs::remove_all(folder);
}
