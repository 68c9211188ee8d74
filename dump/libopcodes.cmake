# Defines the target `opcodes`: libopcodes and libbfd, which have no pkg-config files.
option(PGOMETA_STATIC_BFD "Link libbfd and libopcodes statically, as packages must" OFF)

add_library(opcodes INTERFACE)
if(PGOMETA_STATIC_BFD)
  find_library(STATIC_OPCODES libopcodes.a REQUIRED)
  find_library(STATIC_BFD libbfd.a REQUIRED)
  find_library(STATIC_SFRAME libsframe.a) # since binutils 2.40
  target_link_libraries(opcodes INTERFACE ${STATIC_OPCODES} ${STATIC_BFD}
    $<$<BOOL:${STATIC_SFRAME}>:${STATIC_SFRAME}> ${LIBIBERTY} PkgConfig::COMPRESSION
    ${CMAKE_DL_LIBS})
else()
  # Debian's plain libraries know only the host's machine.
  find_library(LIBOPCODES NAMES opcodes-multiarch opcodes REQUIRED)
  find_library(LIBBFD NAMES bfd-multiarch bfd REQUIRED)
  target_link_libraries(opcodes INTERFACE ${LIBOPCODES} ${LIBBFD})
endif()

# binutils 2.39 gave init_disassemble_info a fourth argument.
include(CheckCSourceCompiles)
check_c_source_compiles([[
  #define PACKAGE "pgometa"
  #include <dis-asm.h>
  int main(void) { return dis_style_text; }
]] HAVE_STYLED_DISASSEMBLY)
if(HAVE_STYLED_DISASSEMBLY)
  target_compile_definitions(opcodes INTERFACE HAVE_STYLED_DISASSEMBLY)
endif()
