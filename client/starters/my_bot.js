#!/usr/bin/env node
// A bot that plays every game. Make it stronger by changing `choose`.
const readline = require("readline");

/**
 * Plays at random.
 * @param {{game: string, position: string, seat: number, legal: string[]}} turn
 * @returns {string}
 */
function choose(turn) {
  return turn.legal[Math.floor(Math.random() * turn.legal.length)];
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const turn = JSON.parse(line);
  // Only moves go to standard output. For debug text, use console.error.
  if (turn.type === "turn") console.log(choose(turn));
});
