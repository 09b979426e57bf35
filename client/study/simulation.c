#include "client/study/simulation.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "client/bot/program.h"
#include "client/cli/command.h"
#include "client/study/progress.h"
#include "common/ai/parallel.h"

enum { FAULTS_TOLD = 3 }; /* of each kind and player; the rest are only counted */

typedef struct {
    Simulation *simulation;
    Program *programs[PARALLEL_MAX_THREADS][2]; /* by worker and player */
    sigset_t interrupts;
    atomic_bool failed;
    pthread_mutex_t lock; /* for the bar and the faults */
    Progress bar;
} Run;

static void note_fault(Run *run, const SelfplayTurn *turn, const Answer *answer) {
    const char *who = turn->player ? "second" : "first";
    char position[POSITION_TEXT_SIZE];
    run->simulation->plan.game->write_position(&turn->match->position, position);
    pthread_mutex_lock(&run->lock);
    if (!run->failed &&
        run->simulation->faults[turn->player].counts[answer->kind]++ < FAULTS_TOLD) {
        progress_end(&run->bar);
        run->failed = answer->kind == ANSWER_CANNOT_START;
        if (run->failed)
            command_failed("the %s player's command %s", who, answer->diagnosis.text);
        else
            command_failed("the %s player forfeits game %" PRId64 " at '%s': its command %s", who,
                           turn->match->number, position, answer->diagnosis.text);
    }
    pthread_mutex_unlock(&run->lock);
}

static Move ask(void *context, const SelfplayTurn *turn) {
    Run *run = context;
    const Simulation *simulation = run->simulation;
    if (run->failed) return 0;
    Program **program = &run->programs[turn->worker][turn->player];
    if (!*program) *program = program_open_shell(simulation->commands[turn->player]);
    Answer answer = program_ask(*program, &(Question){turn->match, simulation->move_ms});
    if (answer.kind == ANSWER_MOVE) return answer.move;
    note_fault(run, turn, &answer);
    return 0;
}

static bool take_interrupt(Run *run) {
    return sigtimedwait(&run->interrupts, NULL, &(struct timespec){0}) > 0;
}

static bool show_progress(void *context, uint64_t played) {
    Run *run = context;
    Simulation *simulation = run->simulation;
    pthread_mutex_lock(&run->lock);
    progress_show(&run->bar, (double)played / (double)simulation->plan.games);
    pthread_mutex_unlock(&run->lock);
    if (!simulation->interrupted && take_interrupt(run)) {
        simulation->interrupted = true;
        /* A command may be slow to answer, so a second Ctrl-C ends the program at once. */
        if (simulation->commands[0] || simulation->commands[1])
            pthread_sigmask(SIG_UNBLOCK, &run->interrupts, NULL);
    }
    return !simulation->interrupted && !run->failed;
}

bool simulation_run(Simulation *simulation) {
    Run run = {simulation, .lock = PTHREAD_MUTEX_INITIALIZER, .bar.label = "Playing"};
    Selfplay plan = simulation->plan;
    plan.progress = show_progress;
    plan.context = &run;
    for (int player = 0; player < 2; player++)
        if (simulation->commands[player]) plan.players[player].ask = ask;

    /* Held back and looked for at each tick. After the run only the report is left to do. */
    sigemptyset(&run.interrupts);
    sigaddset(&run.interrupts, SIGINT);
    sigaddset(&run.interrupts, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &run.interrupts, NULL);

    double started_s = progress_now_s();
    selfplay_run(&plan, &simulation->tally);
    simulation->seconds = progress_now_s() - started_s;
    progress_end(&run.bar);
    for (int worker = 0; worker < plan.threads; worker++)
        for (int player = 0; player < 2; player++) program_close(run.programs[worker][player]);
    return !run.failed;
}
