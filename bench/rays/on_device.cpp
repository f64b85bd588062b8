#include "on_device.hpp"

#include "render/common/submission.hpp"
#include "render/passes.hpp"

#include <algorithm>
#include <cstdlib>

namespace fold::bench {
namespace {

using namespace render;

constexpr const char* start_shader = R"(
layout(local_size_x = 64) in;
layout(push_constant, scalar) uniform Push {
    RayPorts ports;
    Vec3s given;
    uint count;
} push;
#include "rays/rays.glsl"

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= push.count) return;
    Place from = Place(push.given.at[2u * index], vec3(0), 0u);
    start_ray(index, new_ray(from, push.given.at[2u * index + 1u], ray_bounced, 0.0, 0.0));
}
)";

struct StartPush {
    shader::RayPorts ports;
    std::uint64_t given;
    uint count;
};

} // namespace

DeviceResult trace_on_device(const Scene& scene, std::span<const PlainRay> rays) {
    const char* const wanted = std::getenv("FOLDSPACE_DEVICE");
    gpu::Device device(wanted != nullptr ? wanted : "", false);
    add_samplers(device);
    Programs programs(device);
    GraphProgram starter{start_shader};
    gpu::Scratch scratch;
    Passes passes(scene);
    DepthPyramids depths;
    RayPast past;
    const auto count = static_cast<uint>(rays.size());
    const gpu::Buffer given(device, rays.size_bytes());
    const gpu::Buffer traced(device, count * sizeof(shader::TracedRay));
    const gpu::Buffer host(device, traced.size(), gpu::Memory::host);
    Submission submission(device);
    gpu::Commands& commands = submission.commands;

    // A picture of one pixel has the structure built.
    const RenderSettings settings{.width = 1, .height = 1, .trace = true};
    Recording recording{commands, programs, scratch};
    FrameStats stats;
    commands.begin();
    commands.upload_bytes(given, 0, std::as_bytes(rays));
    passes.rays().ask(settings, BounceQuality::off);
    passes.begin(recording, &scene, stats);
    passes.draw(recording, {.topology = scene.topology(), .previous_topology = scene.topology()}, settings, depths,
                stats, &past);
    passes.end(recording, submission.receipts.front());
    commands.submit();

    std::vector<double> seconds;
    for (int round = 0; round < (device.is_software() ? 3 : 31); ++round) {
        commands.begin();
        const Queues queue(recording, count, 1);
        Pass start(recording);
        start.run(programs.compute("graph", "", &starter),
                  StartPush{{start.output(traced), queue.ports(start)}, start.input(given), count},
                  shader::groups_for(count));
        commands.mark("trace");
        Pass trace(recording);
        queue.run(trace, programs.compute("rays/trace.comp"),
                  shader::TracePush{.ports = {trace.output(traced), queue.ports(trace)}, .is_last = 1});
        commands.mark("read back");
        if (round == 0) commands.copy(traced, host, traced.size());
        commands.submit();
        commands.wait();
        for (const gpu::Timing& timing : commands.timings())
            if (timing.name == std::string_view("trace")) seconds.push_back(timing.milliseconds / 1000);
    }

    std::ranges::sort(seconds);
    DeviceResult result{device.name(), seconds[seconds.size() / 2]};
    for (const shader::TracedRay& ray : std::span(reinterpret_cast<const shader::TracedRay*>(host.mapped()), count))
        result.distances.push_back(ray.state == shader::ray_met_triangle ? ray.reach : PlainHit{}.distance);
    return result;
}

} // namespace fold::bench
