folder_library(client_cli common_ai)
