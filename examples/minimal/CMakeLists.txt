cmake_minimum_required(VERSION 3.25)
project(minimal LANGUAGES CXX)

# Uses an installed Foldspace, or with -DFOLDSPACE_GIT=URL builds one as part of this project.
if(FOLDSPACE_GIT)
    include(FetchContent)
    FetchContent_Declare(foldspace GIT_REPOSITORY ${FOLDSPACE_GIT} GIT_TAG HEAD)
    FetchContent_MakeAvailable(foldspace)
else()
    find_package(foldspace 0.1 REQUIRED)
endif()

add_executable(minimal main.cpp)
target_link_libraries(minimal PRIVATE foldspace::foldspace)
