folder_library(proto common_ai server_tournament PkgConfig::crypto)
