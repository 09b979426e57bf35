folder_library(common_ai proto)
