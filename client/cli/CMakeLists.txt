folder_library(client_link common_ai)
