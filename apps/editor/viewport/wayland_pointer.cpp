#include "viewport/wayland_pointer.hpp"

#include <QGuiApplication>
#include <qpa/qplatformnativeinterface.h>

#include <pointer-constraints-unstable-v1.h>
#include <relative-pointer-unstable-v1.h>
#include <wayland-client.h>

#include <string_view>

namespace fold::editor {

struct WaylandPointerLock::Objects {
    template <class T>
    using Owned = std::unique_ptr<T, void (*)(T*)>;

    Owned<zwp_pointer_constraints_v1> constraints{nullptr, zwp_pointer_constraints_v1_destroy};
    Owned<zwp_relative_pointer_manager_v1> manager{nullptr, zwp_relative_pointer_manager_v1_destroy};
    Owned<zwp_locked_pointer_v1> lock{nullptr, zwp_locked_pointer_v1_destroy};
    Owned<zwp_relative_pointer_v1> motion{nullptr, zwp_relative_pointer_v1_destroy};
    std::function<void(const QPointF&)> moved;

    /// Waits on a queue of its own, so that none of Qt's events is handled in the middle of another.
    void bind_globals(wl_display* display) {
        static constexpr wl_registry_listener listener{.global = on_global,
                                                       .global_remove = [](void*, wl_registry*, std::uint32_t) {}};
        const Owned<wl_event_queue> queue(wl_display_create_queue(display), wl_event_queue_destroy);
        const Owned<void> queued_display(wl_proxy_create_wrapper(display), wl_proxy_wrapper_destroy);
        wl_proxy_set_queue(static_cast<wl_proxy*>(queued_display.get()), queue.get());
        const Owned<wl_registry> registry(wl_display_get_registry(static_cast<wl_display*>(queued_display.get())),
                                          wl_registry_destroy);
        wl_registry_add_listener(registry.get(), &listener, this);
        wl_display_roundtrip_queue(display, queue.get());
    }

    static void on_global(void* self, wl_registry* registry, std::uint32_t name, const char* offered, std::uint32_t) {
        const auto bind = [&]<class T>(Owned<T>& global, const wl_interface& wanted) {
            if (std::string_view(offered) != wanted.name) return;
            void* bound = wl_registry_bind(registry, name, &wanted, 1);
            // Qt serves the default queue, on the window's thread.
            wl_proxy_set_queue(static_cast<wl_proxy*>(bound), nullptr);
            global.reset(static_cast<T*>(bound));
        };
        bind(static_cast<Objects*>(self)->constraints, zwp_pointer_constraints_v1_interface);
        bind(static_cast<Objects*>(self)->manager, zwp_relative_pointer_manager_v1_interface);
    }

    static void on_motion(void* self, zwp_relative_pointer_v1*, std::uint32_t, std::uint32_t, wl_fixed_t x,
                          wl_fixed_t y, wl_fixed_t, wl_fixed_t) {
        static_cast<Objects*>(self)->moved({wl_fixed_to_double(x), wl_fixed_to_double(y)});
    }
};

WaylandPointerLock::WaylandPointerLock(std::unique_ptr<Objects> objects) : objects_(std::move(objects)) {}
WaylandPointerLock::~WaylandPointerLock() = default;

std::unique_ptr<WaylandPointerLock> WaylandPointerLock::take(QWindow& window,
                                                             std::function<void(const QPointF&)> moved) {
    if (!QGuiApplication::platformName().startsWith("wayland")) return nullptr;
    QPlatformNativeInterface& native = *QGuiApplication::platformNativeInterface();
    auto* display = static_cast<wl_display*>(native.nativeResourceForIntegration("wl_display"));
    auto* pointer = static_cast<wl_pointer*>(native.nativeResourceForIntegration("wl_pointer"));
    auto* surface = static_cast<wl_surface*>(native.nativeResourceForWindow("surface", &window));
    if (display == nullptr || pointer == nullptr || surface == nullptr) return nullptr;

    auto objects = std::make_unique<Objects>();
    objects->bind_globals(display);
    if (!objects->constraints || !objects->manager) return nullptr;
    static constexpr zwp_relative_pointer_v1_listener listener{.relative_motion = Objects::on_motion};
    objects->moved = std::move(moved);
    objects->motion.reset(zwp_relative_pointer_manager_v1_get_relative_pointer(objects->manager.get(), pointer));
    zwp_relative_pointer_v1_add_listener(objects->motion.get(), &listener, objects.get());
    objects->lock.reset(zwp_pointer_constraints_v1_lock_pointer(objects->constraints.get(), surface, pointer, nullptr,
                                                                ZWP_POINTER_CONSTRAINTS_V1_LIFETIME_PERSISTENT));
    return std::unique_ptr<WaylandPointerLock>(new WaylandPointerLock(std::move(objects)));
}

} // namespace fold::editor
