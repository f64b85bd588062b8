// Opens levels of 100,000 and 1,000,000 objects, each in a process of its own, and compares their time and memory.
#include <fmt/core.h>
#include <foldspace/level/level.hpp>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>

namespace {
namespace fs = std::filesystem;

constexpr int rounds = 3;

struct Cost {
    double seconds = 0; ///< Of processor time, which other programs disturb less than the clock's.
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

[[noreturn]] void open_and_exit(const fs::path& file, std::size_t objects, Cost& cost) {
    const double before = resident_bytes();
    const std::clock_t start = std::clock();
    const auto level = fold::Level::open(file);
    const bool whole = level && level->problems().empty() && level->scene().size() == objects;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    cost = {static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, resident_bytes() - before,
            static_cast<double>(usage.ru_maxrss) * 1024 - before};
    std::_Exit(whole ? 0 : 1);
}

Cost measure(const fs::path& file, int objects) {
    void* shared = mmap(nullptr, sizeof(Cost), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) throw std::bad_alloc();
    const pid_t child = fork();
    if (child == 0) open_and_exit(file, objects, *static_cast<Cost*>(shared));
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        throw std::runtime_error("A level did not load whole.");
    const Cost cost = *static_cast<Cost*>(shared);
    munmap(shared, sizeof(Cost));
    return cost;
}

Cost print_median(std::vector<Cost> costs, int objects) {
    std::sort(costs.begin(), costs.end(), [](const Cost& a, const Cost& b) { return a.seconds < b.seconds; });
    const Cost median = costs[costs.size() / 2];
    fmt::print("{:>9} {:>9.2f} {:>11.0f} {:>9.0f} {:>15.0f}\n", objects, median.seconds, median.bytes / (1 << 20),
               median.peak_bytes / (1 << 20), median.bytes / objects);
    return median;
}

} // namespace

int main() {
    constexpr int few = 100'000;
    constexpr int many = 1'000'000;
    const fs::path folder = fs::temp_directory_path() / fmt::format("foldspace-load-{}", getpid());
    fs::create_directory(folder);
    write_level(folder / "few.level.json", few);
    write_level(folder / "many.level.json", many);
    std::vector<Cost> of_few;
    std::vector<Cost> of_many;
    for (int round = 0; round < rounds; ++round) {
        for (int again = 0; again < 3; ++again) of_few.push_back(measure(folder / "few.level.json", few));
        of_many.push_back(measure(folder / "many.level.json", many));
    }
    fs::remove_all(folder);

    fmt::print("  objects   seconds  loaded MiB  peak MiB  bytes / object\n");
    const Cost small = print_median(of_few, few);
    const Cost large = print_median(of_many, many);
    fmt::print("    ratio {:>9.1f} {:>11.1f} {:>9.1f}\n", large.seconds / small.seconds, large.bytes / small.bytes,
               large.peak_bytes / small.peak_bytes);
}
