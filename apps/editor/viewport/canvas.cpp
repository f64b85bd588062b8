#include "viewport/canvas.hpp"

#include <QGuiApplication>
#include <QPainter>
#include <QWindow>
#include <qpa/qplatformnativeinterface.h>

#include <vulkan/vulkan_core.h>
#include <xcb/xcb.h>
// These two need the headers above.
#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xcb.h>

#include <cstring>

namespace fold::editor {
namespace {

constexpr int canvas_tile_side = 256;

/// Null where the drivers do not know this window system.
VkSurfaceKHR surface_of(QWindow& window, VkInstance instance) {
    QPlatformNativeInterface* native = QGuiApplication::platformNativeInterface();
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    const auto make = [&]<class Info>(const char* name, const Info& info) {
        using Function = VkResult (*)(VkInstance, const Info*, const VkAllocationCallbacks*, VkSurfaceKHR*);
        const auto function = reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
        if (function == nullptr || function(instance, &info, nullptr, &surface) != VK_SUCCESS) surface = VK_NULL_HANDLE;
    };
    if (QGuiApplication::platformName() == "xcb") {
        make("vkCreateXcbSurfaceKHR", VkXcbSurfaceCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
                                                                .connection = static_cast<xcb_connection_t*>(
                                                                    native->nativeResourceForIntegration("connection")),
                                                                .window = static_cast<xcb_window_t>(window.winId())});
    } else if (QGuiApplication::platformName().startsWith("wayland")) {
        const VkWaylandSurfaceCreateInfoKHR info{
            .sType = VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
            .display = static_cast<wl_display*>(native->nativeResourceForIntegration("wl_display")),
            .surface = static_cast<wl_surface*>(native->nativeResourceForWindow("surface", &window))};
        if (info.surface != nullptr) make("vkCreateWaylandSurfaceKHR", info);
    }
    return surface;
}

bool same_within(const QImage& one, const QImage& other, const QRect& area) {
    const std::size_t skipped = area.left() * sizeof(QRgb);
    for (int y = area.top(); y <= area.bottom(); ++y)
        if (std::memcmp(one.scanLine(y) + skipped, other.scanLine(y) + skipped, area.width() * sizeof(QRgb)) != 0)
            return false;
    return true;
}

std::shared_ptr<const Image> cut_tile(const QImage& painted, const QRect& area) {
    const QImage tile = painted.copy(area).convertToFormat(QImage::Format_RGBA8888);
    const std::span bytes(tile.constBits(), tile.sizeInBytes());
    const bool clear = bytes.front() == 0 && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
    if (clear) return nullptr;
    return std::make_shared<const Image>(Image{static_cast<std::uint32_t>(area.width()),
                                               static_cast<std::uint32_t>(area.height()),
                                               {bytes.begin(), bytes.end()}});
}

} // namespace

Canvas::Canvas(QWidget& covered) : covered_(covered), window_(new QWindow) {
    window_->setSurfaceType(QSurface::VulkanSurface);
    window_->setFlags(Qt::WindowTransparentForInput | Qt::WindowDoesNotAcceptFocus);
    container_.reset(QWidget::createWindowContainer(window_, &covered));
    container_->setAttribute(Qt::WA_TransparentForMouseEvents);
    container_->setAcceptDrops(false);
    container_->setFocusPolicy(Qt::NoFocus);
    fit();
    container_->show();
    // On Wayland, Qt 6.4 ignores that flag, but a mask there says only where input is taken. An empty one means all.
    if (QGuiApplication::platformName().startsWith("wayland")) window_->setMask(QRegion(-2, -2, 1, 1));
}

Canvas::~Canvas() = default;

WindowDef Canvas::window_def() const {
    return {[window = window_](void* instance) { return surface_of(*window, static_cast<VkInstance>(instance)); }};
}

void Canvas::fit() {
    container_->setGeometry(covered_.rect());
}

fold::Overlay Canvas::record(const std::function<void(QPainter&)>& paint) {
    QImage now(covered_.size() * covered_.devicePixelRatioF(), QImage::Format_ARGB32_Premultiplied);
    now.setDevicePixelRatio(covered_.devicePixelRatioF());
    now.fill(Qt::transparent);
    QPainter painter(&now);
    painter.setFont(covered_.font());
    paint(painter);
    painter.end();

    fold::Overlay quads;
    std::vector<std::shared_ptr<const Image>> tiles;
    for (int y = 0; y < now.height(); y += canvas_tile_side) {
        for (int x = 0; x < now.width(); x += canvas_tile_side) {
            const QRect area = QRect(x, y, canvas_tile_side, canvas_tile_side) & now.rect();
            const bool kept = now.size() == painted_.size() && same_within(now, painted_, area);
            tiles.push_back(kept ? tiles_[tiles.size()] : cut_tile(now, area));
            if (!tiles.back()) continue;
            quads.push_back(
                {.min = vec2(x, y), .max = vec2(x + area.width(), y + area.height()), .image = tiles.back()});
        }
    }
    painted_ = std::move(now);
    tiles_ = std::move(tiles);
    return quads;
}

} // namespace fold::editor
