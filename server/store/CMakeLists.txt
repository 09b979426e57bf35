folder_library(server_host PkgConfig::sqlite)
