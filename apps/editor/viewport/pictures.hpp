#pragma once

#include "document/errands.hpp"
#include "viewport/canvas.hpp"

#include <foldspace/render/renderer.hpp>

#include <QImage>
#include <QObject>

namespace fold::editor {

/// The renderer, with all its waiting done on another thread. Only `draw` reads the scene, and on the caller's.
/// Pictures are read back, unless they can be presented on a canvas.
class Pictures : public QObject {
public:
    struct Drawn {
        QImage image; ///< Null on a canvas.
        QSize size;   ///< Empty where nothing has been drawn.
        FrameStats stats;
    };

    ~Pictures() override;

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

    /// From now on, shows pictures over this widget from the GPU where it can. The widget must be visible. Null reads
    /// them back again. A software driver's are on the host already, so they are presented only if $FOLDSPACE_SWAPCHAIN
    /// is 1. If it is 0, none are.
    void present_over(QWidget* widget);
    bool is_presenting() const { return canvas_.has_value(); }
    /// While presenting: shows the last picture, or with `blank` none, under what `paint` paints. If a picture is on
    /// its way it does nothing.
    void present(bool blank, const std::function<void(QPainter&)>& paint);

private:
    void fetch(int refinements);
    void abandon(const Error& error);
    void open_canvas();
    void close_canvas();

    QWidget* covered_ = nullptr;
    std::optional<Canvas> canvas_;
    QSize size_; ///< Of the last frame.
    std::shared_ptr<Renderer> renderer_;
    bool busy_ = false;
    bool software_ = false;
    QString device_name_;
    Errands worker_{Errands::Order::one_at_a_time};
};

} // namespace fold::editor
