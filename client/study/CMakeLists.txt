folder_library(client_bot client_cli client_term common_ai proto)
