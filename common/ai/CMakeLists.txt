folder_library(common_rules Threads::Threads m)
