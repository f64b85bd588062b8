#include "viewport/pictures.hpp"

#include "widgets/text.hpp"

namespace fold::editor {
namespace {

Result<Pictures::Drawn> finish(Renderer& renderer, int refinements) {
    if (const Result<> refined = renderer.refine(refinements); !refined) return fail(refined.error());
    const Result<Image> picture = renderer.picture();
    if (!picture) return fail(picture.error());
    const QImage bytes(picture->rgba.data(), static_cast<int>(picture->width), static_cast<int>(picture->height),
                       QImage::Format_RGBX8888);
    return renderer.stats().map([&](FrameStats stats) {
        return Pictures::Drawn{bytes.convertToFormat(QImage::Format_RGB32), std::move(stats)};
    });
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

Pictures::Pictures() {
    worker_.setMaxThreadCount(1);
}

void Pictures::start() {
    renderer_.reset();
    busy_ = true;
    worker_.start([this] {
        const auto made = Renderer::create().and_then(warmed_up);
        QMetaObject::invokeMethod(this, [this, made] {
            if (!made) return abandon(made.error());
            renderer_ = *made;
            software_ = renderer_->is_software();
            device_name_ = qt(renderer_->device_name());
            busy_ = false;
            started();
        });
    });
}

void Pictures::abandon(const Error& error) {
    renderer_.reset();
    failed(error);
}

void Pictures::draw(const Scene& scene, const Eye& eye, const RenderSettings& settings) {
    if (const Result<> drawn = renderer_->draw(scene, eye, settings); !drawn) return abandon(drawn.error());
    fetch(0);
}

void Pictures::refine(int count) {
    fetch(count);
}

void Pictures::fetch(int refinements) {
    busy_ = true;
    worker_.start([this, renderer = renderer_, refinements] {
        QMetaObject::invokeMethod(this, [this, from = renderer.get(), frame = finish(*renderer, refinements)] {
            if (from != renderer_.get()) return;
            busy_ = false;
            frame ? arrived(*frame) : abandon(frame.error());
        });
    });
}

} // namespace fold::editor
