#include "viewport/pictures.hpp"

#include "widgets/text.hpp"

namespace fold::editor {
namespace {

Result<QImage> read_picture(Renderer& renderer) {
    return renderer.picture().map([](const Image& picture) {
        const QImage bytes(picture.rgba.data(), static_cast<int>(picture.width), static_cast<int>(picture.height),
                           QImage::Format_RGBX8888);
        return bytes.convertToFormat(QImage::Format_RGB32);
    });
}

Result<Pictures::Drawn> finish(Renderer& renderer, int refinements, QSize size, bool reads_back) {
    if (const Result<> refined = renderer.refine(refinements); !refined) return fail(refined.error());
    const Result<QImage> image = reads_back ? read_picture(renderer) : QImage();
    if (!image) return fail(image.error());
    return renderer.stats().map([&](FrameStats stats) { return Pictures::Drawn{*image, size, std::move(stats)}; });
}

/// Draws a tiny lit scene, so that the common shaders compile here and not on the window's thread.
Result<std::shared_ptr<Renderer>> warmed_up(Renderer renderer) {
    Scene scene;
    (void)scene.set(*scene.create({.transform = {{0, 0, -2}}}), Primitive{});
    (void)scene.set(*scene.create({}), Light{});
    return renderer.draw(scene, {}, {.width = 16, .height = 16})
        .and_then([&] { return renderer.picture(); })
        .map([&](const Image&) { return std::make_shared<Renderer>(std::move(renderer)); });
}

} // namespace

Pictures::~Pictures() {
    close_canvas();
}

void Pictures::present_over(QWidget* widget) {
    close_canvas();
    covered_ = widget;
    open_canvas();
}

void Pictures::open_canvas() {
    const QString wish = qEnvironmentVariable("FOLDSPACE_SWAPCHAIN", software_ ? "0" : "1");
    if (covered_ == nullptr || !renderer_ || wish != "1") return;
    worker_.wait();
    canvas_.emplace(*covered_);
    if (!renderer_->attach(canvas_->window_def()).value_or(false)) close_canvas();
}

void Pictures::close_canvas() {
    if (!canvas_) return;
    worker_.wait();
    (void)renderer_->attach({});
    canvas_.reset();
}

void Pictures::present(bool blank, const std::function<void(QPainter&)>& paint) {
    canvas_->fit();
    if (busy_) return;
    const QSize size = covered_->size() * covered_->devicePixelRatioF();
    const Result<> cleared = blank ? renderer_->clear(uvec2(size.width(), size.height())) : Result<>();
    const Result<> shown = cleared.and_then([&] { return renderer_->present(canvas_->record(paint)); });
    // This may be inside a paint event, where no dialog can open.
    const auto give_up = [this, shown] { abandon(shown.error()); };
    if (shown) return;
    busy_ = true;
    QMetaObject::invokeMethod(this, give_up, Qt::QueuedConnection);
}

void Pictures::start() {
    close_canvas();
    renderer_.reset();
    busy_ = true;
    const auto make = [] { return Renderer::create({.presents = true}).and_then(warmed_up); };
    worker_.start(make, [this](const Result<std::shared_ptr<Renderer>>& made) {
        if (!made) return abandon(made.error());
        renderer_ = *made;
        software_ = renderer_->is_software();
        device_name_ = qt(renderer_->device_name());
        busy_ = false;
        open_canvas();
        started();
    });
}

void Pictures::abandon(const Error& error) {
    close_canvas();
    renderer_.reset();
    failed(error);
}

void Pictures::draw(const Scene& scene, const Eye& eye, const RenderSettings& settings) {
    if (const Result<> drawn = renderer_->draw(scene, eye, settings); !drawn) return abandon(drawn.error());
    size_ = QSize(static_cast<int>(settings.width), static_cast<int>(settings.height));
    fetch(0);
}

void Pictures::refine(int count) {
    fetch(count);
}

void Pictures::fetch(int refinements) {
    busy_ = true;
    const auto work = [renderer = renderer_, refinements, size = size_, reads_back = !is_presenting()] {
        return finish(*renderer, refinements, size, reads_back);
    };
    worker_.start(work, [this, from = renderer_.get()](const Result<Drawn>& frame) {
        if (from != renderer_.get()) return;
        busy_ = false;
        frame ? arrived(*frame) : abandon(frame.error());
    });
}

} // namespace fold::editor
