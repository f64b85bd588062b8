# Raqm joins FreeType, HarfBuzz and FriBiDi.
pkg_check_modules(text REQUIRED IMPORTED_TARGET raqm freetype2 fontconfig libunibreak libutf8proc)

# Not the imported target, whose -pthread would rule out the precompiled headers.
add_library(fold_text_libraries INTERFACE)
target_include_directories(fold_text_libraries SYSTEM INTERFACE ${text_INCLUDE_DIRS})
target_link_libraries(fold_text_libraries INTERFACE ${text_LINK_LIBRARIES})

fold_layer(ui USES scene LINKS fold_text_libraries)
