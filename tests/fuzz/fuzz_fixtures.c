/* Stored fixtures: whatever is accepted can be ranked, and written back. */
#include "server/store/tables.h"
#include "server/tournament/standings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Tournament tournament = {.settings = {.rounds = 100, .openings = LIMIT_OPENINGS}};
    for (int i = 0; i < 100; i++) tournament_add_entrant(&tournament, &(Entrant){0});
    if (fixtures_read((Span){(const char *)data, size}, &tournament)) {
        Standing rows[LIMIT_ENTRANTS];
        standings_rank(&tournament, rows);
        Buf page = {0};
        fixtures_write(&page, &tournament, 0);
        CHECK(fixtures_read((Span){page.data, page.size}, &tournament));
        buf_free(&page);
    }
    tournament_free(&tournament);
    return 0;
}
