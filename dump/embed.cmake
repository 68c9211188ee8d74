# cmake -DINPUT=FILE -DNAME=SYMBOL -DOUTPUT=FILE.c -P embed.cmake
#
# Writes a C file that defines SYMBOL as the text of FILE.
file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1',\n" characters "${hex}")
file(WRITE ${OUTPUT} "const char ${NAME}[] = {\n${characters}0 };\n")
