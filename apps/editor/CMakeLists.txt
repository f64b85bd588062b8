find_package(Qt6 6.4 REQUIRED GLOBAL COMPONENTS Widgets)
if(Qt6_VERSION VERSION_GREATER_EQUAL 6.10)
    find_package(Qt6 REQUIRED COMPONENTS GuiPrivate)
endif()

find_package(Vulkan REQUIRED)

# The two extensions of Wayland that mouse look needs.
pkg_check_modules(wayland REQUIRED IMPORTED_TARGET wayland-client)
pkg_check_modules(wayland_protocols REQUIRED wayland-protocols)
pkg_get_variable(protocols wayland-protocols pkgdatadir)
find_program(WAYLAND_SCANNER wayland-scanner REQUIRED)
add_library(editor_wayland STATIC)
foreach(name pointer-constraints relative-pointer)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name}-unstable-v1)
    set(xml ${protocols}/unstable/${name}/${name}-unstable-v1.xml)
    add_custom_command(OUTPUT ${stem}.h ${stem}.c
        COMMAND ${WAYLAND_SCANNER} client-header ${xml} ${stem}.h
        COMMAND ${WAYLAND_SCANNER} private-code ${xml} ${stem}.c
        DEPENDS ${xml})
    target_sources(editor_wayland PRIVATE ${stem}.c)
endforeach()
target_include_directories(editor_wayland SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(editor_wayland PUBLIC PkgConfig::wayland)

# Everything but `main`, so that the tests can put the same window on a screen. No class needs moc.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(editor_widgets STATIC)
fold_add_sources(editor_widgets ${sources})
target_include_directories(editor_widgets PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(editor_widgets PUBLIC foldspace Qt6::Widgets Qt6::GuiPrivate editor_wayland fmt::fmt
    PRIVATE Vulkan::Vulkan)
target_compile_definitions(editor_widgets PUBLIC QT_NO_KEYWORDS)
target_precompile_headers(editor_widgets PRIVATE ${FOLD_COMMON_HEADERS}
    <QAction> <QApplication> <QBoxLayout> <QComboBox> <QLabel> <QLineEdit> <QMenu>
    <QMouseEvent> <QPainter> <QPushButton> <QTimer> <QTreeView>)

add_executable(foldspace-editor main.cpp)
target_link_libraries(foldspace-editor PRIVATE editor_widgets)
target_precompile_headers(foldspace-editor REUSE_FROM editor_widgets)
set_target_properties(foldspace-editor PROPERTIES POSITION_INDEPENDENT_CODE OFF)
add_dependencies(programs foldspace-editor)

foreach(target editor_widgets foldspace-editor)
    fold_warnings(${target})
    # Widgets spend their time inside Qt and the library, and compile much faster this way.
    target_compile_options(${target} PRIVATE -Og -fPIC)
endforeach()
