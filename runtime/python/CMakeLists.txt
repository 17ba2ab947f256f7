find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NB_SUPPRESS_WARNINGS array_view.cpp arrays.cpp filters.cpp geometry.cpp module.cpp
                    tensors.cpp)
target_link_libraries(_native PRIVATE sylvite::sylvite sylvite_private_headers sylvite_warnings)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS _native LIBRARY DESTINATION sylvite)
