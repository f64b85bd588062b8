# Writes OUTPUT, a C++ source that holds the text of every shader under ROOT.
file(GLOB_RECURSE shaders RELATIVE ${ROOT} ${ROOT}/*.comp ${ROOT}/*.vert ${ROOT}/*.frag ${ROOT}/*.glsl ${ROOT}/*.h)
set(code "#include <string_view>\n\nnamespace fold::render {\n\nstd::string_view shader_text(std::string_view name) {\n")
foreach(shader IN LISTS shaders)
    file(READ ${ROOT}/${shader} text)
    string(APPEND code "    if (name == \"${shader}\") return R\"glsl(${text})glsl\";\n")
endforeach()
string(APPEND code "    return {};\n}\n\n} // namespace fold::render\n")
file(WRITE ${OUTPUT} "${code}")
