#include "gpu/shader_compiler.hpp"

#include "core/files.hpp"
#include "gpu/check.hpp"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <xxhash.h>

#include <cstring>

// Error "shader": A shader did not compile. The message has the compiler's output.

namespace fold::gpu {
namespace {

constexpr std::uintmax_t max_entry_bytes = 16 << 20;

std::vector<std::uint32_t> run_glslang(Stage stage, const std::string& source) {
    [[maybe_unused]] static const bool started = glslang::InitializeProcess();
    const EShLanguage language = stage == Stage::vertex     ? EShLangVertex
                                 : stage == Stage::fragment ? EShLangFragment
                                                            : EShLangCompute;
    glslang::TShader shader(language);
    const char* const text = source.c_str();
    shader.setStrings(&text, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
    glslang::TProgram program;
    program.addShader(&shader);
    if (!shader.parse(GetDefaultResources(), 460, false, rules) || !program.link(rules))
        throw Failure("shader",
                      fmt::format("A shader did not compile:\n{}{}", shader.getInfoLog(), program.getInfoLog()));
    std::vector<std::uint32_t> words;
    glslang::GlslangToSpv(*program.getIntermediate(language), words);
    return words;
}

std::string checksum(std::string_view bytes) {
    return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

} // namespace

std::vector<std::uint32_t> compile_shader(Stage stage, const std::string& source) {
    const auto folder = cache_folder() / "shaders";
    const auto file = folder / fmt::format("{}-{}.spv", checksum(source), static_cast<int>(stage));
    // An entry starts with its checksum, since a driver may crash on damaged code.
    constexpr std::size_t header = 16;
    const std::string saved = read_file(file, max_entry_bytes).value_or("");
    if (saved.size() > header && saved.starts_with(checksum(std::string_view(saved).substr(header)))) {
        std::vector<std::uint32_t> words((saved.size() - header) / 4);
        std::memcpy(words.data(), saved.data() + header, words.size() * 4);
        return words;
    }
    std::vector<std::uint32_t> words = run_glslang(stage, source);
    const std::string code(reinterpret_cast<const char*>(words.data()), words.size() * 4);
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    (void)write_file(file, checksum(code) + code);
    return words;
}

} // namespace fold::gpu
