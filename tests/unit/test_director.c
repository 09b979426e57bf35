/* Tournaments on virtual time: how long they wait, and what crashes do to them. */
#include "common/base/rng.h"
#include "server/store/sql.h"
#include "tests/support/stage.h"

#define START "{'type':'admin_start','game':'tictactoe',"

static Peer *registered(Stage *stage, const char *name) {
    Peer *peer = peer_hello(stage, name);
    say(peer, "{'type':'register'}");
    return peer;
}

static void expect_standings(Peer *host, const char *fields) {
    ask(host, "{'type':'standings'}");
    hear(host, "{%s}", fields);
}

SCENARIO(all_the_absent_share_one_wait_through_every_swiss_round) {
    Peer *host = stage_host(stage);
    registered(stage, "ann");
    say(host, "{'type':'admin_import','names':['b','c','d','e','f','g','h']}");
    say(host, START "'format':'swiss','names':['ann','b','c','d','e','f','g','h']}");
    stage_wait(stage, MINUTE - 1);
    expect_standings(host, "'status':'running','played':0");
    stage_wait(stage, 1);
    expect_standings(host, "'status':'finished','played':48,'round':3");
}

SCENARIO(entrants_who_are_never_there_together_cannot_stall_it) {
    Peer *host = stage_host(stage), *pair[] = {registered(stage, "a"), registered(stage, "b")};
    peer_drop(pair[0]);
    say(host, START "'names':['a','b']}");
    for (int turn = 1; turn <= 6; turn++) {
        expect_standings(host, "'status':'running'");
        peer_drop(pair[turn % 2]);
        peer_resume(pair[1 - turn % 2]);
        stage_wait(stage, 10 * SECOND);
    }
    expect_standings(host, "'status':'finished'");
}

SCENARIO(a_pause_and_a_restart_each_begin_the_wait_anew) {
    Peer *host = stage_host(stage);
    say(host, "{'type':'admin_import','names':['a','b']}");
    say(host, START "'entrants':'roster'}");
    say(host, "{'type':'admin_pause'}");
    stage_wait(stage, HOUR);
    say(host, "{'type':'admin_resume'}");
    stage_wait(stage, MINUTE - 1);
    stage_crash(stage, HOUR);
    host = stage_host(stage);
    stage_wait(stage, MINUTE - 1);
    expect_standings(host, "'played':0");
    stage_wait(stage, 1);
    expect_standings(host, "'played':4");
}

SCENARIO(two_tournaments_share_an_entrant_one_game_at_a_time) {
    Peer *host = stage_host(stage), *ann = registered(stage, "ann");
    registered(stage, "bob");
    for (int i = 0; i < 2; i++) say(host, START "'openings':0}");
    for (int game = 0; game < 4; game++) {
        ask(ann, "{'type':'resign'}"); /* which would need a room if she had two */
        hear(ann, "{'type':'ok'}");
    }
    expect_standings(host, "'tournament':2,'status':'finished'");
}

SCENARIO(without_a_table_it_pauses_and_asks_again_on_resuming) {
    Peer *host = stage_host(stage);
    say(host, "{'type':'admin_import','names':['a','b']}");
    ask(host, "{'type':'admin_start','entrants':'roster'}");
    hear(host, "{'status':'preparing','total':4}");
    stage_crash(stage, 0);
    host = stage_host(stage);
    expect_standings(host, "'status':'paused'");
    ask(host, "{'type':'admin_resume'}");
    hear(host, "{'status':'preparing'}");
    expect_standings(host, "'status':'paused'");
}

static int64_t sum_of(const Peer *peer, const char *list, const char *key) {
    const json_t *rows = json_object_get(peer->heard, list);
    int64_t sum = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        sum += json_integer_value(json_object_get(json_array_get(rows, i), key));
    return sum;
}

/* Has both players move in each game that they are present for, so that it can be rated. */
static void open_games(Peer **field, int count) {
    for (int i = 0, idle = 0; idle < count; i = (i + 1) % count, idle++) {
        Peer *peer = field[i];
        if (!peer->session) continue;
        ask(peer, "{'type':'state'}");
        hear(peer, "{}");
        const char *position = json_string_value(json_object_get(peer->heard, "position"));
        if (!position || heard_number(peer, "ply") >= 2 ||
            heard_number(peer, "turn") != heard_number(peer, "seat"))
            continue;
        say(peer, "{'type':'move','move':'%c'}", "789/456/123"[strcspn(position, ".")]);
        idle = -1;
    }
}

