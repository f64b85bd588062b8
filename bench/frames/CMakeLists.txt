find_package(CLI11 REQUIRED)

# The baseline is built from the renderer's own passes, so this links the layers rather than the library.
fold_program(bench_frames LINKS fold_render fold_level CLI11::CLI11)
target_include_directories(bench_frames_objects PRIVATE ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/tests)
