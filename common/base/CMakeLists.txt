folder_library()
