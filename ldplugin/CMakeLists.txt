pgometa_layer(merge USES pgo_rules pgo_toolchain)

# These run inside compilers and linkers, so they need only libc and are never sanitized.
add_library(pgometa-driver MODULE preload/driver.c preload/asan.c)
add_library(pgometa-gcc MODULE preload/gcc_dump.c preload/asan.c)
add_library(pgometa-linker MODULE preload/lld.c preload/objects.c preload/plugin.c)
foreach(library pgometa-driver pgometa-gcc pgometa-linker)
  target_compile_options(${library} PRIVATE -fno-sanitize=all)
  target_link_options(${library} PRIVATE -fno-sanitize=all LINKER:--no-undefined)
  target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${library} PROPERTIES PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pgometa)
  install(TARGETS ${library} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/pgometa)
endforeach()
pgometa_headers(preload)

pgometa_layer(plugin USES pgo_merge pgo_preload_headers EXCLUDE plugin/onload.c)

# ld.bfd unloads a plugin before it exits, and ours does its work in an exit handler: nodelete.
add_library(pgometa-ld MODULE plugin/onload.c)
target_link_libraries(pgometa-ld PRIVATE pgo_plugin)
target_link_options(pgometa-ld PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL
  LINKER:--gc-sections $<$<NOT:$<BOOL:${PGOMETA_SANITIZE}>>:LINKER:--no-undefined>)
set_target_properties(pgometa-ld PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pgometa)
install(TARGETS pgometa-ld LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/pgometa)

pgometa_layer(launcher USES pgo_merge pgo_preload_headers EXCLUDE launcher/main.c)
add_executable(pgometa-link launcher/main.c)
target_link_libraries(pgometa-link PRIVATE pgo_launcher)
add_dependencies(pgometa-link pgometa-driver pgometa-linker)
install(TARGETS pgometa-link EXPORT pgometa)

# Makes a symbolic link to a program under LIBDIR/pgometa, in the build tree and when installed.
function(pgometa_program_link program name)
  cmake_path(GET name PARENT_PATH folder)
  set(built ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pgometa/${folder})
  set(staged ${CMAKE_CURRENT_BINARY_DIR}/links)
  file(MAKE_DIRECTORY ${built} ${staged}/${folder})
  file(RELATIVE_PATH target ${built} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${program})
  file(CREATE_LINK ${target} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pgometa/${name} SYMBOLIC)
  file(RELATIVE_PATH target ${CMAKE_INSTALL_FULL_LIBDIR}/pgometa/${folder}
    ${CMAKE_INSTALL_FULL_BINDIR}/${program})
  file(CREATE_LINK ${target} ${staged}/${name} SYMBOLIC)
  install(FILES ${staged}/${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pgometa/${folder})
endfunction()

# For the flags that make a compiler link through pgometa-link. clang gives other options to a
# linker that is called ld.lld.
pgometa_program_link(pgometa-link ld.lld)
pgometa_program_link(pgometa-link launcher.specs.d/pgometa-link)
foreach(file launcher/launcher.specs launcher/block-map.ld)
  configure_file(${file} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pgometa COPYONLY)
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pgometa)
endforeach()

pgometa_layer(compile USES pgo_launcher pgo_profile EXCLUDE compile/main.c compile/gcc_main.c)
add_executable(pgometa-cc compile/main.c)
target_link_libraries(pgometa-cc PRIVATE pgo_compile)
add_dependencies(pgometa-cc pgometa-link pgometa-as pgometa-gcc)
install(TARGETS pgometa-cc EXPORT pgometa)

foreach(name cc c++ gcc g++ clang clang++)
  pgometa_program_link(pgometa-cc bin/${name})
endforeach()

# GCC finds pgometa-as by the name of the specs file.
add_executable(pgometa-as compile/gcc_main.c)
target_link_libraries(pgometa-as PRIVATE pgo_compile)
set(specs ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pgometa/gcc.specs)
configure_file(compile/gcc.specs.in ${specs} @ONLY)
set_target_properties(pgometa-as PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${specs}.d)
install(FILES ${specs} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pgometa)
install(TARGETS pgometa-as RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR}/pgometa/gcc.specs.d)

include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/pgometa)
configure_package_config_file(launcher/pgometa-config.cmake.in pgometa-config.cmake
  INSTALL_DESTINATION ${package} PATH_VARS CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(pgometa-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES launcher/pgometa-check.cmake ${CMAKE_CURRENT_BINARY_DIR}/pgometa-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/pgometa-config-version.cmake DESTINATION ${package})
install(EXPORT pgometa NAMESPACE pgometa:: FILE pgometa-targets.cmake DESTINATION ${package})
