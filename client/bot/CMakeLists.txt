folder_library(proto PkgConfig::uv)
