# Writes OUTPUT, a C file that holds the text of each of FILES; see viewer/gfx/shaders.h.
set(texts "")
set(entries "")
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} symbol)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND texts "static const unsigned char ${symbol}[] = {${bytes}0};\n")
  string(APPEND entries "    {\"${name}\", (const char *)${symbol}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"viewer/gfx/shaders.h\"\n${texts}"
                     "const ShaderFile shader_files[] = {\n${entries}    {0, 0}};\n")
