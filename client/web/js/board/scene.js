// Reads a scene, which is all that the page knows of a game: where things lie, and words for them.

/** @import {Scene} from "../net/protocol.js" */

export const MARK_NAMES = ["cross", "ring"];

/** @param {Scene} scene @param {number} cell */
export const placeOf = ({ columns }, cell) => ({
  x: cell % columns,
  y: Math.floor(cell / columns),
});

/** Whether no grid lights this cell. @param {Scene} scene @param {number} cell */
export function isBare(scene, cell) {
  const { x, y } = placeOf(scene, cell);
  return !scene.frames.some(({ kind, row, column, rows, columns }) => {
    return kind === "grid" && y >= row && y < row + rows && x >= column && x < column + columns;
  });
}

/** @param {Scene} scene @param {string | null | undefined} move */
export const buttonOf = ({ buttons }, move) => buttons.find(({ key }) => key === move);

/** @param {Scene} scene @param {number} cell */
export function cellText(scene, cell) {
  const { key, seat, piece, count, idle } = scene.cells[cell];
  const { x, y } = placeOf(scene, cell);
  const where = key ? `${scene.words.cell} ${key}` : `row ${y + 1}, column ${x + 1}`;
  const content = [seat && MARK_NAMES[seat - 1], piece, count?.toString()].filter(Boolean);
  return `${where}${idle ? `, ${scene.words.idle}` : ""}: ${content.join(" ") || "empty"}`;
}

/** Words for any move of the game, made now or long ago: its text is the keys of what it touched.
 * @param {Scene} scene @param {string} move */
export function moveText(scene, move) {
  const pieces = [...scene.hands.flat(), ...scene.cells.flatMap(({ piece }) => piece ?? [])];
  const piece = pieces.find((key) => move.startsWith(key)) ?? "";
  const where = `${scene.words.cell} ${move.slice(piece.length)}`;
  return buttonOf(scene, move)?.title ?? (piece ? `${piece} to ${where}` : where);
}

/** Fuller words for one of this scene's moves. @param {Scene} scene @param {string} move */
export function nextMoveText(scene, move) {
  const { piece, cell } = scene.moves[move] ?? {};
  if (!piece || cell === undefined) return moveText(scene, move);
  if (!scene.hands.flat().includes(piece)) return `move piece ${moveText(scene, move)}`;
  return `place on ${scene.words.cell} ${scene.cells[cell].key}`;
}
