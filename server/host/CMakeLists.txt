folder_library(server_core server_tournament m)
