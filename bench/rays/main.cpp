#include "diffuse_rays.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

int main(int argc, char** argv) {
    std::filesystem::path model;
    fold::uvec2 size(1920, 1080);
    CLI::App app("Times one diffuse ray from each pixel of a model's picture, here and in Embree on one core.");
    app.add_option("MODEL", model, "A glTF file")->required();
    app.add_option("--width", size.x)->check(CLI::Range(1, 2560))->capture_default_str();
    app.add_option("--height", size.y)->check(CLI::Range(1, 1440))->capture_default_str();
    CLI11_PARSE(app, argc, argv);
    try {
        return fold::bench::time_diffuse_rays(model, size) ? 0 : 1;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
