find_package(GTest REQUIRED)

# Tests spend their time in the library, and compile several times faster unoptimised.
add_compile_options(-O0)

add_library(test_support OBJECT support/main.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC GTest::gmock glm::glm tl::expected fmt::fmt)
target_precompile_headers(test_support PRIVATE ${FOLD_COMMON_HEADERS} <random> <gmock/gmock.h> <gtest/gtest.h>)
fold_warnings(test_support)

# Empty but for AddressSanitizer's build, where the programs that tests start need it too.
add_library(keep_loaded OBJECT support/keep_loaded.cpp)
fold_warnings(keep_loaded)
if(FOLDSPACE_APPS)
    foreach(program cli player foldspace-editor)
        target_link_libraries(${program} PRIVATE keep_loaded)
    endforeach()
endif()

find_package(Vulkan REQUIRED)
add_library(faulty_driver OBJECT support/faulty_driver.cpp)
target_link_libraries(faulty_driver PUBLIC Vulkan::Vulkan ${CMAKE_DL_LIBS})
fold_warnings(faulty_driver)

# Declares the test program test_<name> from every source in the current folder. LINKS lists its libraries.
function(fold_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINKS")
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(test_${name})
    fold_add_sources(test_${name} ${sources})
    target_link_libraries(test_${name} PRIVATE ${arg_LINKS} test_support keep_loaded)
    target_precompile_headers(test_${name} REUSE_FROM test_support)
    set_target_properties(test_${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(test_${name} PRIVATE -fPIC)
    fold_warnings(test_${name})
    add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    # Only a hang should reach this. The longest program takes four minutes, and several times that on a busy machine.
    set_tests_properties(${name} PROPERTIES TIMEOUT 1800)
endfunction()

fold_add_subdirectories(.)
