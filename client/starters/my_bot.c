/* A bot that plays every game. Make it stronger by changing `choose`. To look ahead, include
 * <tictactwo.h>, which has the rules. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LINE_SIZE = 8192, TEXT_SIZE = 256, MAX_MOVES = 256, MOVE_SIZE = 8 };

typedef struct {
    char game[TEXT_SIZE], position[TEXT_SIZE];
    int seat, move_count;
    char legal[MAX_MOVES][MOVE_SIZE];
} Turn;

/* Plays at random. */
static const char *choose(const Turn *turn) { return turn->legal[rand() % turn->move_count]; }

/* A turn has no blanks between its fields and no escapes in these, so it needs no JSON library. */
static const char *after(const char *line, const char *key) {
    const char *found = strstr(line, key);
    return found ? found + strlen(key) : "";
}

static void read_turn(const char *line, Turn *turn) {
    sscanf(after(line, "\"game\":"), "\"%255[^\"]", turn->game);
    sscanf(after(line, "\"position\":"), "\"%255[^\"]", turn->position);
    turn->seat = atoi(after(line, "\"seat\":"));
    const char *next = after(line, "\"legal\":");
    while ((*next == '[' || *next == ',') && turn->move_count < MAX_MOVES) {
        char *move = turn->legal[turn->move_count];
        if (sscanf(next + 1, "\"%7[^\"]", move) != 1) break;
        next += strlen(move) + strlen(",\"\"");
        turn->move_count++;
    }
}

int main(void) {
    srand((unsigned)time(NULL));
    for (char line[LINE_SIZE]; fgets(line, sizeof line, stdin);) {
        Turn turn = {0};
        read_turn(line, &turn);
        if (!turn.move_count) continue; /* the line is not a turn */
        /* Only moves go to standard output. For debug text, use fprintf(stderr, ...). */
        puts(choose(&turn));
        fflush(stdout);
    }
    return 0;
}
