folder_library(common_base)
