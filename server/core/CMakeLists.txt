folder_library(proto common_ai PkgConfig::crypto)
