/* A load test's figures, for people and for programs. */
#pragma once

#include "client/load/load.h"

void load_write_text(const LoadConfig *config, const LoadReport *report, Buf *out);
void load_write_json(const LoadConfig *config, const LoadReport *report, Buf *out);
