#pragma once

#include <foldspace/render/renderer.hpp>

#include <filesystem>
#include <functional>

/// The scenes that are timed. A folded one has each room in a space of its own, moved and turned, and openings in the
/// doorways. Its twin has the same rooms side by side in one space. In a lively one, doors, lamps and bodies move.
namespace fold::bench {

struct Setting {
    Scene scene;
    /// Brings the scene to a frame, and gives its eye. Frames come in order.
    std::function<Eye(Scene& scene, int frame)> step;
};

/// A hall whose end wall has `side` by `side` holes, each into a lit and furnished room.
Setting wall(int side, bool folded, bool lively);
/// The same with one hole, and with `count` more doors that face away, are off screen or are behind the wall.
Setting wall_with_unseen(int count, bool lively);
/// Seventeen rooms in a row.
Setting corridor(bool folded, bool lively);
/// Through ten of the folded corridor's doors in `frames` frames.
Setting corridor_walk(int frames);
/// 40 by 25 rooms.
Setting maze(bool folded, bool lively);
/// The same setting, in which every frame a small box appears before the eye and an old one goes, a lamp flickers, and
/// a door sways.
Setting unsettled(Setting setting);
/// A walk from a scene's first camera through a door to each of these spaces in turn, at 5 m a second.
Setting tour(Scene scene, std::vector<std::string> spaces);
/// The same setting with bounced light.
Setting bouncing(Setting setting);
/// A glTF model under a bright sky, seen by a swaying eye through a door that stands before the model's camera.
Setting behind_a_door(const std::filesystem::path& model);
/// Panes of glass one behind the other, each over the whole picture.
Setting panes(int count);
/// A million rocks in 64 spaces behind 64 openings, under 1,000 lamps. One rock in a hundred spins.
Setting stress();
/// So many of the showcase's fox in the sun, all in view. Each blends two gaits, and is out of step with the others.
Setting characters(const std::filesystem::path& fox, int count);

/// A `wall` in which about so many motes, 12 mm across, drift from before the eye through the holes. With no `glow`
/// they are lit, with shadows.
Setting with_dust(Setting setting, int count, double glow);
/// The same with lit puffs that are a metre across.
Setting with_smoke(Setting setting, int count);

enum class Movement { camera, rigid_frame, folder };
/// A million boxes, of which 100,000 are in a rigid frame and 1,000 in a folder.
Setting million(Movement movement);

} // namespace fold::bench
