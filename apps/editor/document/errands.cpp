#include "document/errands.hpp"

#include "core/jobs.hpp"

#include <QScopeGuard>

#include <optional>

namespace fold::editor {

struct Errands::Running {
    std::optional<BackgroundJob<Sequel>> job;
    Sequel sequel; ///< Null until the job has been waited for.

    void wait() {
        if (!sequel) sequel = job->take();
    }
};

Errands::Errands(Order order) : order_(order) {}
Errands::~Errands() = default;

void Errands::add(std::function<Sequel()> work) {
    waiting_.push_back(std::move(work));
    start_next();
}

void Errands::start_next() {
    if (waiting_.empty() || (order_ == Order::one_at_a_time && !running_.empty())) return;
    const auto running = running_.emplace(running_.end());
    const auto finish = [this, running] {
        running->wait();
        const Sequel sequel = std::move(running->sequel);
        running_.erase(running);
        start_next();
        sequel();
    };
    const auto work_and_tell = [this, finish, work = std::move(waiting_.front())] {
        const auto tell = qScopeGuard([&] { QMetaObject::invokeMethod(this, finish, Qt::QueuedConnection); });
        return work();
    };
    waiting_.pop_front();
    running->job.emplace(work_and_tell, Urgency::at_once);
}

void Errands::wait() {
    for (Running& running : running_) running.wait();
}

} // namespace fold::editor
