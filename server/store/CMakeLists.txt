folder_library(server_core PkgConfig::sqlite)
