set(archives "")
foreach(layer IN LISTS FOLD_LAYERS)
    if(NOT layer STREQUAL game)
        add_subdirectory(${layer})
        list(APPEND archives fold_${layer})
    endif()
endforeach()

file(GLOB_RECURSE layered CONFIGURE_DEPENDS *.[ch]pp CMakeLists.txt ${PROJECT_SOURCE_DIR}/include/*.hpp
    ${PROJECT_SOURCE_DIR}/apps/player/*.[ch]pp)
add_custom_command(OUTPUT layers.checked
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/check_names.cmake
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    DEPENDS ${layered}
    COMMENT "Checking that the layers are one-way, and that no two types share a name")

# The one library that programs link: every layer but `game`, whole.
add_library(foldspace SHARED version.cpp layers.checked)
add_library(foldspace::foldspace ALIAS foldspace)
# It takes the layers' objects, and links their archives only for the libraries that those need. Linking archives whole
# would not do: CMake names one again after each that uses it, and GNU ld then finds every symbol twice.
foreach(archive IN LISTS archives)
    target_sources(foldspace PRIVATE $<TARGET_OBJECTS:${archive}>)
endforeach()
target_link_libraries(foldspace PUBLIC glm::glm tl::expected PRIVATE ${archives})
target_include_directories(foldspace PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(foldspace PUBLIC cxx_std_20)
target_compile_definitions(foldspace PRIVATE FOLDSPACE_VERSION="${PROJECT_VERSION}")
# It rises with each release whose structs have grown, so that a program built with an older one never loads it.
set(binary_version 1)
set_target_properties(foldspace PROPERTIES SOVERSION ${binary_version})
fold_warnings(foldspace)

add_subdirectory(game)
