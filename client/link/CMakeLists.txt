folder_library(proto common_net)
