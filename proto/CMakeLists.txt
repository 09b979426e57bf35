folder_library(common_ai PkgConfig::jansson PkgConfig::utf8proc)
