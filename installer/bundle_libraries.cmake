# Copies the shared libraries of `programs` and `modules` into lib/, each with its licence. The C and C++ runtimes are
# the host's. So are NVIDIA's libraries, which only the CUDA module needs.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${modules} RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|mvec|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so")
foreach(library IN LISTS libraries)
    # One plain file under the name that is loaded, since a wheel holds no links.
    get_filename_component(name ${library} NAME)
    file(REAL_PATH ${library} contents)
    file(INSTALL ${contents} DESTINATION ${CMAKE_INSTALL_PREFIX}/lib RENAME ${name})
    execute_process(COMMAND dpkg-query --search */${name} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:]+" package "${owner}")
    if(EXISTS /usr/share/doc/${package}/copyright)
        file(REAL_PATH /usr/share/doc/${package}/copyright licence)
        file(INSTALL ${licence} DESTINATION ${CMAKE_INSTALL_PREFIX}/share/doc/isoscope/licences RENAME ${package})
    endif()
endforeach()
