# The layers, lowest first. A layer may include only from rows above its own.
set(FOLD_LAYER_ROWS
    core topology assets scene level gpu collision "render,physics,audio,navigation,network,ui" runtime script
    "editing,game,shipping")
string(REPLACE "," ";" FOLD_LAYERS "${FOLD_LAYER_ROWS}")

# The internal headers that are meant for higher layers. Every other, and above all a `state.hpp`, is its layer's own.
set(FOLD_OFFERED_HEADERS
    core/failure.hpp core/files.hpp core/geometry.hpp core/jobs.hpp core/json.hpp core/json_field.hpp core/log.hpp
    core/disk_cache.hpp core/gpu_spans.hpp core/missing_files.hpp
    core/exported.hpp level/files/contents.hpp gpu/shader_compiler.hpp render/compile_ahead.hpp ui/fonts.hpp
    topology/beam_tree.hpp topology/bent_route.hpp topology/limits.hpp topology/polygon.hpp topology/route_tree.hpp
    topology/moves.hpp topology/straddling.hpp topology/vicinity.hpp topology/view_tree.hpp
    assets/animation.hpp assets/lower_case.hpp assets/mesh_rays.hpp assets/variants.hpp
    assets/brush/carving.hpp assets/brush/polytope.hpp assets/brush/scrap_meshes.hpp assets/brush/shapes.hpp
    scene/archive.hpp
    assets/hidden_nodes.hpp assets/wad.hpp level/brushes/derived_models.hpp level/editor_marks.hpp
    scene/component_table.hpp scene/copies.hpp scene/erased.hpp scene/field_values.hpp scene/glare.hpp
    assets/images.hpp
    scene/posing.hpp scene/sound_cues.hpp
    scene/hierarchy.hpp scene/loading.hpp scene/names.hpp scene/openings.hpp scene/originals.hpp scene/values.hpp
    level/running/difference.hpp level/running/members.hpp level/spelling.hpp
    gpu/allocator.hpp gpu/check.hpp gpu/commands.hpp gpu/constant_pages.hpp gpu/device.hpp gpu/hazards.hpp
    gpu/instance.hpp gpu/pipeline.hpp gpu/resources.hpp gpu/scratch.hpp gpu/swapchain.hpp
    collision/footing.hpp
    collision/bounds_tree.hpp collision/bullet.hpp collision/convex.hpp collision/forms.hpp collision/motion.hpp
    collision/narrow_phase.hpp collision/pieces.hpp collision/straddle.hpp collision/twist.hpp
    scene/effects.hpp collision/lasers.hpp physics/ropes.hpp
    render/checks.hpp
    physics/kinematics.hpp physics/snapshot.hpp physics/visitors.hpp
    audio/checks.hpp audio/one_shots.hpp
    navigation/checks.hpp navigation/snapshot.hpp
    runtime/serving.hpp
    script/actions.hpp
    network/host.hpp network/interest.hpp network/interpolation.hpp network/lobby.hpp network/protocol.hpp
    network/secrecy.hpp)

if(CMAKE_SCRIPT_MODE_FILE)
    return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/batches.cmake)

# Gives a target the project's warnings. Designated initialisers leave fields out on purpose.
function(fold_warnings target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
        -fno-semantic-interposition -fno-math-errno
        $<$<BOOL:${FOLDSPACE_WARNINGS_ARE_ERRORS}>:-Werror>)
endfunction()

# For a target whose time goes on small vectors. At -O2, GCC would leave many of their operators as calls.
function(fold_inline_freely target)
    target_compile_options(${target} PRIVATE
        $<$<CXX_COMPILER_ID:GNU>:--param=max-inline-insns-auto=80 --param=early-inlining-insns=30 -fpeel-loops>)
endfunction()

# Nearly every source parses these, which takes longer than compiling it.
set(FOLD_COMMON_HEADERS <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <optional> <span>
    <string> <unordered_map> <unordered_set> <vector> <fmt/core.h> <glm/glm.hpp> <glm/gtc/quaternion.hpp>
    <tl/expected.hpp>)

# Declares the library fold_<name> from every source under the current folder.
# USES lists lower layers, and LINKS other libraries that only its sources see.
# APART lists sources that have options of their own, and so join no batch.
function(fold_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS;APART")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    list(TRANSFORM arg_APART PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
    list(REMOVE_ITEM sources ${arg_APART})
    add_library(fold_${name} STATIC ${arg_APART})
    fold_add_sources(fold_${name} ${sources})
    list(TRANSFORM arg_USES PREPEND fold_)
    target_include_directories(fold_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(fold_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LINKS})
    fold_warnings(fold_${name})
    target_precompile_headers(fold_${name} REUSE_FROM fold_precompiled)
endfunction()

# Declares a program from every source under the current folder. LINKS lists its libraries.
function(fold_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINKS")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(${name}_objects OBJECT)
    # Tests link a program's objects without its `main`.
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
        list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
        target_sources(${name}_objects PRIVATE main.cpp)
    endif()
    fold_add_sources(${name}_objects ${sources})
    # Reading the command line takes no time to run, and longer than any other source to optimise. Clang refuses a
    # precompiled header from another level of optimisation, and GCC one that was not optimised at all.
    if(CLI11::CLI11 IN_LIST arg_LINKS AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Og>)
    endif()
    target_link_libraries(${name}_objects PUBLIC ${arg_LINKS} fmt::fmt)
    target_precompile_headers(${name}_objects REUSE_FROM fold_precompiled)
    fold_warnings(${name}_objects)
    add_executable(${name})
    target_link_libraries(${name} PRIVATE ${name}_objects)
endfunction()

# Adds each folder under `parent` that has a CMakeLists.txt.
function(fold_add_subdirectories parent)
    file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()

# Gives a target a function, in a namespace, that returns the text of each file under the current folder whose name has
# one of the endings that follow.
function(fold_embed target namespace function)
    list(TRANSFORM ARGN PREPEND *. OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE texts CONFIGURE_DEPENDS ${patterns})
    list(JOIN ARGN , endings)
    set(script ${PROJECT_SOURCE_DIR}/cmake/embed_texts.cmake)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    add_custom_command(OUTPUT ${source}
        COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=${source} -DNAMESPACE=${namespace}
            -DFUNCTION=${function} -DENDINGS=${endings} -P ${script}
        DEPENDS ${texts} ${script}
        COMMENT "Embedding the texts of ${target}")
    target_sources(${target} PRIVATE ${source})
endfunction()
