folder_library(client_link)
