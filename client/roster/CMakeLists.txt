find_library(CSV_LIBRARY csv REQUIRED)
folder_library(proto ${CSV_LIBRARY})
