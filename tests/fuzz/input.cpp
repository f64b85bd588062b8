#include <foldspace/script/input.hpp>

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const auto entries = fold::parse_input({reinterpret_cast<const char*>(data), size});
    if (entries && fold::parse_input(fold::input_text(*entries)).value() != *entries) std::abort();
    return 0;
}
