/* Ladders on virtual time, among bots that play one move and then win or resign by their names. */
#include "tests/support/stage.h"

#define START "{'type':'admin_start','game':'tictactoe','format':'ladder'"

enum { MOST = 12 };

typedef struct {
    Stage *stage;
    Peer *host, *bots[MOST];
    json_t *turns[MOST], *states[MOST]; /* the latest; a turn only until it is answered */
    int count;
} Class;

static int64_t number(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}
static const char *text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* They are called a, b, c and so on, and an earlier letter always wins. */
static void add_bots(Class *class, int count) {
    for (; count--; class->count++) {
        char name[] = {(char)('a' + class->count), '\0'};
        class->bots[class->count] = peer_hello(class->stage, name);
        say(class->bots[class->count], "{'type':'register'}");
    }
}

static Class begin(Stage *stage, int bots, const char *fields) {
    Class class = {stage, stage_host(stage)};
    add_bots(&class, bots);
    say(class.host, START "%s}", fields);
    return class;
}

static void keep(json_t **latest, json_t *message) {
    json_decref(*latest);
    *latest = json_incref(message);
}

static void end(Class *class) {
    for (int i = 0; i < class->count; i++) {
        keep(&class->turns[i], NULL);
        keep(&class->states[i], NULL);
    }
}

static bool act(Class *class, int i) {
    Peer *bot = class->bots[i];
    while (bot->read < bot->inbox.size) {
        hear(bot, "{}");
        bool is_state = !strcmp(text(bot->heard, "type"), "state");
        if (is_state && !json_object_get(bot->heard, "missed")) keep(&class->states[i], bot->heard);
        if (is_state || !strcmp(text(bot->heard, "type"), "turn"))
            keep(&class->turns[i],
                 json_is_true(json_object_get(bot->heard, "yours")) ? bot->heard : NULL);
    }
    const json_t *turn = class->turns[i], *players = json_object_get(class->states[i], "players");
    if (!turn || !bot->session) return false;
    const char *opponent = json_string_value(json_array_get(players, 2 - number(turn, "seat")));
    if (number(turn, "ply") >= 2 && !opponent[1] && *opponent < *bot->name)
        say(bot, "{'type':'resign'}");
    else
        say(bot, "{'type':'move','move':'%s'}",
            json_string_value(json_array_get(json_object_get(turn, "legal"), 0)));
    return true;
}

static const json_t *row(Class *class, const char *name) {
    ask(class->host, "{'type':'standings'}");
    hear(class->host, "{'type':'standings'}");
    const json_t *rows = json_object_get(class->host->heard, "standings");
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (!strcmp(text(json_array_get(rows, i), "name"), name)) return json_array_get(rows, i);
    return NULL;
}

static int64_t figure(Class *class, const char *name, const char *key) {
    const json_t *found = row(class, name);
    assert_non_null(found);
    return number(found, key);
}

/* Lets each bot act that often. Returns false once none has anything to do. */
static bool play(Class *class, int times) {
    for (bool acted = false; times--; acted = false) {
        for (int i = 0; i < class->count; i++) acted |= act(class, i);
        if (!acted) return false;
    }
    return true;
}

static void restart(Class *class) {
    stage_crash(class->stage, HOUR);
    class->host = stage_host(class->stage);
    for (int i = 0; i < class->count; i++) peer_resume(class->bots[i]);
}

SCENARIO(it_begins_with_nobody_and_takes_in_whoever_comes_through_restarts) {
    Class class = begin(stage, 0, ",'against':['random']");
    restart(&class);
    stage_wait(stage, 21 * 24 * HOUR);
    assert_int_equal(figure(&class, "computer (random)", "games"), 0);
    for (int week = 0; week < 3; week++) {
        add_bots(&class, 1);
        assert_true(play(&class, 30));
        int64_t games = figure(&class, class.bots[week]->name, "games");
        int64_t rating = figure(&class, class.bots[week]->name, "rating");
        assert_true(games > 2);
        restart(&class);
        assert_int_equal(figure(&class, class.bots[week]->name, "games"), games);
        assert_int_equal(figure(&class, class.bots[week]->name, "rating"), rating);
        assert_int_equal(figure(&class, "computer (random)", "rating"), 1500);
    }
    end(&class);
}

