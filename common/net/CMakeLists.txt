find_library(WSLAY_LIBRARY wslay REQUIRED)
folder_library(common_base PkgConfig::uv PkgConfig::ssl ${WSLAY_LIBRARY})
