folder_library(common_base PkgConfig::uv PkgConfig::ssl)
