#include "../support/scratch_folder.hpp"

#include "assets/wad.hpp"

#include <cassert>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const fold::test::ScratchFolder folder;
    const auto wad = folder.write("input.wad", {reinterpret_cast<const char*>(data), size});
    for (const std::string& name : fold::wad_texture_names(wad).value_or(std::vector<std::string>())) {
        const fold::Result<fold::Image> image = fold::read_wad_texture(wad.string() + "/" + name);
        assert(!image || image->rgba.size() == std::size_t{4} * image->width * image->height);
    }
    return 0;
}
