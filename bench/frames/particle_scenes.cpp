#include "builder.hpp"
#include "scenes.hpp"

#include <foldspace/scene/effect_components.hpp>

namespace fold::bench {

Setting with_dust(Setting setting, int count, double glow) {
    constexpr double life = 4;
    const ObjectId dust = must(setting.scene.create({.id = "dust", .transform = {{0, 0, 2.5}}}));
    must(setting.scene.set(dust, ParticleEmitter{.shape = ParticleEmitter::Region::box,
                                                 .size = {8, 4, 2},
                                                 .rate = count / life,
                                                 .life = dvec2(life),
                                                 .speed = {0, 0.2},
                                                 .spread_degrees = 180,
                                                 .drag = 1,
                                                 .wind = {0, 0, -1},
                                                 .turbulence = 0.1,
                                                 .widths = {0.012},
                                                 .colors = {vec4(0.9F, 0.8F, 0.6F, 0.3F)},
                                                 .glow = glow}));
    return setting;
}

Setting with_smoke(Setting setting, int count) {
    setting = with_dust(std::move(setting), count, 0);
    const ObjectId dust = setting.scene.find("dust");
    ParticleEmitter smoke = *setting.scene.get<ParticleEmitter>(dust);
    smoke.sprite = ParticleEmitter::Picture::puff;
    smoke.widths = {1};
    must(setting.scene.set(dust, smoke));
    return setting;
}

} // namespace fold::bench