SCENARIO(only_the_bots_of_members_join_a_ladder_of_the_roster) {
    Class class = {stage, stage_host(stage)};
    say(class.host, "{'type':'admin_import','names':['away']}");
    say(class.host, START "}");
    add_bots(&class, 2);
    assert_null(row(&class, "a"));
    Peer *page = peer_again(class.bots[0], ",'device':'page'");
    say(class.host, "{'type':'admin_import','names':['a','b']}");
    assert_true(play(&class, 10));
    while (play(&class, 1) && figure(&class, "a", "games") % 2) continue;
    peer_drop(class.bots[0]);
    stage_wait(stage, HOUR);
    ask(page, "{'type':'standings'}");
    hear(page, "{'status':'running','live':[]}");
    assert_int_equal(figure(&class, "away", "games"), 0);
    assert_int_equal(figure(&class, "away", "rank"), 3);
    end(&class);
}

SCENARIO(a_game_cut_short_by_going_away_is_played_again) {
    const char *clocks[] = {",'clock':{'initial_ms':5000,'increment_ms':0}",
                            ",'clock':{'initial_ms':500000,'increment_ms':0}"};
    Class class = begin(stage, 2, clocks[0]);
    for (int i = 0; i < 2; i++) {
        if (i) say(class.host, START "%s}", clocks[i]);
        play(&class, 1);
        peer_drop(class.bots[0]);
        stage_wait(stage, 24 * HOUR);
        assert_int_equal(figure(&class, "a", "games"), 0);
        ask(class.host, "{'type':'rating','game':'tictactoe','name':'a'}");
        hear(class.host, "{'games':%d}", 2 * i);
        peer_resume(class.bots[0]);
        while (figure(&class, "a", "games") < 2) assert_true(play(&class, 1));
        assert_int_equal(figure(&class, "a", "wins"), 2);
        say(class.host, "{'type':'admin_stop'}");
    }
    end(&class);
}

SCENARIO(nobody_starves_and_the_ratings_find_the_order) {
    Class class = begin(stage, 11, ",'against':['random','easy'],'rest_ms':0");
    assert_true(play(&class, 250));
    say(class.host, "{'type':'admin_pause'}");
    assert_false(play(&class, 20));
    int64_t most = 0, fewest = INT64_MAX;
    for (int i = 0; i < class.count; i++) {
        int64_t games = figure(&class, class.bots[i]->name, "games");
        most = games > most ? games : most;
        fewest = games < fewest ? games : fewest;
        if (i >= 3)
            assert_true(figure(&class, class.bots[i - 3]->name, "rating") >
                        figure(&class, class.bots[i]->name, "rating"));
    }
    assert_true(fewest > 40 && 2 * fewest > most);
    assert_true(figure(&class, "computer (random)", "games") > 40);
    assert_true(figure(&class, "computer (easy)", "games") > 40);
    end(&class);
}

SCENARIO(a_bot_that_never_answers_holds_up_nobody_for_long) {
    Class class = begin(stage, 3, "");
    class.count--;
    for (int i = 0; i < 10 && !play(&class, 40); i++) stage_wait(stage, MINUTE + 2 * SECOND);
    assert_true(play(&class, 40));
    assert_int_equal(figure(&class, "c", "games"), LIMIT_SILENT_GAMES);
    end(&class);
}

SCENARIO(games_grow_rare_but_a_new_version_is_played_at_once) {
    Class class = begin(stage, 2, "");
    assert_false(play(&class, 2000));
    assert_int_equal(figure(&class, "a", "games"), 202);
    for (int i = 0; i < 100; i++) {
        stage_wait(stage, 10);
        play(&class, 100);
    }
    assert_in_range(figure(&class, "a", "games"), 210, 230);
    say(class.bots[1], "{'type':'version','version':'2'}");
    assert_true(play(&class, 50));
    assert_true(figure(&class, "b", "games") > 10);
    end(&class);
}

