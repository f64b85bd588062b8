# Fails when two headers under ROOT define a type of one name in one namespace. No compiler sees both, and the linker
# would silently keep one type's inline functions for the other.
cmake_minimum_required(VERSION 3.25)

file(GLOB_RECURSE headers ${ROOT}/src/*.hpp ${ROOT}/include/*.hpp)
foreach(header IN LISTS headers)
    file(STRINGS ${header} lines REGEX "^(namespace|struct|class|enum class) .*{")
    foreach(line IN LISTS lines)
        if(line MATCHES "^namespace ([a-z_:]+)")
            string(REPLACE "::" "." scope ${CMAKE_MATCH_1})
        elseif(line MATCHES "^(struct|class|enum class) ([A-Za-z0-9]+) ")
            set(type ${scope}.${CMAKE_MATCH_2})
            if(DEFINED home_of_${type})
                message(SEND_ERROR "${header} defines ${type}, and so does ${home_of_${type}}. Rename one.")
            endif()
            set(home_of_${type} ${header})
        endif()
    endforeach()
endforeach()
