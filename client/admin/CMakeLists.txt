folder_library(client_cli client_link client_roster m)
