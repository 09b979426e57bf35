/* Folders that last for one test. */
#pragma once

/* A new empty folder under $TMPDIR. Hand the path back to scratch_remove, which frees it. */
char *scratch_make(void);
void scratch_remove(char *folder);
