#include "gpu/shader_compiler.hpp"

#include "core/exported.hpp"
#include "core/files.hpp"
#include "gpu/check.hpp"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <xxhash.h>
#include <zstd.h>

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

std::string entry_name(Stage stage, const std::string& source) {
    return fmt::format("{}-{}.spv", checksum(source), static_cast<int>(stage));
}

/// An entry starts with its checksum, since a driver may crash on damaged code.
std::string entry_of(const std::vector<std::uint32_t>& words) {
    const std::string code(reinterpret_cast<const char*>(words.data()), words.size() * 4);
    return checksum(code) + code;
}

/// Empty if the entry is absent or damaged.
std::vector<std::uint32_t> code_in(const std::string& saved) {
    constexpr std::size_t header = 16;
    if (saved.size() <= header || !saved.starts_with(checksum(std::string_view(saved).substr(header)))) return {};
    std::vector<std::uint32_t> words((saved.size() - header) / 4);
    std::memcpy(words.data(), saved.data() + header, words.size() * 4);
    return words;
}

/// An exported game's entries are compressed, to about a fifth.
std::string packed(const std::string& entry) {
    constexpr int effort = 6;
    std::string bytes(ZSTD_compressBound(entry.size()), '\0');
    bytes.resize(ZSTD_compress(bytes.data(), bytes.size(), entry.data(), entry.size(), effort));
    return bytes;
}

/// Empty if the bytes are damaged.
std::string unpacked(const std::string& bytes) {
    const unsigned long long size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    if (size > max_entry_bytes) return {};
    std::string entry(size, '\0');
    return ZSTD_decompress(entry.data(), entry.size(), bytes.data(), bytes.size()) == size ? entry : "";
}

} // namespace

std::vector<std::uint32_t> compile_shader(Stage stage, const std::string& source) {
    const std::string name = entry_name(stage, source);
    const auto folder = cache_folder() / "shaders";
    std::vector<std::uint32_t> words;
    if (const auto engine = exported::running_from())
        words =
            code_in(unpacked(read_file(*engine / exported::shaders / (name + ".zst"), max_entry_bytes).value_or("")));
    if (words.empty()) words = code_in(read_file(folder / name, max_entry_bytes).value_or(""));
    if (!words.empty()) return words;
    words = run_glslang(stage, source);
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    (void)write_file(folder / name, entry_of(words));
    return words;
}

void ship_shader(Stage stage, const std::string& source, const std::filesystem::path& folder) {
    value_or_throw(
        write_file(folder / (entry_name(stage, source) + ".zst"), packed(entry_of(compile_shader(stage, source)))));
}

} // namespace fold::gpu
