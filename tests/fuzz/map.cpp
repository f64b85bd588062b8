#include "../support/scratch_folder.hpp"

#include <foldspace/level/level.hpp>

#include <cassert>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const fold::test::ScratchFolder folder;
    const auto level = fold::Level::open(folder.write("input.map", {reinterpret_cast<const char*>(data), size}));
    if (!level) return 0;
    for (const fold::Problem& problem : level->check()) assert(!to_string(problem).empty());
    const auto converted = fold::Level::from_text(level->to_text(), folder.path());
    assert(converted);
    return 0;
}