/* Each crash falls after a game has ended, and either before or after its commit. */
SCENARIO(every_game_counts_once_however_often_the_server_crashes) {
    Peer *host = stage_host(stage), *field[5];
    for (int i = 0; i < 5; i++) field[i] = registered(stage, (char[]){(char)('a' + i), '\0'});
    say(host, START "'openings':1}");
    Rng rng = {1};
    for (int played = 0; played < 20; played = heard_number(host, "played")) {
        open_games(field, 5);
        post(field[rng_below(&rng, 5)], "{'type':'resign'}");
        core_expire(stage->rig.core);
        if (rng_below(&rng, 2)) stage_settle(stage);
        stage_crash(stage, HOUR);
        host = stage_host(stage);
        for (int i = 0; i < 5; i++) peer_resume(field[i]);
        expect_standings(host, "'total':20");
    }
    assert_int_equal(sum_of(host, "standings", "wins"), 20);
    ask(host, "{'type':'leaderboard','game':'tictactoe'}");
    hear(host, "{'type':'leaderboard'}");
    assert_int_equal(sum_of(host, "players", "games"), 40);
    for (int i = 0; i < 5; i++) {
        ask(field[i], "{'type':'history'}");
        hear(field[i], "{'type':'history'}");
        assert_int_equal(json_array_size(json_object_get(field[i]->heard, "games")), 8);
    }
}

static void meddle(Peer *host, Peer *peer, Rng *rng) {
    static const char *const by_name[] = {"withdraw", "replay", "kick"};
    static const char *const plain[] = {"pause", "resume", "resume", "games"};
    uint32_t choice = rng_below(rng, 20);
    if (choice < 3)
        say(host, "{'type':'admin_%s','name':'%s'}", by_name[choice], peer->name);
    else if (choice < 7)
        say(host, "{'type':'admin_%s'}", plain[choice - 3]);
    else if (choice < 10)
        say(host, "{'type':'admin_replay','match':%u}", rng_below(rng, 30));
    else if (choice < 12)
        stage_wait(host->stage, rng_below(rng, 2 * MINUTE));
    else if (peer->session)
        say(peer, "{'type':'resign'}");
    else
        peer_resume(peer);
}

SCENARIO(whatever_the_host_does_it_ends_and_the_ratings_match_the_games) {
    Peer *host = stage_host(stage), *field[5];
    for (int i = 0; i < 5; i++) field[i] = registered(stage, (char[]){(char)('a' + i), '\0'});
    int rated = 0;
    for (int seed = 1; seed <= 6; seed++) {
        Rng rng = {seed};
        say(host,
            START "'names':['a','b','c','d','e'],'openings':1,'format':'%s',"
                  "'clock':{'initial_ms':50000}}",
            seed % 2 ? "swiss" : "round-robin");
        for (int step = 0; step < 60; step++) {
            if (rng_below(&rng, 2)) open_games(field, 5);
            meddle(host, field[rng_below(&rng, 5)], &rng);
            if (rng_below(&rng, 30)) continue;
            stage_crash(stage, SECOND);
            host = stage_host(stage);
        }
        say(host, "{'type':'admin_resume'}");
        stage_wait(stage, HOUR);
    }
    for (int id = 1; id <= 6; id++) {
        ask(host, "{'type':'standings','tournament':%d}", id);
        hear(host, "{'status':'finished','live':[]}");
        assert_int_equal(heard_number(host, "played"), heard_number(host, "total"));
        ask(host, "{'type':'admin_games','tournament':%d}", id);
        hear(host, "{'next':null}");
        const json_t *games = json_object_get(host->heard, "games");
        for (size_t i = 0; i < json_array_size(games); i++) {
            const json_t *game = json_array_get(games, i);
            const json_t *reason = json_object_get(json_object_get(game, "result"), "reason");
            /* With these clocks, only a game that is paused lasts long enough to be abandoned. */
            rated += json_array_size(json_object_get(game, "moves")) >= 2 &&
                     strcmp(json_string_value(reason), "abandoned") != 0;
        }
    }
    ask(host, "{'type':'leaderboard','game':'tictactoe'}");
    hear(host, "{'type':'leaderboard'}");
    assert_true(rated);
    assert_int_equal(sum_of(host, "players", "games"), 2 * rated);
    int64_t from_standings = 0;
    for (int id = 1; id <= 6; id++) {
        ask(host, "{'type':'standings','tournament':%d}", id);
        hear(host, "{'type':'standings'}");
        from_standings += sum_of(host, "standings", "rated");
    }
    assert_int_equal(from_standings, 2 * rated);
}

