# Unity builds. Most of a source's time goes on its headers and their templates, so sources are compiled several at
# once. Names in anonymous namespaces must therefore differ within a target.
#
# CMake's own UNITY_BUILD writes absolute paths, which keeps ccache from sharing work between checkouts.

# A target's sources are split evenly into batches of about this many bytes.
set(FOLD_BATCH_BYTES 90000)

# Writes a source that includes the given ones. It is touched only if it would change.
function(fold_write_batch file)
    set(text "")
    foreach(source IN LISTS ARGN)
        cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        string(APPEND text "#include \"${source}\" // NOLINT(bugprone-suspicious-include)\n")
    endforeach()
    file(CONFIGURE OUTPUT ${file} CONTENT "${text}" @ONLY)
endfunction()

# Gives a target the sources, which are absolute paths. `scripts/lint` reads all of them as one batch.
function(fold_add_sources target)
    set(sources ${ARGN})
    list(LENGTH sources count)
    if(NOT FOLDSPACE_UNITY OR count LESS 2)
        target_sources(${target} PRIVATE ${sources})
        return()
    endif()

    set(total 0)
    foreach(source IN LISTS sources)
        file(SIZE ${source} bytes)
        math(EXPR total "${total} + ${bytes}")
    endforeach()
    math(EXPR batch_count "(${total} + ${FOLD_BATCH_BYTES} - 1) / ${FOLD_BATCH_BYTES}")
    math(EXPR batch_length "(${count} + ${batch_count} - 1) / ${batch_count}")

    math(EXPR last "${count} - 1")
    foreach(first RANGE 0 ${last} ${batch_length})
        list(SUBLIST sources ${first} ${batch_length} members)
        math(EXPR number "${first} / ${batch_length}")
        set(batch ${CMAKE_CURRENT_BINARY_DIR}/${target}.${number}.cpp)
        fold_write_batch(${batch} ${members})
        target_sources(${target} PRIVATE ${batch})
    endforeach()
    fold_write_batch(${CMAKE_CURRENT_BINARY_DIR}/${target}.all.cpp ${sources})

    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    # GCC takes an included source for a header, and fears that its anonymous types will be seen from two places.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()
