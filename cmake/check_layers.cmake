# Fails when a file under ROOT includes what its layer may not: a header of a layer that is not below its own, or one that
# the other layer does not offer.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/layers.cmake)

# Gives the paths that a file includes, with the first paths of `editing`'s headers spelt as they are now.
function(included_by file result)
    file(STRINGS ${file} lines REGEX "^#include")
    list(TRANSFORM lines REPLACE "^#include *[<\"]([^>\"]*).*" "\\1")
    list(TRANSFORM lines REPLACE "runtime/editing/" "editing/")
    set(${result} ${lines} PARENT_SCOPE)
endfunction()

# `below` lists the layers that the file may use besides its own.
function(check_file file layer below)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${ROOT}/src OUTPUT_VARIABLE name)
    included_by(${file} headers)
    foreach(header IN LISTS headers)
        if(header MATCHES "^(src|\\.\\.)/")
            message(SEND_ERROR "${file}: name ${header} from its layer's folder on.")
        elseif(NOT header MATCHES "^(foldspace/)?([a-z]+)/" OR NOT CMAKE_MATCH_2 IN_LIST FOLD_LAYERS)
            continue()
        elseif(NOT CMAKE_MATCH_2 STREQUAL layer AND NOT CMAKE_MATCH_2 IN_LIST below)
            message(SEND_ERROR "${file}: '${layer}' may not use '${CMAKE_MATCH_2}': ${header}")
        elseif(CMAKE_MATCH_1 OR header IN_LIST FOLD_OFFERED_HEADERS)
            continue()
        elseif(NOT CMAKE_MATCH_2 STREQUAL layer)
            message(SEND_ERROR "${file}: ${header} is its layer's own. Use a header that cmake/layers.cmake offers.")
        elseif(name IN_LIST FOLD_OFFERED_HEADERS OR name MATCHES "^\\.\\./include/")
            message(SEND_ERROR "${file}: other layers include this, and so would see ${header}, which is not offered.")
        endif()
    endforeach()
endfunction()

set(below "")
foreach(row IN LISTS FOLD_LAYER_ROWS)
    string(REPLACE "," ";" row "${row}")
    foreach(layer IN LISTS row)
        file(GLOB_RECURSE files ${ROOT}/src/${layer}/*.[ch]pp ${ROOT}/include/foldspace/${layer}/*.hpp)
        # These only forward to the headers of `editing`.
        list(FILTER files EXCLUDE REGEX "/foldspace/runtime/editing/[^/]*$")
        foreach(file IN LISTS files)
            check_file(${file} ${layer} "${below}")
        endforeach()
    endforeach()
    list(APPEND below ${row})
endforeach()

# A running game uses no editing.
list(REMOVE_ITEM below editing)
file(GLOB_RECURSE files ${ROOT}/apps/player/*.[ch]pp)
foreach(file IN LISTS files)
    check_file(${file} player "${below}")
endforeach()
