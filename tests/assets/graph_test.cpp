#include "fixtures.hpp"

#include <fmt/ranges.h>
#include <foldspace/assets/graph_nodes.hpp>

namespace fold::test {
namespace {

using testing::AllOf, testing::HasSubstr, testing::Not, testing::StartsWith;

constexpr std::string_view prelude = R"(#version 460
struct SurfacePoint { vec2 uv0; vec2 uv1; vec4 color; vec3 object_position; vec3 object_normal; vec3 space_position;
    vec3 space_normal; vec3 view_direction; float time; };
struct SurfaceInputs { vec4 base_color; float metallic; float roughness; float specular; vec3 specular_color; float ior;
    vec3 emissive; vec3 normal; float occlusion; float clearcoat; float clearcoat_roughness; vec3 sheen_color;
    float sheen_roughness; float anisotropy; float anisotropy_rotation; float transmission; vec3 subsurface_color; };
vec4 graph_parameter(uint index) { return vec4(0); }
vec4 graph_texture(uint index, vec2 uv, vec2 dx, vec2 dy) { return vec4(0); }
void main() {}
)";

class Graph : public testing::Test {
protected:
    Graph() { folder.write("a.png", png({1, 2, 3, 4})); }

    Result<std::shared_ptr<const MaterialGraph>> graph(std::string_view nodes, std::string_view outputs = "") {
        return library.graph(fmt::format(R"({{"nodes":[{}],"outputs":{{{}}}}})", nodes, outputs), folder.path());
    }

    std::string code(std::string_view nodes, std::string_view outputs) {
        const auto made = graph(nodes, outputs);
        if (!made) throw std::runtime_error(made.error().message);
        return (*made)->code;
    }

    bool compiles(const std::string& glsl) {
        const auto file = folder.write("graph.comp", std::string(prelude) + glsl);
        return std::system(
                   fmt::format("'{}' -V --quiet -o '{}.spv' '{}'", GLSLANG_VALIDATOR, file.string(), file.string())
                       .c_str()) == 0;
    }

    ScratchFolder folder;
    AssetLibrary library;
};

TEST_F(Graph, EveryOutputOfEveryKindCompilesAtEachWidthAndUnderABump) {
    for (const char* any : {"", "0.5", "[1,-2]", "[1,2,3e9,4]"}) {
        std::string nodes = R"({"id":"sum0","type":"time"})";
        int sums = 0;
        for (const GraphNodeKind& kind : graph_node_kinds()) {
            nodes += fmt::format(R"(,{{"id":"{0}","type":"{0}")", kind.name);
            for (const GraphSetting& setting : kind.settings)
                nodes +=
                    fmt::format(R"(,"{}":{})", setting.name, setting.name == "path" ? R"("a.png")" : setting.example);
            for (const GraphSocket& input : kind.inputs)
                if (input.width == 0 && *any != '\0') nodes += fmt::format(R"(,"{}":{})", input.name, any);
            nodes += "}";
            for (const GraphSocket& output : kind.outputs) {
                nodes += fmt::format(R"(,{{"id":"sum{}","type":"add","a":"sum{}","b":"{}.{}.x"}})", sums + 1, sums,
                                     kind.name, output.name);
                ++sums;
            }
        }
        nodes += fmt::format(R"(,{{"id":"last","type":"bump","height":"sum{}"}})", sums);
        std::vector<std::string> outputs;
        for (const GraphSocket& output : graph_outputs())
            outputs.push_back(fmt::format(R"("{}":"last.x")", output.name));
        EXPECT_TRUE(compiles(code(nodes, fmt::to_string(fmt::join(outputs, ","))))) << any;
    }
}

TEST_F(Graph, AColourOutputTakesAColourWithAlpha) {
    const std::string glsl =
        code(R"({"id":"t","type":"texture","path":"a.png"})", R"("base_color":"t","emissive":"t")");
    EXPECT_THAT(glsl, HasSubstr("graph_texture(0u, p.uv0, (px.uv0 - p.uv0), (py.uv0 - p.uv0))"));
    EXPECT_TRUE(compiles(glsl));
    EXPECT_FALSE(compiles(glsl + "float wrong = vec2(0);"));
}

TEST_F(Graph, CodeHoldsNoNamesParameterValuesOrUnusedNodes) {
    const std::string nodes = R"({"id":"*/ {x} ❤","type":"parameter","value":[0.25,0.5,0.75],"editor":{"at":[1,2]}})";
    const auto made = graph(nodes, R"("emissive":"*/ {x} ❤.bgr")").value();
    EXPECT_EQ(made->parameters.at(0).name, "*/ {x} ❤");
    EXPECT_EQ(made->parameters.at(0).value, vec4(0.25, 0.5, 0.75, 0));
    EXPECT_THAT(made->source, HasSubstr(R"("editor":{"at":[1,2]})"));
    EXPECT_EQ(made->code, code(R"({"id":"n","type":"noise"},{"id":"p","type":"parameter","value":[1,1,1]})",
                               R"("emissive":"p.zyx")"));
    EXPECT_THAT(made->code, Not(HasSubstr("noise")));
}

TEST_F(Graph, FaultsNameTheirNode) {
    EXPECT_THAT(verdict(graph(R"({"id":"hen","type":"sin","x":"egg"},{"id":"egg","type":"cos","x":"hen"})")),
                AllOf(StartsWith("graph-cycle"), HasSubstr(R"("hen" → "egg" → "hen")")));
    EXPECT_THAT(verdict(graph(R"({"id":"sum","type":"add","a":[1,2],"b":[1,2,3]})")),
                AllOf(StartsWith("graph-type-mismatch"), HasSubstr(R"("b" of the node "sum")")));
    EXPECT_THAT(verdict(graph(R"({"id":"u","type":"uv0"})", R"("roughness":"u")")), StartsWith("graph-type-mismatch"));
    EXPECT_THAT(verdict(graph(R"({"id":"u","type":"uv0"})", R"("roughness":"u.z")")),
                StartsWith("graph-type-mismatch"));
    EXPECT_THAT(verdict(graph(R"({"id":"odd","type":"nosie"})")),
                AllOf(StartsWith("graph-unknown-node"), HasSubstr("\"odd\"")));
    EXPECT_THAT(verdict(graph("", R"("alpha":"ghost")")), AllOf(StartsWith("graph-unknown-node"), HasSubstr("ghost")));
    EXPECT_THAT(verdict(graph(R"({"id":"n","type":"noise","scael":2})")),
                HasSubstr(R"("n" has the unknown key "scael")"));
    EXPECT_THAT(verdict(graph(R"({"id":"n","type":"time"},{"id":"n","type":"time"})")), HasSubstr("two nodes"));
    EXPECT_THAT(verdict(graph(R"({"id":"t","type":"texture","path":"b.png"})")),
                AllOf(StartsWith("missing-file"), HasSubstr("\"t\"")));
    EXPECT_THAT(verdict(graph("\n\n{")), HasSubstr("line 3"));
}

TEST_F(Graph, CodeGrowsInStepWithNestedBumpsUpToTheLimitOfNodes) {
    std::string nodes = R"({"id":"0","type":"noise"})";
    for (int i = 1; i < 512; ++i) nodes += fmt::format(R"(,{{"id":"{}","type":"bump","height":"{}.x"}})", i, i - 1);
    EXPECT_LT(code(nodes, R"("normal":"511")").size(), 512 * 500);
    EXPECT_THAT(verdict(graph(nodes + R"(,{"id":"over","type":"time"})")), HasSubstr("512, the limit"));
}

} // namespace
} // namespace fold::test
