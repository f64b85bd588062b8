// Opens and edits towns of 500 and 5,000 brushes, and compares what that costs.
#include <fmt/core.h>
#include <foldspace/collision/collision_world.hpp>
#include <foldspace/level/level.hpp>
#include <foldspace/scene/history.hpp>

#include <algorithm>
#include <cmath>
#include <ctime>

namespace {

constexpr int brushes_in_a_house = 5;
constexpr int loads = 7;
constexpr int edits = 1000;

/// Houses in rows on one ground. All are siblings, so every house touches the ground, and any could cut any other.
std::string town_of(int brushes) {
    const int houses = brushes / brushes_in_a_house;
    const int side = static_cast<int>(std::ceil(std::sqrt(houses)));
    std::string text =
        fmt::format(R"({{"id": "ground", "position": [{0}, -0.5, {0}], "brush": {{"size": [{1}, 1, {1}]}}}})", side * 4,
                    side * 8 + 16);
    for (int house = 0; house < houses; ++house) {
        const auto add = [&](const char* id, const fold::dvec3& at, const char* brush) {
            const int row = house / side;
            text += fmt::format(R"(, {{"id": "{}-{}", "position": [{}, {}, {}], "brush": {{{}}}}})", id, house,
                                house % side * 8 + at.x, at.y, row * 8 + at.z, brush);
        };
        add("shell", {0, 1.5, 0}, R"("size": [5, 3, 5])");
        add("inside", {0, 1.375, 0}, R"("size": [4.5, 2.75, 4.5], "subtract": true)");
        add("doorway", {0, 1.1, 2.4}, R"("size": [1.2, 2.2, 0.6], "subtract": true)");
        add("roof", {0, 3.5, 0}, R"("shape": "ramp", "size": [5.5, 1, 5.5])");
        add("stairs", {3, 1.5, 0}, R"("shape": "stairs", "size": [1, 3, 5])");
    }
    return R"({"foldspace": 1, "objects": [)" + text + "]}";
}

/// The median of several runs, in processor time, which other programs disturb less than the clock's.
double milliseconds_for(int runs, const std::function<void(int)>& work) {
    std::vector<double> times;
    for (int run = 0; run < runs; ++run) {
        const std::clock_t start = std::clock();
        work(run);
        times.push_back(1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

struct TownCost {
    double load = 0;
    double edit = 0;
};

/// An edit moves a doorway, which recuts its house and the ground, and brings the collision world up to date.
TownCost measure(int brushes) {
    const std::string text = town_of(brushes);
    TownCost cost{milliseconds_for(loads, [&](int) { (void)fold::Level::from_text(text).value(); })};
    fold::Level level = fold::Level::from_text(text).value();
    fold::Scene& scene = level.scene();
    fold::CollisionWorld world;
    world.update(scene);
    cost.edit = milliseconds_for(edits, [&](int run) {
        const fold::ObjectId doorway = scene.find(fmt::format("doorway-{}", run * 37 % (brushes / brushes_in_a_house)));
        fold::Transaction transaction(scene, "Move");
        (void)scene.set_transform(doorway, {scene.transform(doorway).position + fold::dvec3(0.05, 0, 0)});
        transaction.commit();
        level.reconcile();
        world.update(scene);
    });
    fmt::print("{:>9} {:>9.1f} {:>9.3f}\n", brushes, cost.load, cost.edit);
    return cost;
}

} // namespace

int main() {
    fmt::print("  brushes   load ms   edit ms\n");
    const TownCost few = measure(500);
    const TownCost many = measure(5000);
    fmt::print("    ratio {:>9.1f} {:>9.2f}\n", many.load / few.load, many.edit / few.edit);
}
