folder_library(proto m)
