cmake_minimum_required(VERSION 3.25)
project(orbs LANGUAGES CXX)

find_package(foldspace 0.2 REQUIRED)

add_executable(orbs main.cpp)
target_link_libraries(orbs PRIVATE foldspace::game)
