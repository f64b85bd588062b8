#include <foldspace/core/profile.hpp>

#include "core/files.hpp"
#include "core/gpu_spans.hpp"
#include "core/json.hpp"
#include "core/log.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <fstream>
#include <mutex>
#include <utility>

// Error "cannot-profile": A profile is being made already, or its file is something other than a trace.

namespace fold {
namespace {

constexpr std::size_t most_spans = 2'000'000;
constexpr std::string_view trace_opening = R"({"traceEvents": [)";
// A trace groups its tracks by process.
constexpr int cpu_process = 1;
constexpr int gpu_process = 2;

struct TracedSpan {
    const char* name;
    std::int64_t start;
    std::int64_t end;
    int process;
    int track; ///< A thread's id, or a device's place in the list.
};

struct TracedDevice {
    const void* device;
    /// From its clock to the CPU's. It is the least by which no work starts before it was submitted.
    std::int64_t offset;
};

struct Trace {
    std::int64_t start = 0;
    std::vector<TracedSpan> spans;
    std::vector<TracedDevice> devices;

    void add(const TracedSpan& span) {
        if (spans.size() < most_spans) spans.push_back(span);
    }
};

struct TraceRecorder {
    std::atomic<bool> is_on = false;
    std::mutex mutex;
    Trace trace;
};

/// It is never destroyed, since a worker may end a span while the program exits.
TraceRecorder& trace_recorder() {
    static auto* const recorder = new TraceRecorder;
    return *recorder;
}

std::string trace_text(const Trace& trace) {
    std::string text(trace_opening);
    const auto out = std::back_inserter(text);
    const auto name_track = [&](const char* kind, int process, int track, const char* name) {
        fmt::format_to(out, R"({}{{"ph": "M", "name": "{}", "pid": {}, "tid": {}, "args": {{"name": "{}"}}}})",
                       text.back() == '[' ? "\n" : ",\n", kind, process, track, name);
    };
    name_track("process_name", cpu_process, 0, "CPU");
    name_track("process_name", gpu_process, 0, "GPU");
    name_track("thread_name", cpu_process, ::getpid(), "main");
    const auto microseconds = [](std::int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; };
    for (const TracedSpan& span : trace.spans) {
        const std::int64_t offset = span.process == gpu_process ? trace.devices[span.track - 1].offset : 0;
        text += ",\n{\"name\": ";
        write_text(text, span.name);
        fmt::format_to(out, R"(, "ph": "X", "ts": {:.3f}, "dur": {:.3f}, "pid": {}, "tid": {}}})",
                       microseconds(span.start + offset - trace.start), microseconds(span.end - span.start),
                       span.process, span.track);
    }
    return text + "\n]}\n";
}

bool may_replace(const std::filesystem::path& file) {
    std::error_code absent;
    if (!is_regular_file(file, absent)) return true;
    std::string opening(trace_opening.size(), '\0');
    std::ifstream stream(file);
    return stream.read(opening.data(), std::ssize(opening)).gcount() == 0 || opening == trace_opening;
}

/// Records for as long as it lives.
class TraceSession {
public:
    TraceSession() {
        const std::scoped_lock lock(recorder_.mutex);
        is_mine_ = !recorder_.is_on.exchange(true);
        if (is_mine_) recorder_.trace = {.start = profile_time()};
    }
    TraceSession(const TraceSession&) = delete;
    TraceSession& operator=(const TraceSession&) = delete;
    ~TraceSession() {
        if (is_mine_) end();
    }

    bool is_mine() const { return is_mine_; }

    Trace end() {
        const std::scoped_lock lock(recorder_.mutex);
        recorder_.is_on = is_mine_ = false;
        return std::exchange(recorder_.trace, {});
    }

private:
    TraceRecorder& recorder_ = trace_recorder();
    bool is_mine_;
};

} // namespace

bool is_profiling() {
    return trace_recorder().is_on.load(std::memory_order_relaxed);
}

std::int64_t profile_time() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

ProfileSpan::ProfileSpan(const char* name)
    : name_(is_profiling() ? name : nullptr), start_(name_ ? profile_time() : 0) {}

ProfileSpan::~ProfileSpan() {
    if (name_ == nullptr) return;
    thread_local const int thread = ::gettid();
    const TracedSpan span{name_, start_, profile_time(), cpu_process, thread};
    TraceRecorder& recorder = trace_recorder();
    const std::scoped_lock lock(recorder.mutex);
    if (recorder.is_on && start_ >= recorder.trace.start) recorder.trace.add(span);
}

void add_gpu_spans(const void* device, std::int64_t submitted, std::span<const GpuSpan> spans) {
    TraceRecorder& recorder = trace_recorder();
    const std::scoped_lock lock(recorder.mutex);
    Trace& trace = recorder.trace;
    if (!recorder.is_on || spans.empty() || submitted < trace.start) return;
    auto known = std::ranges::find(trace.devices, device, &TracedDevice::device);
    if (known == trace.devices.end()) known = trace.devices.insert(known, {device, INT64_MIN});
    known->offset = std::max(known->offset, submitted - spans.front().start);
    const int track = static_cast<int>(known - trace.devices.begin()) + 1;
    for (const GpuSpan& span : spans) trace.add({span.name, span.start, span.end, gpu_process, track});
}

Result<> profiled(const std::filesystem::path& trace, const std::function<Result<>()>& work) {
    if (trace.empty()) return work();
    const auto refuse_file = [&] {
        return fail("cannot-profile", trace.string() + " is not a trace, so it is not replaced. Name another file.");
    };
    if (!may_replace(trace)) return refuse_file();
    TraceSession session;
    if (!session.is_mine()) return fail("cannot-profile", "A profile is being made already. Make one at a time.");
    Result<> done = work();
    const Trace recorded = session.end();
    if (recorded.spans.size() == most_spans)
        log_warning(fmt::format("The profile holds only its first {} spans. Make a shorter one.", most_spans));
    // The work may have written to that name itself.
    Result<> written = may_replace(trace) ? write_file(trace, trace_text(recorded)) : refuse_file();
    return done ? written : done;
}

} // namespace fold
