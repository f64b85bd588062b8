// The build's own check of who includes what.
#include "support/process.hpp"
#include <gmock/gmock.h>

namespace fold::test {
namespace {

bool build_accepts(const std::string& file, const std::string& header) {
    const ScratchFolder tree;
    tree.write(file, "#include \"" + header + "\"\n");
    return Process({CMAKE_PROGRAM, "-DROOT=" + tree.path().string(), "-P", "cmake/check_layers.cmake"}, ".")
               .wait()
               .status == 0;
}

TEST(Layers, UseOnlyWhatLowerOnesOffer) {
    EXPECT_TRUE(build_accepts("src/level/a.cpp", "scene/loading.hpp"));
    EXPECT_TRUE(build_accepts("src/scene/a.cpp", "scene/state.hpp"));
    EXPECT_TRUE(build_accepts("apps/player/a.cpp", "foldspace/runtime/world.hpp"));

    EXPECT_FALSE(build_accepts("src/level/a.cpp", "scene/state.hpp"));
    EXPECT_FALSE(build_accepts("src/level/a.cpp", "../scene/state.hpp"));
    EXPECT_FALSE(build_accepts("src/scene/loading.hpp", "scene/state.hpp"));
    EXPECT_FALSE(build_accepts("src/scene/a.cpp", "foldspace/level/level.hpp"));
    EXPECT_FALSE(build_accepts("src/audio/a.cpp", "foldspace/physics/physics.hpp"));
    EXPECT_FALSE(build_accepts("apps/player/a.cpp", "foldspace/runtime/editing/picking.hpp"));
}

} // namespace
} // namespace fold::test
