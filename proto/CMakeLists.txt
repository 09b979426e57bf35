folder_library(common_rules PkgConfig::jansson)
