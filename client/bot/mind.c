#include "client/bot/mind.h"

#include "common/rules/result.h"

static int64_t job_count(const Mind *mind) { return mind->config.command ? mind->config.jobs : 0; }

static void hand_out(Mind *mind) {
    for (int i = 0; i < job_count(mind) && mind->waiting.count; i++) {
        MindJob *job = &mind->jobs[i];
        if (job->runner.phase != RUNNER_IDLE) continue;
        job->thought = LIST_ITEM(mind->waiting.first, Thought, link);
        list_remove(&mind->waiting, &job->thought->link);
        runner_ask(&job->runner, &job->thought->question);
    }
}

static void on_job_answer(void *owner, const Answer *answer) {
    MindJob *job = owner;
    Thought *thought = job->thought;
    job->thought = NULL;
    job->mind->on_answer(job->mind->owner, thought, &job->runner.question, answer);
    hand_out(job->mind);
}

bool mind_open(Mind *mind, uv_loop_t *loop, const MindConfig *config, Outlet *errors,
               MindAnswered *on_answer, void *owner, Fault *fault) {
    *mind = (Mind){*config, on_answer, owner, {config->seed}};
    for (int i = 0; i < job_count(mind); i++) {
        MindJob *job = &mind->jobs[i];
        job->mind = mind;
        runner_open(&job->runner, loop,
                    &(RunnerConfig){config->command, errors, on_job_answer, job});
    }
    return !config->command || runner_start(&mind->jobs[0].runner, fault);
}

static Move choose(Mind *mind, const Question *question) {
    const Game *game = question->game;
    Level level = mind->config.level;
    if (level_needs_table(game, level) && !mind->config.table) level = LEVEL_HARD;
    /* A turn does not tell the room's move limit. Past the usual one, it is evidently higher. */
    int limit = question->ply < game->move_limit ? game->move_limit : GAME_MAX_PLIES + 1;
    return level_choose(game, mind->config.table, level, &question->position, limit - question->ply,
                        &mind->rng);
}

void mind_ask(Mind *mind, Thought *thought, const Question *question) {
    if (!mind->config.command) {
        Answer answer = {ANSWER_MOVE, choose(mind, question)};
        mind->on_answer(mind->owner, thought, question, &answer);
        return;
    }
    mind_forget(mind, thought);
    buf_add_text(&thought->line, question->line);
    thought->question = *question;
    thought->question.line = thought->line.data;
    list_append(&mind->waiting, &thought->link);
    hand_out(mind);
}

void mind_forget(Mind *mind, Thought *thought) {
    list_remove(&mind->waiting, &thought->link);
    for (int i = 0; i < job_count(mind); i++)
        if (mind->jobs[i].thought == thought) mind->jobs[i].thought = NULL;
    buf_free(&thought->line);
}

bool mind_is_busy(const Mind *mind) {
    for (int i = 0; i < job_count(mind); i++)
        if (mind->jobs[i].runner.phase != RUNNER_IDLE) return true;
    return false;
}

void mind_close(Mind *mind) {
    CHECK(!mind->waiting.count);
    for (int i = 0; i < job_count(mind); i++) runner_close(&mind->jobs[i].runner);
}
