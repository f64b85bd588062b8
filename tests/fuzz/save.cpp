#include <foldspace/script/playthrough.hpp>

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static fold::Playthrough game = fold::Playthrough::open(FOLDSPACE_FUZZED_LEVEL).value();
    if (!game.resume({reinterpret_cast<const char*>(data), size})) return 0;
    if (!game.advance(2 * fold::Playthrough::step_seconds)) std::abort();
    (void)game.save();
    (void)game.take_messages();
    return 0;
}
