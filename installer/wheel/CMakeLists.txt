# Makes a wheel of a finished build, FROM, so that nothing is compiled again. scripts/make-wheel uses it.
cmake_minimum_required(VERSION 3.25)
project(IsoscopeWheel LANGUAGES NONE)
add_custom_target(programs)
foreach(component IN ITEMS Unspecified bundle python)
    install(SCRIPT ${FROM}/installer/cmake_install.cmake COMPONENT ${component})
endforeach()
