/* Elo ratings. What one player gains the other loses. */
#pragma once

enum { ELO_START = 1500, ELO_K = 32 };

/* The change in a rating after scoring 1, 0.5 or 0 against an opponent. */
double elo_gain(double rating, double opponent, double score);
