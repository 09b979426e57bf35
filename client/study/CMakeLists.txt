folder_library(client_bot client_cli common_ai proto)
