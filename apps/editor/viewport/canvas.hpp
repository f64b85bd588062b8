#pragma once

#include <foldspace/assets/overlay.hpp>
#include <foldspace/render/window.hpp>

#include <QImage>
#include <QWidget>

namespace fold::editor {

/// A native window that covers a widget, for a renderer to present to. Input passes through it to the widget.
class Canvas {
public:
    explicit Canvas(QWidget& covered);
    ~Canvas();
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;

    /// For `Renderer::attach`. The renderer must let go of it before the canvas is destroyed.
    WindowDef window_def() const;
    /// Follows the widget's size.
    void fit();
    /// What `paint` paints over the whole widget. Parts that are as they were keep their images, and so are not sent to
    /// the GPU again.
    fold::Overlay record(const std::function<void(QPainter&)>& paint);

private:
    QWidget& covered_;
    QWindow* window_;
    std::unique_ptr<QWidget> container_; ///< It owns the window.
    QImage painted_;
    std::vector<std::shared_ptr<const Image>> tiles_; ///< Of `painted_`, row by row. A clear one is null.
};

} // namespace fold::editor
