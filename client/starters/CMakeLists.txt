# They have the same place in the build folder as where they are installed: see client/bot/kit.h.
set(folder lib/tictactwo/starters)
foreach(name my_bot.py my_bot.c MyBot.java my_bot.js)
  configure_file(${name} ${PROJECT_BINARY_DIR}/${folder}/${name} COPYONLY)
  install(FILES ${name} DESTINATION ${folder})
endforeach()

# Never built here, but it gives clang-tidy the command.
add_library(starter_c OBJECT EXCLUDE_FROM_ALL my_bot.c)
