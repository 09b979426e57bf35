#include "client/bot/program.h"

#include <stdlib.h>
#include <unistd.h>

#include "client/bot/runner.h"

struct Program {
    uv_loop_t loop;
    Output errors;
    Runner runner;
    char *shell[4];
    Answer answer;
};

static void on_answer(void *owner, const Answer *answer) {
    Program *program = owner;
    program->answer = *answer;
    uv_stop(&program->loop);
}

Program *program_open(char *const *argv) {
    Program *program = mem_alloc(sizeof *program);
    CHECK(!uv_loop_init(&program->loop));
    output_open(&program->errors, &program->loop, STDERR_FILENO, CHILD_ERROR_BYTES);
    program->runner = (Runner){argv, &program->errors, on_answer, program};
    runner_open(&program->runner, &program->loop);
    return program;
}

Program *program_open_shell(const char *command) {
    Program *program = program_open(NULL);
    memcpy(program->shell, (const char *[]){"/bin/sh", "-c", command, NULL}, sizeof program->shell);
    program->runner.argv = program->shell;
    return program;
}

Answer program_ask(Program *program, const Question *question) {
    runner_ask(&program->runner, question);
    uv_run(&program->loop, UV_RUN_DEFAULT);
    return program->answer;
}

void program_close(Program *program) {
    if (!program) return;
    runner_close(&program->runner);
    uv_run(&program->loop, UV_RUN_DEFAULT);
    output_close(&program->errors);
    uv_run(&program->loop, UV_RUN_DEFAULT);
    CHECK(!uv_loop_close(&program->loop));
    free(program);
}
