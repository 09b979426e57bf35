# Writes FILES, named by their paths below ROOT, into OUTPUT as the table that assets.h declares.
set(arrays "")
set(rows "")
set(number 0)
foreach(file ${FILES})
  file(RELATIVE_PATH path ${ROOT} ${file})
  file(SHA256 ${file} hash)
  string(SUBSTRING ${hash} 0 16 hash)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  math(EXPR number "${number} + 1")
  string(APPEND arrays "static const unsigned char file${number}[] = {${bytes}0};\n")
  string(APPEND rows
         "    {\"/${path}\", \"\\\"${hash}\\\"\", file${number}, sizeof file${number} - 1},\n")
endforeach()
file(WRITE ${OUTPUT}
     "#include \"server/net/assets.h\"\n${arrays}const Asset assets[] = {\n${rows}    {0},\n};\n")
