/* tictactwo register: keep a name for ever. */
#include "client/cli/command.h"
#include "client/link/ask.h"
#include "client/term/arguments.h"
#include "proto/writer.h"

static int run(int argc, char **argv) {
    Arguments arguments;
    if (!arguments_read(argc, argv, " name token ca ", &arguments) ||
        !arguments_read_server(argv[0], &arguments))
        return EXIT_USAGE;
    LinkConfig *link = &arguments.app.link;
    if (!link->name) return command_misused(argv[0], "give the name to keep: --name NAME");
    link->identity = IDENTITY_PERSON;
    Fault fault;
    Ask *ask = ask_open(link, &fault);
    if (!ask) return command_failed("%s", fault.text);
    Buf request = {0};
    write_message(&request, "register");
    Push reply;
    bool done = ask_for(ask, &request, PUSH_REGISTERED, &reply, &fault);
    ask_close(ask);
    if (done)
        printf("The name %s is yours on this server. Its token is %s\n"
               "Keep it secret. On another machine, give it once with --name and --token.\n",
               reply.welcome.name, reply.welcome.token);
    push_free(&reply);
    return done ? EXIT_DONE : command_failed("%s", fault.text);
}

const Command command_register = {
    "register", GROUP_PLAY, "keep a name on a server for ever",
    "Usage: tictactwo register [SERVER] --name NAME [OPTION]...\n"
    "Keep a name for ever, with a rating. Its token is printed, and saved for 'play'.\n\n"
    "  --token TOKEN      the name's token, if it is held from another machine\n" HELP_CA
    "\n" HELP_SERVER,
    run};
