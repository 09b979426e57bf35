/* A load test: many matches of random legal moves against a server, timed. */
#pragma once

#include "client/load/report.h"

/* SIGINT ends the measuring early. Any error, refusal or lost connection is a failure. */
bool load_run(const LoadConfig *config, LoadReport *report, Fault *fault);
