#pragma once

#include <QObject>

#include <deque>
#include <functional>
#include <list>

namespace fold::editor {

/// Work for the library's pool of threads, whose results come back on the window's thread. Destroying it drops the work
/// that has not begun and waits for the rest, so it should be its owner's last member.
class Errands : public QObject {
public:
    enum class Order { one_at_a_time, together };

    explicit Errands(Order order);
    ~Errands() override;

    /// Calls `work` on another thread, and later `take` with its result on this one.
    template <class Work, class Take>
    void start(Work work, Take take) {
        add([work = std::move(work), take = std::move(take)]() -> Sequel {
            return [take, result = std::make_shared<decltype(work())>(work())] { take(std::move(*result)); };
        });
    }

    /// Returns when no work is under way. Results still come in their own time.
    void wait();

private:
    using Sequel = std::function<void()>;
    struct Running;

    void add(std::function<Sequel()> work);
    void start_next();

    Order order_;
    std::deque<std::function<Sequel()>> waiting_;
    std::list<Running> running_;
};

} // namespace fold::editor