SCENARIO(each_version_keeps_its_own_games) {
    Class class = begin(stage, 2, "");
    say(class.bots[1], "{'type':'version','version':'first'}");
    play(&class, 20);
    int64_t games = figure(&class, "b", "games");
    for (int i = 0; i < 2; i++) say(class.bots[1], "{'type':'version','version':'second'}");
    assert_int_equal(figure(&class, "b", "games"), 0);
    play(&class, 10);
    restart(&class);
    const json_t *earlier = json_object_get(row(&class, "b"), "earlier");
    assert_int_equal(json_array_size(earlier), 1);
    assert_string_equal(text(json_array_get(earlier, 0), "version"), "first");
    assert_int_equal(number(json_array_get(earlier, 0), "games"), games);
    say(class.bots[1], "{'type':'version','version':'first'}");
    assert_int_equal(figure(&class, "b", "games"), games);
    for (int i = 2; i < LIMIT_ENTRANT_VERSIONS; i++) {
        say(class.bots[1], "{'type':'version','version':'v%d'}", i);
        play(&class, 4);
    }
    ask(class.bots[1], "{'type':'version','version':'one more'}");
    hear(class.bots[1], "{'code':'limit_reached'}");
    ask(class.host, "{'type':'entrant','name':'b'}");
    hear(class.host, "{'name':'b'}");
    assert_int_equal(json_array_size(json_object_get(class.host->heard, "versions")),
                     LIMIT_ENTRANT_VERSIONS);
    end(&class);
}

SCENARIO(moves_and_standings_do_not_wait_for_a_fit) {
    Class class = begin(stage, 2, ",'openings':0");
    play(&class, 10);
    int64_t games = figure(&class, "a", "games"), rated = figure(&class, "a", "rated");
    for (int game = 0; game < 5; game++) { /* and no job runs */
        for (int step = 0; step < 4; step++) {
            post(class.bots[step % 2], "{'type':'move','move':'%d'}", 9 - step);
            stage_pass(stage);
        }
        post(class.bots[1], "{'type':'resign'}");
        stage_pass(stage);
    }
    forget(class.host);
    post(class.host, "{'type':'standings'}");
    stage_pass(stage);
    hear(class.host, "{'played':%d}", (int)games + 5);
    assert_int_equal(
        number(json_array_get(json_object_get(class.host->heard, "standings"), 0), "rated"), rated);
    stage_settle(stage);
    assert_int_equal(figure(&class, "a", "rated"), rated + 5);
    end(&class);
}

SCENARIO(a_withdrawal_costs_nothing_and_a_stopped_ladder_pairs_no_more) {
    Class class = begin(stage, 2, "");
    play(&class, 10);
    int64_t games = figure(&class, "a", "games");
    say(class.host, "{'type':'admin_withdraw','name':'a'}");
    assert_false(play(&class, 1));
    assert_int_equal(figure(&class, "a", "losses"), 0);
    say(class.host, "{'type':'admin_replay','name':'a'}");
    assert_true(play(&class, 1));
    say(class.host, "{'type':'admin_stop'}");
    restart(&class);
    say(class.host, "{'type':'admin_replay','match':1}");
    assert_false(play(&class, 10));
    assert_int_equal(figure(&class, "a", "rated"), games);
    ask(class.host, "{'type':'standings'}");
    hear(class.host, "{'status':'finished','stopped':true}");
    end(&class);
}

RUN_TESTS(cmocka_unit_test(it_begins_with_nobody_and_takes_in_whoever_comes_through_restarts),
          cmocka_unit_test(only_the_bots_of_members_join_a_ladder_of_the_roster),
          cmocka_unit_test(a_game_cut_short_by_going_away_is_played_again),
          cmocka_unit_test(nobody_starves_and_the_ratings_find_the_order),
          cmocka_unit_test(a_bot_that_never_answers_holds_up_nobody_for_long),
          cmocka_unit_test(games_grow_rare_but_a_new_version_is_played_at_once),
          cmocka_unit_test(each_version_keeps_its_own_games),
          cmocka_unit_test(moves_and_standings_do_not_wait_for_a_fit),
          cmocka_unit_test(a_withdrawal_costs_nothing_and_a_stopped_ladder_pairs_no_more))
