folder_library(proto)
