#include <foldspace/level/level.hpp>

#include <cassert>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const auto level = fold::Level::from_text({data, data + size});
    if (!level) return 0;
    for (const fold::Problem& problem : level->check()) assert(!to_string(problem).empty());
    const std::string saved = level->to_text();
    const auto again = fold::Level::from_text(saved);
    assert(again && again->to_text() == saved);
    return 0;
}
