#include "growth.hpp"

#include <fmt/core.h>
#include <foldspace/physics/physics.hpp>
#include <oneapi/tbb/global_control.h>

#include <chrono>
#include <ctime>

namespace fold::bench {
namespace {

template <class... Components>
ObjectId add(Scene& scene, const ObjectDef& def, const Components&... components) {
    const ObjectId object = scene.create(def).value();
    if (!(scene.set(object, components) && ...)) throw std::runtime_error("The scene refused a component.");
    return object;
}

dvec3 on_grid(int index, int columns, double spacing) {
    return dvec3(glm::ivec3(index % columns, 0, index / columns)) * spacing;
}

/// All in one space. Each ball rolls into a door of its own, and out of the next.
void balls_and_doors(Scene& scene, int count) {
    for (int index = 0; index < count; ++index) {
        const dvec3 place = on_grid(index, 32, 6);
        add(scene, {.transform = {place + dvec3(0, 1, 0)}}, Portal{.link = std::to_string(index / 2)});
        add(scene, {.transform = {place + dvec3(0, 0.2, 1)}}, Primitive{Shape::sphere, dvec3(0.4)},
            Body{.velocity = {0, 0, -2 - index % 2}});
    }
}

/// Two rafts of small boxes, one dropped on the other.
void rafts(Scene& scene, int count) {
    const int columns = static_cast<int>(std::sqrt(count));
    for (const double height : {0.1, 0.8}) {
        const ObjectId raft =
            add(scene, {.transform = {{height, height, 0}}}, Body{.mass = 100, .velocity = {3, 0, 0}});
        for (int index = 0; index < count; ++index)
            add(scene, {.parent = raft, .transform = {on_grid(index, columns, 0.25)}}, Primitive{.size = dvec3(0.2)});
    }
}

void all_in_one_place(Scene& scene, int count) {
    for (int index = 0; index < count; ++index) add(scene, {.transform = {{0, 1, 0}}}, Primitive{}, Body{});
}

double time_a_second(void (*build)(Scene&, int), int count) {
    Scene scene;
    add(scene, {.transform = {{0, -0.5, 0}}}, Primitive{.size = {4000, 1, 4000}});
    build(scene, count);
    CollisionWorld collision;
    Physics physics;
    return processor_milliseconds([&] {
        if (!physics.advance(scene, collision, 1)) throw std::runtime_error("The step failed.");
    });
}

/// Other work on the machine only ever adds time.
double least_time(void (*build)(Scene&, int), int count, int tries) {
    double least = infinity;
    for (; tries > 0; --tries) least = std::min(least, time_a_second(build, count));
    return least;
}

} // namespace

double processor_milliseconds(const std::function<void()>& work) {
    const std::clock_t start = std::clock();
    work();
    return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double clock_milliseconds(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void show_growth() {
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 1);
    fmt::print("Milliseconds for one second:\n{:<28} {:>6} {:>8} {:>10} {:>7}\n", "", "count", "time", "ten times",
               "ratio");
    const auto show = [](const char* name, void (*build)(Scene&, int), int count, int tries) {
        const double few = least_time(build, count, tries);
        const double many = least_time(build, 10 * count, tries);
        fmt::print("{:<28} {:>6} {:>8.0f} {:>10.0f} {:>7.1f}\n", name, count, few, many, many / few);
    };
    show("bodies, and as many doors", balls_and_doors, 100, 5);
    show("parts of each of two bodies", rafts, 100, 5);
    show("bodies in one place", all_in_one_place, 200, 1);
}

} // namespace fold::bench
