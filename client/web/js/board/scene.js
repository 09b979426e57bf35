// Reads a scene, which is all that the page knows of a game: where things lie, and words for them.

/** @import {Frame, Scene} from "../net/protocol.js" */

const MARK_NAMES = {
  marks: ["cross", "ring"],
  falling_discs: ["red disc", "yellow disc"],
  turning_discs: ["dark disc", "light disc"],
};

/** @param {Scene} scene @param {number} seat */
export const markName = ({ pieces }, seat) => MARK_NAMES[pieces ?? "marks"][seat - 1];

/** @param {Scene} scene @param {number} cell */
export const placeOf = ({ columns }, cell) => ({
  x: cell % columns,
  y: Math.floor(cell / columns),
});

/** A piece's name, unless it only goes by its cell's. @param {Scene["cells"][number]} cell */
export const ownName = ({ key, piece }) => (piece === key ? undefined : piece);

/** @param {Scene} scene */
export const gridsOf = ({ frames }) => frames.filter(({ kind }) => kind === "grid");

/** @param {Scene} scene @param {number} cell */
function gridAround(scene, cell) {
  const { x, y } = placeOf(scene, cell);
  return gridsOf(scene).find(({ row, column, rows, columns }) => {
    return y >= row && y < row + rows && x >= column && x < column + columns;
  });
}

/** Of several grids, only those to play in are lit. @param {Scene} scene @param {Frame} grid */
export const isLit = (scene, grid) => Boolean(grid.active) || gridsOf(scene).length === 1;

/** Whether no grid lights this cell. @param {Scene} scene @param {number} cell */
export function isBare(scene, cell) {
  const grid = gridAround(scene, cell);
  return !grid || !isLit(scene, grid);
}

/** @param {Scene} scene @param {string | null | undefined} move */
export const buttonOf = ({ buttons }, move) => buttons.find(({ key }) => key === move);

/** The move that is made without asking, if there is one. @param {Scene} scene */
export const forcedMove = ({ buttons }) => buttons.find(({ forced }) => forced)?.key;

/** The buttons that a person may ever need to press. @param {Scene} scene */
export const offeredButtons = ({ buttons }) => buttons.filter(({ notice }) => !notice);

/** @param {Scene} scene @param {number} cell */
export function cellText(scene, cell) {
  const { key, seat, count, idle } = scene.cells[cell];
  const piece = ownName(scene.cells[cell]);
  const { x, y } = placeOf(scene, cell);
  const row = scene.labels?.rows[y] === "" && `row ${y + 1}`; // the key names a whole column
  const owner = gridAround(scene, cell)?.seat;
  const where = [
    key ? `${scene.words.cell} ${key}` : `row ${y + 1}, column ${x + 1}`,
    row,
    idle && scene.words.idle,
    owner && `won by the ${markName(scene, owner)}`,
  ];
  const content = [seat && markName(scene, seat), piece, count?.toString()].filter(Boolean);
  return `${where.filter(Boolean).join(", ")}: ${content.join(" ") || "empty"}`;
}

/** Words for any move of the game, made now or long ago: its text is the keys of what it touched.
 * @param {Scene} scene @param {string} move */
export function moveText(scene, move) {
  const pieces = [...scene.hands.flat(), ...scene.cells.flatMap(({ piece }) => piece ?? [])];
  // A piece that went by its cell's name has lost it by moving.
  const keys = scene.cells.flatMap(({ key }) => key ?? []);
  const from = keys.find((key) => move.startsWith(key) && keys.includes(move.slice(key.length)));
  const named = pieces.find((key) => move.startsWith(key));
  const piece = keys.includes(move) ? "" : (from ?? named ?? "");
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
