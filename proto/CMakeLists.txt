folder_library(common_games PkgConfig::jansson)
