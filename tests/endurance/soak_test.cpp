#include "host_bytes.hpp"
#include "house.hpp"

#include "support/random.hpp"
#include <foldspace/runtime/world.hpp>
#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>

namespace fold::test {
namespace {

constexpr int rounds = 10;
constexpr int frames_a_round = 1000;
constexpr std::size_t most_props = 30;

/// One undo step of any kind, among the props. Some fail, and change nothing.
void edit_at_random(Scene& scene, Random& random) {
    if (random.below(8) == 0) return (void)(random.below(3) == 0 ? History(scene).redo() : History(scene).undo());
    const ObjectId props = scene.find("props");
    const std::vector<ObjectId> all = descendants(scene, props);
    const ObjectId any = all.empty() ? ObjectId{} : all[random.below(all.size())];
    const Transform pose{random.point(2) + dvec3(0, 2, 0), random.rotation(), dvec3(0.6)};
    const std::string word = std::to_string(random.below(3));
    Transaction edit(scene, "Edit");
    const auto add = [&](const auto& component) {
        must(scene.set(*scene.create({.parent = random.below(2) == 0 && any ? any : props, .transform = pose}),
                       component));
    };
    switch (all.size() > most_props ? 0 : random.below(14)) {
    case 0: (void)scene.destroy(any); break;
    case 1: add(Primitive{.material = word}); break;
    case 2: add(Light{.range = 3}); break;
    case 3: add(Portal{word}); break;
    case 4: add(ModelInstance{"rug.gltf"}); break;
    case 5: add(LevelInstance{"shelf.level.json", random.below(4) == 0}); break;
    case 6: add(Decal{.material = "glass"}); break;
    case 7: (void)duplicate(scene, {{any}}); break;
    case 8: (void)make_rigid_frame(scene, any); break;
    case 9: (void)make_space(scene, any); break;
    case 10: (void)scene.set_visible(any, random.below(2) == 0); break;
    case 11: (void)scene.set_material(word, {.roughness = static_cast<float>(random.between(0, 1))}); break;
    default: (void)scene.set_transform(any, pose);
    }
    edit.commit();
}

TEST(Soak, TenThousandFramesOfEditsReloadsCrossingsAndResizesLeaveMemoryFlat) {
    const House house;
    Level level = house.open();
    Scene& scene = level.scene();
    Renderer renderer = Renderer::create({.validate = true}).value();
    World world(level);
    Random random(1);
    const Pose start{to_matrix({{0, 1.2, 1}})};
    MovingEye eye;
    const RenderSettings resting{.width = 16, .height = 16, .depth = 3};
    RenderSettings settings = resting;
    const auto draw = [&] {
        const Result<> drawn = renderer.draw(scene, eye.take(), settings);
        if (!drawn) throw std::runtime_error(drawn.error().message);
        renderer.finished_frames();
    };

    std::vector<double> host;
    std::vector<double> video;
    std::size_t crossings = 0;
    std::size_t reloads = 0;
    for (int round = 0; round < rounds; ++round) {
        eye.jump(start);
        for (int frame = 0; frame < frames_a_round; ++frame) {
            edit_at_random(scene, random);
            if (frame % 50 == 0) {
                house.rewrite(round * frames_a_round + frame + 1);
                reloads += level.poll().reloaded.size();
            }
            if (frame % 20 == 0) {
                // Mesa's software driver keeps a table for each size of image that it has sampled, so sizes recur.
                settings.width = 8 + 5 * random.below(4);
                settings.height = 8 + 7 * random.below(3);
            }
            level.reconcile();
            must(world.advance(1.0 / 60));
            const dvec3 ahead = -dvec3(eye.pose().space_from_local[2]);
            crossings += eye.move(*scene.topology(), ahead * (frame / 20 % 2 == 0 ? 0.1 : -0.1)).entries.size();
            if (frame % 40 == 39) eye.jump(start);
            draw();
        }
        // Each round ends in the same state, with the undo history gone, so that the amounts can be compared.
        world.stop();
        must(level.reload());
        world.take_messages();
        settings = resting;
        for (int frame = 0; frame < 4; ++frame) draw();
        video.push_back(static_cast<double>(renderer.stats().value().video_memory_bytes));
        host.push_back(host_bytes());
        fmt::print("After {} frames: {:.0f} KiB on the heap, {:.0f} KiB of video memory\n",
                   (round + 1) * frames_a_round, host.back() / 1024, video.back() / 1024);
    }
    EXPECT_GT(crossings, 400);
    EXPECT_GT(reloads, 700);
    // The first rounds compile pipelines and find how large the lists must be. The bound is 75 bytes a frame.
    constexpr std::size_t settled = 2;
    EXPECT_LT(host.back() - host[settled], 512 << 10);
    EXPECT_LT(video.back() - video[settled], 512 << 10);
}

} // namespace
} // namespace fold::test
