#pragma once

#include <foldspace/render/renderer.hpp>

#include <QImage>
#include <QObject>
#include <QThreadPool>

namespace fold::editor {

/// The renderer, with all its waiting done on another thread. Only `draw` reads the scene, and on the caller's.
class Pictures : public QObject {
public:
    struct Drawn {
        QImage image;
        FrameStats stats;
    };

    Pictures();

    /// The renderer has started, and can be given a frame.
    std::function<void()> started;
    std::function<void(Drawn)> arrived;
    /// The renderer is gone until `start`.
    std::function<void(const Error&)> failed;

    void start();
    bool is_ready() const { return renderer_ && !busy_; }
    bool is_software() const { return software_; }
    const QString& device_name() const { return device_name_; }

    /// These two need `is_ready`.
    void draw(const Scene& scene, const Eye& eye, const RenderSettings& settings);
    void refine(int count);

private:
    void fetch(int refinements);
    void abandon(const Error& error);

    std::shared_ptr<Renderer> renderer_;
    bool busy_ = false;
    bool software_ = false;
    QString device_name_;
    QThreadPool worker_; ///< Last, so that its thread ends before the rest is gone.
};

} // namespace fold::editor
