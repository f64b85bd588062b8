add_executable(walker main.cpp)
target_link_libraries(walker PRIVATE foldspace fmt::fmt)
fold_warnings(walker)
