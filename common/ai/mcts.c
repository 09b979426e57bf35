#include "common/ai/mcts.h"

#include <math.h>
#include <stdlib.h>

#include "common/ai/extras.h"
#include "common/ai/rollout.h"

enum { STEP_WORK = 3 }; /* of a ply in the tree, or in a playout by the rules, beside its moves */

typedef struct {
    float mean, spread;      /* points / 2 / visits, and 1 / sqrt(visits) */
    uint32_t visits, points; /* 2 for a win of the seat that moved here, and 1 for a draw */
    uint32_t children;       /* the first; the first visits - 1 of them have been tried */
    uint16_t count;          /* 0 until the second visit */
    Move move;
} Node;

typedef struct {
    const Mcts *mcts;
    int (*rollout)(const Position *from, int *plies_left, Rng *rng);
    Rng rng;
    int64_t work;
    Node *nodes; /* the root is first */
    uint32_t size, capacity;
} Tree;

/* There is room: play_out sees to that. */
static void expand(Tree *tree, Node *node, const Move *moves, int count) {
    node->children = tree->size;
    node->count = (uint16_t)count;
    for (int i = 0; i < count; i++) tree->nodes[tree->size++] = (Node){.move = moves[i]};
}

static Node *select_child(Tree *tree, const Node *node) {
    Node *children = tree->nodes + node->children;
    uint32_t tried = node->visits - 1;
    if (tried < node->count) {
        uint32_t other = tried + rng_below(&tree->rng, node->count - tried);
        SWAP(children[tried].move, children[other].move);
        return &children[tried];
    }
    float reach = tree->mcts->exploration * sqrtf((float)log(tried)), highest = -1;
    int best = 0;
    for (int i = 0; i < node->count; i++) {
        float bound = children[i].mean + reach * children[i].spread;
        best = bound > highest ? i : best;
        highest = bound > highest ? bound : highest;
    }
    return &children[best];
}

/* Goes down the tree to a new node, plays on at random, and scores the nodes on the way. */
static void play_out(Tree *tree) {
    if (tree->size + GAME_MAX_MOVES > tree->capacity)
        tree->nodes = mem_resize(tree->nodes, (tree->capacity *= 2) * sizeof(Node));
    const Game *game = tree->mcts->game;
    Position position = *tree->mcts->position;
    Node *path[GAME_MAX_PLIES], *node = tree->nodes;
    uint8_t movers[GAME_MAX_PLIES];
    int depth = 0, count = 0;
    do {
        Move moves[GAME_MAX_MOVES];
        if (!node->count) expand(tree, node, moves, game->legal(&position, moves));
        count = node->count;
        tree->work += STEP_WORK + count / 4;
        path[depth] = node = select_child(tree, node);
        movers[depth++] = position.seat;
        game->play(&position, node->move);
    } while (node->visits && !position.result.reason && depth < tree->mcts->plies_left);

    int winner = position.result.winner, before = tree->mcts->plies_left - depth, left = before;
    if (left && !position.result.reason)
        winner = tree->rollout ? tree->rollout(&position, &left, &tree->rng)
                               : rollout_by_rules(game, &position, &left, &tree->rng);
    tree->work += (int64_t)(before - left) * (tree->rollout ? 1 : STEP_WORK + count / 8);

    tree->nodes->visits++;
    while (depth--) {
        node = path[depth];
        node->points += 2 * (winner == movers[depth]) + !winner;
        float visits = (float)++node->visits;
        node->mean = (float)node->points / (2 * visits);
        node->spread = 1 / sqrtf(visits);
    }
}

Favourite mcts_choose(const Mcts *mcts, const Move *moves, int count, Rng *rng) {
    CHECK(count >= 1 && mcts->playouts >= 1 && mcts->work >= 1);
    CHECK(mcts->plies_left >= 1 && mcts->plies_left <= GAME_MAX_PLIES);
    Tree tree = {mcts,
                 extras_of(mcts->game)->rollout,
                 {rng_next(rng)},
                 .size = 1,
                 .capacity = 4 * GAME_MAX_MOVES};
    tree.nodes = mem_resize(NULL, tree.capacity * sizeof(Node));
    *tree.nodes = (Node){.visits = 1};
    expand(&tree, tree.nodes, moves, count);
    for (int i = 0; i < mcts->playouts && tree.work < mcts->work; i++) play_out(&tree);

    const Node *best = tree.nodes + 1;
    for (const Node *child = best; child <= tree.nodes + count; child++)
        if (child->visits > best->visits ||
            (child->visits == best->visits && child->points > best->points))
            best = child;
    Favourite favourite = {best->move, best->mean};
    free(tree.nodes);
    return favourite;
}
