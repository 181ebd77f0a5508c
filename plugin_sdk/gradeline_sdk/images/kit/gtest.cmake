# Stands in for /usr/src/gtest, which set-up scripts build. The toolchain has it built already, so
# each archive that they expect is a linker script that names the real library.
cmake_minimum_required(VERSION 3.10)
project(gtest NONE)
foreach(name gtest gtest_main gmock gmock_main)
  foreach(folder . lib)
    file(WRITE ${CMAKE_BINARY_DIR}/${folder}/lib${name}.a "INPUT(/toolchain/lib/lib${name}.so)\n")
  endforeach()
  install(FILES ${CMAKE_BINARY_DIR}/lib${name}.a DESTINATION lib)
endforeach()