SCENARIO(unfinished_tournaments_and_reads_of_old_ones_are_limited) {
    Peer *host = stage_host(stage), *onlooker = peer_hello(stage, "onlooker");
    say(host, "{'type':'admin_import','names':['a','b']}");
    for (int batch = 0; batch < 2; batch++) {
        for (int i = 0; i <= LIMIT_TOURNAMENTS; i++) ask(host, START "'entrants':'roster'}");
        hear(host, "{'code':'limit_reached'}");
        stage_wait(stage, MINUTE);
    }
    for (int id = 1; id <= LIMIT_OLD_TOURNAMENT_READS + 1; id++) {
        ask(onlooker, "{'type':'standings','tournament':%d}", id);
        hear(onlooker,
             id <= LIMIT_OLD_TOURNAMENT_READS ? "{'played':4}" : "{'code':'rate_limited'}");
    }
}

/* Runs passes until one leaves nothing due, or for `most` of them. */
static void expect_short_passes(Stage *stage, int most) {
    Sql *sql = sql_of(rig_storage(&stage->rig));
    for (bool due = true; due && most--;) {
        int64_t before = SQL_NUMBER(sql, "SELECT total_changes()");
        due = stage_pass(stage);
        assert_in_range(SQL_NUMBER(sql, "SELECT total_changes()") - before, 0, 3000);
    }
}

SCENARIO(the_largest_tournament_is_paired_and_forfeited_in_parts_that_survive_a_crash) {
    Peer *host = stage_host(stage);
    enum { ENTRANTS = 316 }; /* one more would make too many games */
    for (int i = 0; i < ENTRANTS; i++) post(host, "{'type':'admin_names','names':['p%d']}", i);
    say(host, "{'type':'admin_import'}");
    post(host, START "'entrants':'roster','openings':1}");
    stage_pass(stage);
    assert_true(rig_work(&stage->rig)); /* the opening is chosen off the loop */
    expect_short_passes(stage, 5);
    int games = ENTRANTS * (ENTRANTS - 1);
    assert_in_range(SQL_NUMBER(sql_of(rig_storage(&stage->rig)), "SELECT count(*) FROM fixtures"),
                    1, games / 2);
    stage_crash(stage, 0);
    stage_settle(stage);
    rig_advance(&stage->rig, MINUTE); /* which forfeits every game */
    expect_short_passes(stage, 5);
    stage_crash(stage, 0);
    host = stage_host(stage);
    expect_standings(host, "'status':'running'");
    stage_wait(stage, MINUTE);
    expect_standings(host, "'status':'finished'");
    assert_int_equal(heard_number(host, "played"), games);
    assert_int_equal(sum_of(host, "standings", "absent"), 2 * games);
}

/* Both requests read the finished tournament, and the second must not undo the first. */
SCENARIO(a_tournament_that_changes_while_it_is_read_is_taken_from_memory) {
    Peer *host = stage_host(stage), *ann = registered(stage, "ann");
    Peer *bob = registered(stage, "bob");
    for (int i = 0; i < 2; i++) say(host, START "'openings':0}");
    for (int game = 0; game < 4; game++) {
        open_games((Peer *[]){ann, bob}, 2);
        say(ann, "{'type':'resign'}");
    }
    stage_crash(stage, 0);
    host = stage_host(stage);
    Peer *other_host = stage_host(stage);
    forget(host);
    post(host, "{'type':'admin_replay','match':1}");
    ask(other_host, "{'type':'admin_replay','match':1}");
    hear(host, "{'tournament':1,'status':'running','played':1}");
    hear(other_host, "{'code':'not_allowed'}");
    ask(host, "{'type':'leaderboard','game':'tictactoe'}");
    hear(host, "{'type':'leaderboard'}");
    assert_int_equal(sum_of(host, "players", "games"), 2 * 3);
}

RUN_TESTS(
    cmocka_unit_test(all_the_absent_share_one_wait_through_every_swiss_round),
    cmocka_unit_test(entrants_who_are_never_there_together_cannot_stall_it),
    cmocka_unit_test(a_pause_and_a_restart_each_begin_the_wait_anew),
    cmocka_unit_test(two_tournaments_share_an_entrant_one_game_at_a_time),
    cmocka_unit_test(without_a_table_it_pauses_and_asks_again_on_resuming),
    cmocka_unit_test(every_game_counts_once_however_often_the_server_crashes),
    cmocka_unit_test(whatever_the_host_does_it_ends_and_the_ratings_match_the_games),
    cmocka_unit_test(unfinished_tournaments_and_reads_of_old_ones_are_limited),
    cmocka_unit_test(the_largest_tournament_is_paired_and_forfeited_in_parts_that_survive_a_crash),
    cmocka_unit_test(a_tournament_that_changes_while_it_is_read_is_taken_from_memory))
