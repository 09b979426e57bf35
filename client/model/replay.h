/* Steps through a recorded game. */
#pragma once

#include "client/model/source.h"

Source *replay_open(View *view, const Transcript *record);
