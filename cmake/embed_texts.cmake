# Writes OUTPUT, a C++ source in which FUNCTION, of NAMESPACE, gives the text of each file under ROOT that has one of the
# comma-separated ENDINGS.
string(REPLACE "," ";" patterns ${ENDINGS})
list(TRANSFORM patterns PREPEND ${ROOT}/*.)
file(GLOB_RECURSE files RELATIVE ${ROOT} ${patterns})
set(code "#include <string_view>\n\nnamespace ${NAMESPACE} {\n\nstd::string_view ${FUNCTION}(std::string_view name) {\n")
foreach(file IN LISTS files)
    file(READ ${ROOT}/${file} text)
    string(APPEND code "    if (name == \"${file}\") return R\"embedded(${text})embedded\";\n")
endforeach()
string(APPEND code "    return {};\n}\n\n} // namespace ${NAMESPACE}\n")
file(WRITE ${OUTPUT} "${code}")
