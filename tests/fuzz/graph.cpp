#include <foldspace/assets/library.hpp>

#include <cassert>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fold::AssetLibrary library;
    const auto graph = library.graph({reinterpret_cast<const char*>(data), size}, ".");
    if (!graph) return 0;
    const auto again = library.graph((*graph)->source, ".");
    assert(again && (*again)->code == (*graph)->code);
    return 0;
}
