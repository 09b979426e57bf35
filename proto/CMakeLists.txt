folder_library(common_ai PkgConfig::jansson)
